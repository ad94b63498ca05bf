package io.sorobanrelay.log;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The first events of a selection, bounded in number and in bytes.
 *
 * @param more whether the selection goes on after them
 */
public record EventSlice(List<StoredEvent> events, boolean more) {
    /** What a row takes in memory beyond its XDR. */
    private static final int ROW_BYTES = 1024;

    /** As base64, as values and as JSON. */
    private static final double COPIES_OF_XDR = 2.3;

    /** The XDR of a larger event is fetched apart, once it is known to fit. Both databases know its length without reading it. */
    private static final String SELECT = """
            select watch, seq, ledger, place, closed_at, subject, in_successful_call, name, direction, odd_id, tx,
              contract, # as contract_id,
              octet_length(xdr) as bytes, case when octet_length(xdr) <= 2000 then xdr end as xdr
            from events""";

    /** For more rows than this, one more query for their contracts costs less than a look-up for each row. */
    public static final int FEW = 16;

    private static final String SELECT_FEW = SELECT.replace("#", "(select address from addresses where id = contract)");
    private static final String SELECT_MANY = SELECT.replace("#", "null");

    /** The slice ends with the event that reaches the limit of bytes. So it always has an event, however large. */
    public static EventSlice read(Sql sql, Where where, String order, int limit, int bytes) {
        // With the limit in its text, PostgreSQL keeps one plan for a statement.
        Query select = where.query(
                limit <= FEW ? SELECT_FEW : SELECT_MANY,
                "order by " + order + " limit " + (Math.min(limit, bytes / ROW_BYTES + 1) + 1));
        while (true) {
            List<Row> found = sql.read(select);
            int taken = 0;
            for (long used = 0; taken < Math.min(limit, found.size()) && used < bytes; taken++) {
                used += weight(found.get(taken).number("bytes"));
            }
            List<StoredEvent> events = whole(sql, found.subList(0, taken));
            // Otherwise retention has deleted a large one between the two queries.
            if (events.size() == taken) {
                return new EventSlice(events, taken < found.size());
            }
        }
    }

    private static List<StoredEvent> whole(Sql sql, List<Row> rows) {
        Map<Long, byte[]> large = new HashMap<>();
        rows.stream()
                .filter(row -> row.columns().get("xdr") == null)
                .collect(Collectors.groupingBy(
                        row -> row.number("watch"), Collectors.mapping(row -> row.number("seq"), Collectors.toList())))
                .forEach((watch, seqs) -> sql.read(
                                EventLog.withSeqs(sql, watch, seqs).query("select seq, xdr from events", ""))
                        .forEach(row -> large.put(row.number("seq"), row.bytes("xdr"))));
        Set<Long> unnamed = new HashSet<>();
        for (Row row : rows) {
            if (row.textOrNull("contract_id") == null) {
                unnamed.add(row.number("contract"));
            }
        }
        Map<Long, String> contracts = AddressTable.byId(sql, unnamed);
        List<StoredEvent> events = new ArrayList<>(rows.size());
        for (Row row : rows) {
            byte[] xdr = row.columns().get("xdr") instanceof byte[] small ? small : large.get(row.number("seq"));
            if (xdr != null) {
                events.add(StoredEvent.of(
                        row,
                        requireNonNullElse(row.textOrNull("contract_id"), contracts.get(row.number("contract"))),
                        xdr));
            }
        }
        return events;
    }

    /** About as {@link #read} counts them. */
    public static long bytes(StoredEvent event) {
        return weight(event.raw().xdr().packed().length);
    }

    private static long weight(long xdrBytes) {
        return ROW_BYTES + (long) (COPIES_OF_XDR * (double) xdrBytes);
    }

    public StoredEvent last() {
        return events.get(events.size() - 1);
    }
}
