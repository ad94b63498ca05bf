package io.sorobanrelay.table;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys of the rows that alerts have yet to look at: those that commits have changed, and those that are not whole yet. */
public final class ChangedRows {
    private ChangedRows() {}

    /** Has the changes of a table's version noted from now on, or no longer. */
    public static void watch(Locked sql, long version, boolean watched) {
        sql.write(Query.of("update table_versions set watched = ? where id = ?", watched, version));
        sql.write(forget(version));
    }

    static Query forget(long version) {
        return Query.of("delete from changed_rows where version = ?", version);
    }

    public static Query add(Dialect dialect, TableState state, List<String> keys) {
        return new BulkWrite<String>("changed_rows")
                .column("version", "bigint", key -> state.id())
                .column(Relation.KEY, "text", key -> key)
                .query(dialect, state.watched() ? keys : List.of(), "on conflict do nothing");
    }

    /** Notes the rows whose values are not whole until some facts are known. Alerts pass over them meanwhile. */
    static Query hold(long version, Map<String, Set<String>> factsByKey) {
        return new Query(
                "insert into waiting_rows (version, row_key, fact) values (?, ?, ?) on conflict do nothing",
                factsByKey.entrySet().stream()
                        .flatMap(row -> row.getValue().stream()
                                .map(fact -> Arrays.<@Nullable Object>asList(version, row.getKey(), fact)))
                        .toList());
    }

    public static Set<String> held(Sql sql, long version, Collection<String> keys) {
        return sql
                .read(new Where()
                        .and("version = ?", version)
                        .byKey(sql.dialect(), "select row_key from waiting_rows", Relation.KEY, keys))
                .stream()
                .map(row -> row.text(Relation.KEY))
                .collect(Collectors.toSet());
    }

    /** Lets alerts look at the rows that no event is still to be added to. */
    static void release(Locked sql, TableState state) {
        release(
                sql,
                state,
                " and not exists (select 1 from waits where reader = version and waits.fact = waiting_rows.fact)");
    }

    /** Lets alerts look at those that are not whole, too. */
    public static void releaseAll(Locked sql, TableState state) {
        release(sql, state, "");
    }

    private static void release(Locked sql, TableState state, String which) {
        List<String> keys = sql
                .write(Query.of(
                        "delete from waiting_rows where version = ?" + which + " returning row_key", state.id()))
                .stream()
                .map(row -> row.text(Relation.KEY))
                .distinct()
                .toList();
        sql.write(add(sql.dialect(), state, keys));
    }

    public static boolean anyHeld(Sql sql, long version) {
        return sql.exists(Query.of("select 1 from waiting_rows where version = ? limit 1", version));
    }

    public static boolean any(Sql sql, long version) {
        return sql.exists(Query.of("select 1 from changed_rows where version = ? limit 1", version));
    }

    /** Gives the first few, and forgets them. */
    public static List<String> take(Locked sql, long version, int limit) {
        List<String> keys = sql
                .read(Query.of(
                        "select row_key from changed_rows where version = ? order by row_key limit ?", version, limit))
                .stream()
                .map(row -> row.text(Relation.KEY))
                .toList();
        sql.write(
                keys.isEmpty()
                        ? Query.NOTHING
                        : Query.of(
                                "delete from changed_rows where version = ? and row_key <= ?",
                                version,
                                keys.get(keys.size() - 1)));
        return keys;
    }
}
