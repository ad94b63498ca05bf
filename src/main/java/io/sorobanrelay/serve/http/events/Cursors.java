package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.serve.http.HttpError;
import java.util.Base64;

/** Page cursors: JSON in unpadded base64url. */
public final class Cursors {
    private Cursors() {}

    public static String write(JsonNode position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Json.bytes(position));
    }

    public static JsonNode read(String cursor) {
        try {
            return Json.parseOrMissing(Base64.getUrlDecoder().decode(cursor));
        } catch (IllegalArgumentException e) {
            throw HttpError.invalid("invalid cursor");
        }
    }
}
