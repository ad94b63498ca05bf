package io.sorobanrelay.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on 127.0.0.1. */
public final class LoopbackServer implements AutoCloseable {
    static {
        // Otherwise each reply waits 40 ms between its headers and its body.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** @param port 0 for any free one */
    public LoopbackServer(int port, HttpHandler handler) {
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 128);
        } catch (IOException e) {
            throw new OperatorError(
                    "cannot listen on 127.0.0.1:" + port + ": " + Causes.describe(e) + ". Choose another with --port.");
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public static void reply(HttpExchange exchange, int status, JsonNode body) throws IOException {
        reply(exchange, status, "application/json", Json.bytes(body));
    }

    public static void reply(HttpExchange exchange, int status, String text) throws IOException {
        reply(exchange, status, "text/plain", text.getBytes(UTF_8));
    }

    public static void reply(HttpExchange exchange, int status, String contentType, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", contentType);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
