package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Bot API on loopback. It refuses the messages that Telegram refuses, and hands the rest to a listener. */
public final class MockTelegram implements AutoCloseable {
    private static final Pattern PATH = Pattern.compile("/bot[^/]+/(\\w+)");

    private final Consumer<ChatPost> listener;
    private final LoopbackServer server;
    private final Map<Integer, CompletableFuture<Void>> milestones = new HashMap<>();
    private volatile Interceptor interceptor = Interceptor.NONE;

    private int posts;
    private final NavigableMap<Long, JsonNode> updates = new TreeMap<>();
    private long lastUpdate;

    public MockTelegram(Consumer<ChatPost> listener) {
        this.listener = listener;
        this.server = new LoopbackServer(0, this::handle);
    }

    /** Prints each message as a reader would see it. */
    public static MockTelegram printingTo(PrintStream out) {
        return new MockTelegram(post -> out.println(post.text() + "\n"));
    }

    public String url() {
        return server.url();
    }

    public void intercept(Interceptor interceptor) {
        this.interceptor = interceptor;
    }

    /** Completes once this many messages have been accepted. */
    public synchronized CompletableFuture<Void> received(int count) {
        return posts >= count
                ? CompletableFuture.completedFuture(null)
                : milestones.computeIfAbsent(count, n -> new CompletableFuture<>());
    }

    /** Posts a message without answering, for an interceptor that plays a lost reply. Gives its id. */
    public synchronized int post(JsonNode request) {
        listener.accept(ChatPost.accept(request));
        Optional.ofNullable(milestones.remove(++posts)).ifPresent(milestone -> milestone.complete(null));
        return posts;
    }

    /** Queues an update for the bot, and numbers it. */
    public synchronized void deliver(ObjectNode update) {
        updates.put(++lastUpdate, update.put("update_id", lastUpdate));
        notifyAll();
    }

    /** A long poll. The offset confirms everything below it. */
    private synchronized JsonNode updates(JsonNode request) {
        updates.headMap(request.path("offset").asLong()).clear();
        long end = System.nanoTime()
                + TimeUnit.SECONDS.toNanos(request.path("timeout").asLong());
        try {
            while (updates.isEmpty() && System.nanoTime() < end) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Json.array().addAll(updates.values().stream().limit(100).toList());
    }

    /** Answers with an error in the Bot API's form. */
    public static void refuse(HttpExchange exchange, int status, String description, Map<String, ?> parameters)
            throws IOException {
        ObjectNode error =
                Json.object().put("ok", false).put("error_code", status).put("description", description);
        if (!parameters.isEmpty()) {
            error.set("parameters", Json.MAPPER.valueToTree(parameters));
        }
        LoopbackServer.reply(exchange, status, error);
    }

    private void handle(HttpExchange exchange) throws IOException {
        Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
        String method = path.matches() ? path.group(1) : "";
        JsonNode request = Json.parseOrMissing(exchange.getRequestBody().readNBytes(1 << 20));
        if (interceptor.answers(method, request, exchange)) {
            return;
        }

        try {
            JsonNode result = result(method, request);
            if (result == null) {
                refuse(exchange, 404, "Not Found: method not found", Map.of());
            } else {
                LoopbackServer.reply(
                        exchange, 200, Json.object().put("ok", true).set("result", result));
            }
        } catch (IllegalArgumentException e) {
            refuse(exchange, 400, "Bad Request: " + e.getMessage(), Map.of());
        }
    }

    private @Nullable JsonNode result(String method, JsonNode request) {
        return switch (method) {
            case "sendMessage" -> Json.object().put("message_id", post(request));
            case "getUpdates" -> updates(request);
            case "getMe" -> Json.object().put("id", 7).put("is_bot", true).put("username", "mock_relay_bot");
            case "setMyCommands" -> Json.MAPPER.valueToTree(true);
            case "getWebhookInfo" -> Json.object().put("url", "");
            case "getChat" -> Json.object().put("type", "channel");
            case "getChatMember" -> Json.object().put("status", "administrator").put("can_post_messages", true);
            default -> null;
        };
    }

    @Override
    public void close() {
        server.close();
    }
}
