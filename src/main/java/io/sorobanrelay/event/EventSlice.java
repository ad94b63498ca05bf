package io.sorobanrelay.event;

import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Where;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The first events of a selection, bounded in number and in bytes by the database, so that no more is ever loaded.
 *
 * @param more whether the selection goes on after them
 */
public record EventSlice(List<StoredEvent> events, boolean more) {
    /** What a row takes in memory beyond its XDR and JSON. */
    private static final int ROW_BYTES = 1024;

    /** Both databases know a column's length without reading it. */
    private static final String BYTES = ROW_BYTES + " + octet_length(topics_xdr) + octet_length(value_xdr)"
            + " + coalesce(octet_length(topics_json), 0) + coalesce(octet_length(value_json), 0) + coalesce(octet_length(fields_json), 0)";

    /**
     * The slice ends with the event that reaches the bytes, so it has one however large that is.
     *
     * @param order by any of {@code seq}, {@code ledger} and {@code event_id}
     */
    public static Query select(EventSet events, Where where, String order, int limit, int bytes) {
        return select(events.table(), where, order, limit, bytes);
    }

    /** @param table as {@link EventSet#table} gives one */
    public static Query select(String table, Where where, String order, int limit, int bytes) {
        String head = """
select events.*, more from (select seq as chosen, row_number() over w as place,
sum(bytes) over w - bytes as bytes_before, lead(1) over w as more
from (select seq, ledger, event_id, # as bytes from""".replace("#", BYTES) + " " + table;
        String tail = """
order by # limit ?) as first_rows window w as (order by # rows unbounded preceding)) as sized
join @ on seq = chosen where place <= ? and bytes_before < ? order by place""".replace("#", order).replace("@", table);
        return where.query(head, tail, Math.min(limit, bytes / ROW_BYTES + 1) + 1, limit, bytes);
    }

    /** As {@link #select} counts them, but for text that is not ASCII. */
    public static long bytes(StoredEvent event) {
        return ROW_BYTES
                + String.join(",", event.raw().topics()).length()
                + Stream.of(event.raw().value(), event.topicsJson(), event.valueJson(), event.fieldsJson())
                        .filter(Objects::nonNull)
                        .mapToLong(String::length)
                        .sum();
    }

    public static EventSlice of(List<Row> rows) {
        return new EventSlice(
                rows.stream().map(EventTable::event).toList(),
                !rows.isEmpty() && rows.get(rows.size() - 1).numberOrNull("more") != null);
    }

    public StoredEvent last() {
        return events.get(events.size() - 1);
    }
}
