package io.sorobanrelay.mock.practice;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes PagerDuty's events on loopback, and prints what becomes of each incident. */
public final class PrintedPager implements AutoCloseable {
    private final Map<String, String> open = new ConcurrentHashMap<>();
    private final LoopbackServer server;

    public PrintedPager(PrintStream out) {
        server = new LoopbackServer(0, exchange -> {
            JsonNode event = Json.parseOrMissing(exchange.getRequestBody().readAllBytes());
            String key = event.path("dedup_key").asText();
            String summary = Text.oneLine(event.at("/payload/summary").asText());
            if (!event.path("event_action").asText().equals("trigger")) {
                Optional.ofNullable(open.remove(key))
                        .ifPresent(was -> out.println("[PagerDuty] resolved: " + was + "\n"));
            } else if (open.putIfAbsent(key, summary) == null) {
                out.println("[PagerDuty] " + event.at("/payload/severity").asText() + ": " + summary + "\n");
            }
            LoopbackServer.reply(exchange, 202, Json.object().put("status", "success"));
        });
    }

    public String url() {
        return server.url() + "/v2/enqueue";
    }

    @Override
    public void close() {
        server.close();
    }
}
