package io.sorobanrelay.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.StoredEvent;
import io.sorobanrelay.store.Where;

/** Paging through the events table in chain order. */
final class EventCursor {
    private EventCursor() {}

    /** Selects one row more than the limit, which tells whether there is a next page. */
    static Query page(Where where, Request request, boolean ascending, int limit) {
        String cursor = request.text("cursor");
        if (cursor != null) {
            JsonNode at = Cursors.read(cursor);
            if (!at.path("ledger").canConvertToLong()
                    || !at.path("id").isTextual()
                    || at.path("id").asText().indexOf('\0') >= 0) {
                throw Refusal.invalid("invalid cursor");
            }
            long ledger = at.path("ledger").asLong();
            where.and(
                    ascending
                            ? "ledger >= ? and (ledger, event_id) > (?, ?)"
                            : "ledger <= ? and (ledger, event_id) < (?, ?)",
                    ledger,
                    ledger,
                    at.path("id").asText());
        }
        return where.query(
                "select * from events",
                ascending ? "order by ledger, event_id limit ?" : "order by ledger desc, event_id desc limit ?",
                limit + 1);
    }

    static String after(StoredEvent event) {
        return Cursors.write(Json.object()
                .put("ledger", event.raw().ledger())
                .put("id", event.raw().key()));
    }
}
