package io.sorobanrelay.chain;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Where the next getEvents call for a contract begins. */
public sealed interface Position {
    /** At the first event of a ledger: a cold start or a rewind. */
    record FromLedger(long ledger) implements Position {}

    /** Just after a cursor. */
    record After(EventId id) implements Position {}

    /** A cursor in a form unknown to this version. It is passed back unchanged and never compared. */
    record Opaque(String token) implements Position {}

    static Position ofCursor(String token) {
        EventId id = EventId.parse(token);
        return id == null ? new Opaque(token) : new After(id);
    }

    /** The last place already read; null when the cursor is opaque. */
    default @Nullable EventId readThrough() {
        if (this instanceof FromLedger start) {
            return EventId.endOf(start.ledger() - 1);
        }
        return this instanceof After after ? after.id() : null;
    }

    /** The first ledger that has not been read whole. The cursor must not be opaque. */
    default long firstUnread() {
        EventId read = requireNonNull(readThrough());
        return read.ledger() + (read.endsLedger() ? 1 : 0);
    }

    /** The ledger that the RPC checks against its retained range; null when the cursor is opaque. */
    default @Nullable Long knownLedger() {
        if (this instanceof FromLedger start) {
            return start.ledger();
        }
        return this instanceof After after ? Long.valueOf(after.id().ledger()) : null;
    }

    default @Nullable String cursor() {
        if (this instanceof After after) {
            return after.id().toString();
        }
        return this instanceof Opaque opaque ? opaque.token() : null;
    }

    /** Whether the event lies in the part of the chain already read. */
    default boolean covers(RawEvent event) {
        EventId through = readThrough();
        EventId id = event.id();
        return through != null && !(id == null ? EventId.endOf(event.ledger()) : id).isAfter(through);
    }

    /** False when either is opaque. */
    default boolean isBefore(Position other) {
        EventId mine = readThrough();
        EventId theirs = other.readThrough();
        return mine != null && theirs != null && theirs.isAfter(mine);
    }

    /** The later of the two, so that a lagging node never moves a cursor back. */
    default Position advanceTo(Position next) {
        return next.isBefore(this) ? this : next;
    }
}
