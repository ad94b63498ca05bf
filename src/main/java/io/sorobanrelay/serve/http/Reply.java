package io.sorobanrelay.serve.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * An answer to a request.
 *
 * @param body bytes, or anything else for the reply route to marshal as JSON
 */
public record Reply(int status, Map<String, String> headers, Object body) {
    static final String JSON = "application/json; charset=utf-8";
    public static final String TEXT = "text/plain; charset=utf-8";

    public static Reply json(int status, JsonNode body) {
        return new Reply(status, Map.of("Content-Type", JSON), body);
    }

    /** An answer that depends on the clock or the chain, which no cache may keep. */
    public static Reply live(Object body) {
        return new Reply(200, Map.of("Content-Type", JSON, "Cache-Control", "no-store"), body);
    }

    public static Reply of(String contentType, byte[] body) {
        return new Reply(200, Map.of("Content-Type", contentType), body);
    }

    /** What /ready says then. */
    public static Reply databaseDown() {
        ObjectNode body = Json.object().put("status", "not_ready").put("database", "down");
        return json(503, body.put("error", "the database is unavailable")).retryLater();
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Reply(status, all, body);
    }

    public Reply withStatus(int other) {
        return new Reply(other, headers, body);
    }

    public Reply retryLater() {
        return retryAfter(Duration.ofSeconds(5));
    }

    Reply retryAfter(Duration wait) {
        return with("Retry-After", Long.toString(wait.minusNanos(1).toSeconds() + 1));
    }
}
