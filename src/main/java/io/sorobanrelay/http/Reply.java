package io.sorobanrelay.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/**
 * An answer to a request.
 *
 * @param body a {@link JsonNode}, which the reply route marshals, or bytes
 */
public record Reply(int status, Map<String, String> headers, Object body) {
    static final String JSON = "application/json; charset=utf-8";

    public static Reply json(int status, JsonNode body) {
        return new Reply(status, Map.of("Content-Type", JSON), body);
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Reply(status, all, body);
    }

    public Reply uncached() {
        return with("Cache-Control", "no-store");
    }
}
