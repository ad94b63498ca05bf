package io.sorobanrelay.stellar;

import org.jspecify.annotations.Nullable;

/**
 * A place in the chain's order of events, used by the RPC both as an event's id and as a cursor.
 *
 * @param operation {@code ledger << 32 | transaction << 12 | operation}
 * @param index the event's number within the operation, an unsigned 32-bit value
 */
public record EventId(long operation, long index) implements Comparable<EventId> {
    private static final long LOW_32 = 0xFFFFFFFFL;

    public static EventId of(long ledger, int transaction, int operation, long index) {
        return new EventId(ledger << 32 | (long) transaction << 12 | operation, index);
    }

    /** The place after every event of a ledger. */
    public static EventId endOf(long ledger) {
        return new EventId(ledger << 32 | LOW_32, LOW_32);
    }

    /** Null for text of any other form. */
    public static @Nullable EventId parse(String text) {
        int dash = text.indexOf('-');
        if (dash < 1 || dash > 19 || text.length() - dash > 11) {
            return null;
        }
        try {
            long operation = Long.parseLong(text, 0, dash, 10);
            long index = Long.parseLong(text, dash + 1, text.length(), 10);
            return index < 0 || index > LOW_32 ? null : new EventId(operation, index);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    public long ledger() {
        return operation >>> 32;
    }

    public boolean endsLedger() {
        return (operation & LOW_32) == LOW_32 && index == LOW_32;
    }

    public boolean isAfter(EventId other) {
        return compareTo(other) > 0;
    }

    /** The cursor from which this event is the next one read. */
    public EventId previous() {
        return index > 0 ? new EventId(operation, index - 1) : new EventId(operation - 1, LOW_32);
    }

    @Override
    public int compareTo(EventId other) {
        return operation == other.operation
                ? Long.compare(index, other.index)
                : Long.compare(operation, other.operation);
    }

    /** Zero-padded as the RPC writes it, so that text order is event order. */
    @Override
    public String toString() {
        String head = Long.toString(operation);
        String tail = Long.toString(index);
        return "0".repeat(19 - head.length()) + head + "-" + "0".repeat(10 - tail.length()) + tail;
    }
}
