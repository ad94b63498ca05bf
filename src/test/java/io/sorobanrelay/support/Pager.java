package io.sorobanrelay.support;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** PagerDuty's Events API v2, with the checks and the limits that its documentation gives. */
public final class Pager implements AutoCloseable {
    public static final String KEY = "R0123456789abcdef0123456789abcde";

    /** By dedup key, the event that opened each incident. */
    public final Map<String, JsonNode> open = new ConcurrentHashMap<>();

    public final List<JsonNode> accepted = new CopyOnWriteArrayList<>();

    /** Given in place of the next answers. After a 500 the event has been taken all the same. */
    public final Queue<Integer> faults = new ConcurrentLinkedQueue<>();

    private final LoopbackServer server = new LoopbackServer(0, this::handle);

    public String destination(String key) {
        return "{pagerduty: " + key + ", url: '" + server.url() + "/v2/enqueue'}";
    }

    private void handle(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        JsonNode event = Json.parseOrMissing(body);
        if (!exchange.getRequestMethod().equals("POST")
                || !exchange.getRequestURI().getPath().equals("/v2/enqueue")) {
            LoopbackServer.reply(exchange, 404, "");
        } else if (!event.path("routing_key").asText().equals(KEY)) {
            LoopbackServer.reply(exchange, 400, "Invalid routing key");
        } else if (body.length > 512_000 || !isValid(event)) {
            LoopbackServer.reply(
                    exchange,
                    400,
                    Json.object()
                            .put("status", "invalid event")
                            .set("errors", Json.array().add("Event object is invalid")));
        } else {
            int status = requireNonNullElse(faults.poll(), 202);
            if (status != 429) {
                take(event);
            }
            LoopbackServer.reply(exchange, status, Json.object().put("status", "success"));
        }
    }

    private static boolean isValid(JsonNode event) {
        String key = event.path("dedup_key").asText();
        JsonNode payload = event.path("payload");
        return key.length() <= 255
                && switch (event.path("event_action").asText()) {
                    case "trigger" ->
                        payload.path("summary").asText().matches("(?s).{1,1024}")
                                && !payload.path("source").asText().isEmpty()
                                && payload.path("severity").asText().matches("critical|error|warning|info");
                    case "acknowledge", "resolve" -> !key.isEmpty();
                    default -> false;
                };
    }

    private void take(JsonNode event) {
        if (event.get("event_action").asText().equals("trigger")) {
            open.putIfAbsent(event.path("dedup_key").asText(UUID.randomUUID().toString()), event);
        } else {
            open.remove(event.get("dedup_key").asText());
        }
        accepted.add(event);
    }

    @Override
    public void close() {
        server.close();
    }
}
