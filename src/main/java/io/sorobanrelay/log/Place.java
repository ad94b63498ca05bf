package io.sorobanrelay.log;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Where;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A place in chain order.
 *
 * @param id an event's; empty for the place just before the ledger's first event
 * @param inLedger orders the events of one ledger, and is the column {@code place}
 */
public record Place(long ledger, String id, long inLedger) implements Comparable<Place> {
    /** The events that have no id of the usual form come last in their ledger, in the order of so many bits of a digest. */
    private static final long DIGEST_BITS = (1L << 44) - 1;

    public Place(long ledger, String id) {
        this(ledger, id, id.isEmpty() ? Long.MIN_VALUE : inLedger(EventId.parse(id), id));
    }

    public static Place of(RawEvent event) {
        return new Place(event.ledger(), event.key(), inLedger(event.id(), event.key()));
    }

    /** Enough to find their events again. */
    public static String toText(List<Place> places) {
        return places.stream().map(place -> place.ledger + ":" + place.inLedger).collect(Collectors.joining(" "));
    }

    public static List<Place> fromText(String text) {
        return Stream.of(text.split(" ", -1))
                .filter(one -> !one.isEmpty())
                .map(one -> one.split(":", 2))
                .map(parts -> new Place(Long.parseLong(parts[0]), "stored", Long.parseLong(parts[1])))
                .toList();
    }

    /** An id's lower 64 bits, shifted so that signed order is their order. */
    private static long inLedger(@Nullable EventId id, String key) {
        long bits = id == null
                ? ~DIGEST_BITS | ByteBuffer.wrap(DigestUtils.sha256(key)).getLong()
                : id.operation() << Integer.SIZE | id.index();
        return bits ^ Long.MIN_VALUE;
    }

    public static EventId id(long ledger, long inLedger) {
        long bits = inLedger ^ Long.MIN_VALUE;
        return new EventId(ledger << Integer.SIZE | bits >>> Integer.SIZE, bits & 0xFFFFFFFFL);
    }

    /** The same in SQL, for a row of {@code events} that is named {@code e}. */
    public static String idSql(Dialect dialect) {
        String operation = "e.ledger * 4294967296 + (e.place >> 32) + 2147483648";
        String index = "e.place & 4294967295";
        String usual = dialect == Dialect.SQLITE
                ? "printf('%%019d-%%010d', %s, %s)"
                : "lpad(cast(%s as text), 19, '0') || '-' || lpad(cast(%s as text), 10, '0')";
        return "coalesce(nullif(e.odd_id, ''), " + usual.formatted(operation, index) + ")";
    }

    /** @param ledger the column, in the form that may or may not use an index */
    public Where past(Where where, String ledger, boolean ascending) {
        String past = ascending ? ">" : "<";
        return id.isEmpty()
                ? where.and(ledger + (ascending ? " >= ?" : " < ?"), this.ledger)
                : where.and("(" + ledger + ", place) " + past + " (?, ?)", this.ledger, inLedger);
    }

    public static String order(String ledger, boolean ascending) {
        return ascending ? ledger + ", place" : ledger + " desc, place desc";
    }

    @Override
    public int compareTo(Place other) {
        return ledger != other.ledger
                ? Long.compare(ledger, other.ledger)
                : inLedger != other.inLedger ? Long.compare(inLedger, other.inLedger) : id.compareTo(other.id);
    }
}
