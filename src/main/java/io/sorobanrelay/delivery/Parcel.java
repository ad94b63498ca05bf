package io.sorobanrelay.delivery;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * What one send carries: one message, or a pack of consecutive ones.
 * @param address the destination's address, or the one that it has moved to
 * @param lastTurn the last to have a message in it
 */
public record Parcel(Destination destination, String address, List<OutboxRow> rows, Turn lastTurn) {
    /** The messages arrive in the order of their turns, and the parcel shows them in the order in which they were queued. */
    public static Parcel of(Destination destination, String address, List<OutboxRow> inTurn) {
        List<Turn> turns =
                inTurn.stream().map(row -> row.message().turn()).distinct().toList();
        List<OutboxRow> rows =
                inTurn.stream().sorted(Comparator.comparing(OutboxRow::id)).toList();
        return new Parcel(destination, address, rows, turns.get(turns.size() - 1));
    }

    /** For a command, which sends without the outbox. */
    public static Parcel unqueued(
            Destination destination, String address, OutboxMessage message, boolean plain, Instant now) {
        return of(destination, address, List.of(new OutboxRow(0, message, now, 0, plain, null, null)));
    }

    public List<Long> ids() {
        return rows.stream().map(OutboxRow::id).toList();
    }

    public OutboxRow first() {
        return rows.get(0);
    }

    public boolean isPack() {
        return rows.size() > 1;
    }
}
