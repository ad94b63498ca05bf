package io.sorobanrelay.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Slack's and Discord's incoming webhooks on loopback. Each refuses what the real one refuses, in the same way. */
public final class ChatHooks implements AutoCloseable {
    public static final String KEY = "hook-key-that-must-never-be-shown";

    /** The requests that were taken. */
    public final List<JsonNode> slack = new CopyOnWriteArrayList<>();

    public final List<JsonNode> discord = new CopyOnWriteArrayList<>();

    /** Requests that Discord holds against their sender, and bans it for. */
    public final AtomicInteger invalid = new AtomicInteger();

    /** Asked first, with the service's name as the method. */
    public volatile Interceptor interceptor = Interceptor.NONE;

    private final LoopbackServer server = new LoopbackServer(0, this::handle);

    public String slackUrl() {
        return server.url() + "/services/T0/B0/" + KEY;
    }

    public String discordUrl() {
        return server.url() + "/api/webhooks/1/" + KEY;
    }

    public List<String> slackTexts() {
        return slack.stream().map(body -> body.path("text").asText()).toList();
    }

    public List<String> discordTexts() {
        return discord.stream().map(body -> body.path("content").asText()).toList();
    }

    private void handle(HttpExchange exchange) throws IOException {
        JsonNode body = Json.parseOrMissing(exchange.getRequestBody().readAllBytes());
        String path = exchange.getRequestURI().getPath();
        boolean isSlack = path.startsWith("/services/");
        if (interceptor.answers(isSlack ? "slack" : "discord", body, exchange)) {
            return;
        }
        if (isSlack) {
            slack(exchange, path.endsWith(KEY), body);
        } else {
            discord(exchange, path.endsWith(KEY), body);
        }
    }

    private void slack(HttpExchange exchange, boolean known, JsonNode body) throws IOException {
        JsonNode blocks = body.path("blocks");
        if (!known) {
            LoopbackServer.reply(exchange, 403, "invalid_token");
        } else if (!body.isObject()) {
            LoopbackServer.reply(exchange, 400, "invalid_payload");
        } else if (body.path("text").asText().isEmpty() && blocks.isEmpty()) {
            LoopbackServer.reply(exchange, 400, "no_text");
        } else if (blocks.size() > 50
                || blocks.valueStream()
                        .anyMatch(block -> !block.at("/text/text").asText().matches("(?s).{1,3000}"))) {
            LoopbackServer.reply(exchange, 400, "invalid_blocks");
        } else {
            slack.add(body);
            LoopbackServer.reply(exchange, 200, "ok");
        }
    }

    private void discord(HttpExchange exchange, boolean known, JsonNode body) throws IOException {
        String content = body.path("content").asText();
        if (!String.valueOf(exchange.getRequestHeaders().getFirst("User-Agent"))
                .matches("DiscordBot \\(https?://\\S+, \\d\\S*\\).*")) {
            refuse(exchange, 403, 40_333, "internal network error");
        } else if (!known) {
            refuse(exchange, 401, 50_027, "Invalid Webhook Token");
        } else if (exchange.getRequestMethod().equals("GET")) {
            LoopbackServer.reply(
                    exchange,
                    200,
                    Json.object().put("id", "1").put("name", "Relay").put("token", KEY));
        } else if (content.isBlank()) {
            refuse(exchange, 400, 50_006, "Cannot send an empty message");
        } else if (content.length() > 2000) {
            refuse(exchange, 400, 50_035, "Invalid Form Body");
        } else if (String.valueOf(exchange.getRequestURI().getQuery()).contains("wait=true")) {
            discord.add(body);
            LoopbackServer.reply(exchange, 200, Json.object().put("id", "2"));
        } else {
            // Discord may then drop it unsaid, so this one does.
            LoopbackServer.reply(exchange, 204, "");
        }
    }

    /** In Discord's form. */
    public void refuse(HttpExchange exchange, int status, int code, String message) throws IOException {
        if (List.of(401, 403, 404, 429).contains(status)) {
            invalid.incrementAndGet();
        }
        LoopbackServer.reply(exchange, status, Json.object().put("code", code).put("message", message));
    }

    @Override
    public void close() {
        server.close();
    }
}
