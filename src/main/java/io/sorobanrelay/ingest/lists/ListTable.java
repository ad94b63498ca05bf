package io.sorobanrelay.ingest.lists;

import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows of the managed lists. */
public final class ListTable {
    private ListTable() {}

    /** The next addresses that are listed, in order. */
    public static List<String> page(Sql sql, String list, String after, int limit) {
        return addresses(sql.read(Query.of(
                "select address from list_entries where list = ? and address > ? and state = 'LISTED' order by address limit ?",
                list,
                after,
                limit)));
    }

    public static long size(Sql sql, String list) {
        return sql.one(Query.of("select coalesce((select addresses from lists where name = ?), 0) as size", list))
                .number("size");
    }

    static Query resize(String list, long size) {
        return Query.of(
                "insert into lists (name, addresses) values (?, ?) on conflict (name) do update set addresses = excluded.addresses",
                list,
                size);
    }

    /** An address that the list has never had is gone. */
    static Function<String, ManagedLists.State> states(Sql sql, String list, Collection<String> addresses) {
        Map<String, ManagedLists.State> known = sql
                .read(new Where()
                        .and("list = ?", list)
                        .byKey(sql.dialect(), "select * from list_entries", "address", addresses))
                .stream()
                .collect(Collectors.toMap(
                        row -> row.text("address"), row -> ManagedLists.State.valueOf(row.text("state"))));
        return address -> known.getOrDefault(address, ManagedLists.State.GONE);
    }

    /** As one change. */
    static void set(Locked sql, String list, Map<String, ManagedLists.State> states, Instant now) {
        long version = sql.one(Query.of("select coalesce(max(version), 0) + 1 as next from list_entries"))
                .number("next");
        BulkWrite<Map.Entry<String, ManagedLists.State>> save = new BulkWrite<Map.Entry<String, ManagedLists.State>>(
                        "list_entries")
                .column("list", "text", any -> list)
                .column("address", "text", Map.Entry::getKey)
                .column("state", "text", entry -> entry.getValue().name())
                .column("version", "bigint", any -> version)
                .column("changed_at", "bigint", any -> now);
        sql.write(save.query(sql.dialect(), List.copyOf(states.entrySet()), save.replacing("list, address")));
    }

    static boolean hasLeaving(Sql sql, String list) {
        return !sql.read(
                        Query.of("select address from list_entries where state = 'LEAVING' and list = ? limit 1", list))
                .isEmpty();
    }

    /**
     * Some addresses that were removed by this change or an earlier one, and before both of these times. A removal that is dated after
     * {@code now} came before the clock was set back, and so before the poll.
     */
    static List<String> leaving(
            Sql sql, String list, long version, Instant closedAt, Instant polledAt, Instant now, int limit) {
        return addresses(sql.read(new Where()
                .and("state = 'LEAVING' and list = ? and version <= ?", list, version)
                .and("changed_at < ? and (changed_at < ? or changed_at > ?)", closedAt, polledAt, now)
                .query("select address from list_entries", "order by version limit ?", limit)));
    }

    private static List<String> addresses(List<Row> rows) {
        return rows.stream().map(row -> row.text("address")).toList();
    }
}
