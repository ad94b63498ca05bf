package io.sorobanrelay.store;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inserts many rows in the way that each database is fastest at: arrays on PostgreSQL, a batch on SQLite. */
public final class BulkInsert<T> {
    /** Reads one column's value from a row. */
    public interface Getter<T> {
        @Nullable
        Object get(T row);
    }

    private record Column<T>(String name, String postgresType, Getter<T> getter) {}

    private final String table;
    private final List<Column<T>> columns = new ArrayList<>();

    public BulkInsert(String table) {
        this.table = table;
    }

    public BulkInsert<T> column(String name, String postgresType, Getter<T> getter) {
        columns.add(new Column<>(name, postgresType, getter));
        return this;
    }

    public Query query(Dialect dialect, List<T> rows, String onConflict) {
        if (rows.isEmpty()) {
            return Query.NOTHING;
        }
        String into = "insert into " + table + " (" + join(Column::name) + ") ";
        if (dialect == Dialect.SQLITE) {
            return new Query(
                    into + "values (" + Query.marks(columns.size()) + ") " + onConflict,
                    rows.stream().map(this::values).toList());
        }
        String arrays = join(column -> "cast(? as " + column.postgresType() + "[])");
        return Query.with(
                into + "select * from unnest(" + arrays + ") " + onConflict,
                columns.stream().map(column -> array(column, rows)).toList());
    }

    /** A conflict clause that overwrites the row with the same key, apart from the columns that are to be left. */
    public String replacing(String key, String... left) {
        List<String> keyColumns =
                Stream.concat(Stream.of(key.split(", ", -1)), Stream.of(left)).toList();
        return "on conflict (" + key + ") do update set "
                + columns.stream()
                        .map(Column::name)
                        .filter(name -> !keyColumns.contains(name))
                        .map(name -> name + " = excluded." + name)
                        .collect(Collectors.joining(", "));
    }

    private List<@Nullable Object> values(T row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (Column<T> column : columns) {
            Object value = column.getter().get(row);
            values.add(value instanceof BigInteger number ? Dialect.SQLITE.wide(number) : value);
        }
        return values;
    }

    private Object array(Column<T> column, List<T> rows) {
        @Nullable String[] array = new String[rows.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = Objects.toString(Query.storable(column.getter().get(rows.get(i))), null);
        }
        return array;
    }

    private String join(Function<Column<T>, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }
}
