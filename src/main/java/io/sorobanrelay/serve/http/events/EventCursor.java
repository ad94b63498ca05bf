package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Request;
import org.jspecify.annotations.Nullable;

/** Cursors of pages of events, which are places in chain order. */
public final class EventCursor {
    private EventCursor() {}

    public static @Nullable Place read(Request request) {
        String cursor = request.text("cursor");
        if (cursor == null) {
            return null;
        }
        JsonNode at = Cursors.read(cursor);
        if (!at.path("ledger").canConvertToLong()
                || !at.path("id").isTextual()
                || at.path("id").asText().indexOf('\0') >= 0) {
            throw HttpError.invalid("invalid cursor");
        }
        return new Place(at.path("ledger").asLong(), at.path("id").asText());
    }

    public static String write(Place place) {
        return Cursors.write(Json.object().put("ledger", place.ledger()).put("id", place.id()));
    }
}
