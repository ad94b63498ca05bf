package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A place in the chain's order of events, used by the RPC both as an event's id and as a cursor.
 *
 * @param operation {@code ledger << 32 | transaction << 12 | operation}
 * @param index the event's number within the operation, an unsigned 32-bit value
 */
public record EventId(long operation, long index) implements Comparable<EventId> {
    // The places of what a transaction emits outside its operations, which is its fee and any refund.
    public static final int BEFORE_ALL_TRANSACTIONS = 0;
    public static final int AFTER_ALL_TRANSACTIONS = 1_048_575;
    public static final int AFTER_THE_OPERATIONS = 4095;

    private static final long LOW_32 = 0xFFFFFFFFL;
    private static final int DASH = 19;

    public static EventId of(long ledger, int transaction, int operation, long index) {
        return new EventId(ledger << 32 | (long) transaction << 12 | operation, index);
    }

    /** The place after every event of a ledger. */
    public static EventId endOf(long ledger) {
        return new EventId(ledger << 32 | LOW_32, LOW_32);
    }

    /** Null for text of any other form. */
    public static @Nullable EventId parse(@Nullable String text) {
        if (text == null) {
            return null;
        }
        int dash = text.indexOf('-');
        if (dash < 1 || dash > DASH || text.length() - dash > 11) {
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

    /** Whether this is one of the places where the network puts fees and refunds. */
    public boolean isOutsideOperations() {
        long transaction = (operation & LOW_32) >> 12;
        return transaction == BEFORE_ALL_TRANSACTIONS
                || transaction == AFTER_ALL_TRANSACTIONS
                || (operation & AFTER_THE_OPERATIONS) == AFTER_THE_OPERATIONS;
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
        byte[] text = new byte[30];
        long rest = index;
        for (int i = text.length - 1; i >= 0; i--) {
            text[i] = (byte) (i == DASH ? '-' : '0' + rest % 10);
            rest = i == DASH ? operation : rest / 10;
        }
        return new String(text, UTF_8);
    }
}
