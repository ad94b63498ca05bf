package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message in the outbox, with what has happened to it.
 *
 * @param plain whether its markup has been rejected
 */
public record OutboxRow(
        long id,
        OutboxMessage message,
        Instant queuedAt,
        int attempts,
        boolean plain,
        @Nullable String lastError,
        @Nullable Instant deadAt) {
    public static OutboxRow of(Row row) {
        OutboxMessage message = new OutboxMessage(
                row.text("destination"),
                row.number("watch"),
                row.text("contract_id"),
                row.text("event_id"),
                row.text("event_name"),
                row.number("ledger"),
                row.instantOrNull("closed_at"),
                row.text("body"),
                row.textOrNull("link"),
                row.flag("silent"),
                row.text("alert"));
        return new OutboxRow(
                row.number("id"),
                message,
                row.instant("queued_at"),
                (int) row.number("attempts"),
                row.flag("plain"),
                row.textOrNull("last_error"),
                row.instantOrNull("dead_at"));
    }

    /** Such a message would take a pack down with it. */
    public boolean wasRejected() {
        return plain || attempts > 0;
    }
}
