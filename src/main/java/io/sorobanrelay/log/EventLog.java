package io.sorobanrelay.log;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The stored events: one row for each watch and event, with the event's raw XDR. */
public final class EventLog {
    private static final int KEYS_AT_ONCE = 1000;

    private EventLog() {}

    /** The rows of one watch. */
    public static Where of(long watchId) {
        return new Where().and("watch = ?", watchId);
    }

    /** The rows of every watch. Only with this condition can a query use the indexes that span them. */
    public static Where ofAll() {
        return new Where().and("not retired");
    }

    static Where withSeqs(Sql sql, long watchId, Collection<Long> seqs) {
        return of(watchId).oneOf(sql.dialect(), "seq", seqs);
    }

    /** A watch's next events in the order stored. */
    public static EventSlice after(Sql sql, long watchId, long seq, int limit, int bytes) {
        return EventSlice.read(sql, of(watchId).and("seq > ?", seq), "seq", limit, bytes);
    }

    public static Optional<StoredEvent> at(Sql sql, long watchId, Place place) {
        return EventSlice.read(
                        sql,
                        of(watchId).and("ledger = ? and place = ?", place.ledger(), place.inLedger()),
                        "place",
                        1,
                        Integer.MAX_VALUE)
                .events()
                .stream()
                .findFirst();
    }

    /** In chain order. The caller bounds how many there are. */
    public static List<StoredEvent> read(Sql sql, long watchId, Collection<Long> seqs) {
        return seqs.isEmpty()
                ? List.of()
                : EventSlice.read(
                                sql,
                                withSeqs(sql, watchId, seqs),
                                Place.order("ledger + 0", true),
                                seqs.size(),
                                Integer.MAX_VALUE)
                        .events();
    }

    /**
     * Stores events that their watches do not have yet.
     *
     * @param addresses from {@link AddressTable#ids}, with their contracts among them
     */
    public static Query add(Dialect dialect, List<StoredEvent> events, Map<String, Integer> addresses) {
        return columns(new BulkWrite<StoredEvent>("events"), addresses).fresh(dialect, events);
    }

    public static BulkWrite<StoredEvent> columns(BulkWrite<StoredEvent> table, Map<String, Integer> addresses) {
        return table.column("seq", "bigint", StoredEvent::seq)
                .column("ledger", "bigint", event -> event.raw().ledger())
                .column("place", "bigint", event -> event.place().inLedger())
                .column("closed_at", "bigint", event -> event.raw().closedAt())
                .column("subject", "bigint", StoredEvent::subject)
                .column("watch", "integer", event -> (int) event.watchId())
                .column(
                        "contract",
                        "integer",
                        event -> addresses.get(event.raw().contractId()))
                .column("in_successful_call", "boolean", event -> event.raw().inSuccessfulCall())
                .column("name", "text", StoredEvent::name)
                .column("direction", "text", StoredEvent::direction)
                .column("odd_id", "text", StoredEvent::oddId)
                .column("tx", "bytea", event -> TxHash.stored(event.raw().txHash()))
                .column("xdr", "bytea", event -> event.raw().xdr().packed());
    }

    /** For each of one watch's events, the same with the seq and direction that it is stored with, or null if it is not stored. */
    public static List<@Nullable StoredEvent> find(Sql sql, long watchId, List<StoredEvent> events) {
        List<@Nullable StoredEvent> found = new ArrayList<>(Collections.nCopies(events.size(), null));
        if (events.isEmpty() || !mayHaveAny(sql, watchId, events)) {
            return found;
        }
        for (Row row :
                rowsAt(sql, watchId, events.stream().map(StoredEvent::place).toList())) {
            int n = (int) row.number("n");
            found.set(n, events.get(n).at(row.number("seq")).with(row.text("direction")));
        }
        return found;
    }

    /** The stored events at these places, in chain order. The caller limits the number of places. */
    public static List<StoredEvent> at(Sql sql, long watchId, List<Place> places) {
        return read(
                sql,
                watchId,
                rowsAt(sql, watchId, places).stream()
                        .map(row -> row.number("seq"))
                        .toList());
    }

    /** For each place that has an event: its index {@code n} in the list, and the event's {@code seq} and {@code direction}. */
    private static List<Row> rowsAt(Sql sql, long watchId, List<Place> places) {
        // As subqueries, since PostgreSQL may answer a join by reading all of the watch's rows.
        String its = " from events e where e.watch = " + watchId
                + " and e.ledger = wanted.ledger and e.place = wanted.place)";
        List<Row> rows = new ArrayList<>();
        for (int from = 0; from < places.size(); from += KEYS_AT_ONCE) {
            List<Object> keys = new ArrayList<>();
            for (int i = from; i < Math.min(places.size(), from + KEYS_AT_ONCE); i++) {
                keys.addAll(List.of(i, places.get(i).ledger(), places.get(i).inLedger()));
            }
            String wanted = String.join(", ", Collections.nCopies(keys.size() / 3, "(?, ?, ?)"));
            rows.addAll(sql.read(Query.with(
                    "with wanted (n, ledger, place) as (values " + wanted + ") select n, (select seq" + its
                            + " as seq, (select direction" + its + " as direction from wanted",
                    keys)));
        }
        rows.removeIf(row -> row.numberOrNull("seq") == null);
        return rows;
    }

    /** One step of an index, which at the tip and in a backfill shows that they are all new. */
    private static boolean mayHaveAny(Sql sql, long watchId, List<StoredEvent> events) {
        List<Place> places = events.stream().map(StoredEvent::place).toList();
        Place first = Collections.min(places);
        Where among = of(watchId)
                .and("(ledger, place) >= (?, ?)", first.ledger(), first.inLedger())
                .and("ledger <= ?", Collections.max(places).ledger());
        return sql.exists(among.query("select 1 from events", "order by ledger, place limit 1"));
    }

    /** Replaces what was made of stored events, and has the search index take them again. */
    public static Query revise(List<StoredEvent> events) {
        return Query.each(
                "update events set name = ?, subject = cast(? as bigint), direction = ?, unindexed = true where watch = ? and seq = ?",
                events,
                event -> Arrays.asList(event.name(), event.subject(), event.direction(), event.watchId(), event.seq()));
    }

    /** Sets or clears the mark by which the search index knows that it lacks a row. */
    public static Query markUnindexed(Where rows, boolean unindexed) {
        return rows.query("update events set unindexed = " + unindexed, "");
    }

    /** The first few names that a watch's events have, in order. It steps through an index, and so reads no row. */
    public static List<String> names(Sql sql, long watchId, int limit) {
        String next = "(select min(name) from events where watch = " + watchId + " and name > %s)";
        return sql
                .read(Query.of(
                        "with recursive next (value, n) as (select " + next.formatted("''") + ", 1 union all select "
                                + next.formatted("next.value") + ", n + 1 from next where value is not null and n < ?)"
                                + " select value from next where value is not null order by n",
                        limit))
                .stream()
                .map(row -> row.text("value"))
                .toList();
    }

    /** The ledger of a watch's first event from this ledger on. */
    public static OptionalLong firstLedger(Sql sql, long watchId, long from) {
        return sql
                .read(of(watchId)
                        .and("ledger >= ?", from)
                        .query("select ledger from events", "order by ledger limit 1"))
                .stream()
                .mapToLong(row -> row.number("ledger"))
                .findFirst();
    }

    /** Takes a watch's events out of every list and feed, and gives how many there are. */
    public static long retire(Locked sql, long watchId) {
        sql.write(of(watchId).query("update events set retired = true, unindexed = false", ""));
        return sql.one(of(watchId).query("select count(*) as n from events", ""))
                .number("n");
    }
}
