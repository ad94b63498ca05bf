package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages after the one that a lane sent last. PostgreSQL finds the front of a queue past all that was sent since its last vacuum,
 * but these by their key. They hold only for the rest of a run, and while every outcome is recorded.
 */
final class ReadAhead {
    private static final int ROWS = 16;

    private final Deque<OutboxRow> rows = new ArrayDeque<>();

    /** Null once another turn is next, which may have earlier messages that were handed to this queue. */
    @Nullable
    Parcel after(Parcel sent, Sql sql, long epoch, Instant since) {
        if (rows.isEmpty()) {
            sql.read(OutboxTable.after(epoch, sent.first(), since, ROWS)).forEach(row -> rows.add(OutboxRow.of(row)));
        }
        OutboxRow next = rows.poll();
        return next != null && next.message().turn().equals(sent.lastTurn())
                ? Parcel.of(sent.destination(), sent.address(), List.of(next))
                : null;
    }

    void forget() {
        rows.clear();
    }
}
