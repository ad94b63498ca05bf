package io.sorobanrelay.platform.store.bulk;

import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes many rows in the way that each database is fastest at: COPY or arrays on PostgreSQL, a batch on SQLite. */
public final class BulkWrite<T> {
    /** Reads one column's value from a row. */
    public interface Getter<T> {
        @Nullable
        Object get(T row);
    }

    private record Column<T>(String name, String postgresType, Getter<T> getter) {}

    /** A row that someone has edited by hand meanwhile is no longer in its place. The cast fails, and the transaction is tried again. */
    private static final String ALL_OR_FAIL =
            "select cast(case when count(*) = ? then '1' else 'a row was changed from outside the relay' end as integer) from changed";

    private static final int ROWS_IN_A_STATEMENT = 40;

    private final String table;
    private final List<Column<T>> columns = new ArrayList<>();

    public BulkWrite(String table) {
        this.table = table;
    }

    public BulkWrite<T> column(String name, String postgresType, Getter<T> getter) {
        columns.add(new Column<>(name, postgresType, getter));
        return this;
    }

    public Query query(Dialect dialect, List<T> rows, String onConflict) {
        if (rows.isEmpty()) {
            return Query.NOTHING;
        }
        return dialect == Dialect.SQLITE
                ? new Query(insertOne() + " " + onConflict, executions(dialect, columns, rows))
                : Query.with(
                        "insert into " + target() + " select * from " + unnest(columns) + " " + onConflict,
                        arrays(columns, rows));
    }

    /** For rows that are known not to be there. Each getter must give its column's own type: a Long for a bigint, say. */
    public Query fresh(Dialect dialect, List<T> rows) {
        return rows.isEmpty()
                ? Query.NOTHING
                : new Query(
                        insertOne(),
                        executions(dialect, columns, rows),
                        dialect == Dialect.POSTGRESQL
                                ? (connection, some) -> BinaryCopy.send(connection, target(), some)
                                : this::insertMany);
    }

    /** SQLite opens a table and all its indexes for each statement. With "or fail" it keeps no journal to undo one, as the transaction's rollback does that. */
    private void insertMany(Connection connection, List<List<@Nullable Object>> rows) throws SQLException {
        int whole = rows.size() - rows.size() % ROWS_IN_A_STATEMENT;
        if (whole > 0) {
            String values = String.join(
                    ", ", Collections.nCopies(ROWS_IN_A_STATEMENT, "(" + Query.marks(columns.size()) + ")"));
            try (PreparedStatement statement =
                    connection.prepareStatement("insert or fail into " + target() + " values " + values)) {
                for (int row = 0; row < whole; row++) {
                    Query.set(statement, row % ROWS_IN_A_STATEMENT * columns.size(), rows.get(row));
                    if ((row + 1) % ROWS_IN_A_STATEMENT == 0) {
                        statement.executeUpdate();
                    }
                }
            }
        }
        new Query(insertOne(), rows.subList(whole, rows.size())).runAll(connection);
    }

    /**
     * Changes rows that this transaction has read with the control row locked, and has not changed since.
     *
     * @param key the columns that find a row on SQLite, which are not set
     * @param place the row's {@link Dialect#place}, which spares PostgreSQL a second search of the index
     */
    public Query update(Dialect dialect, List<T> rows, List<String> key, Getter<T> place) {
        if (rows.isEmpty()) {
            return Query.NOTHING;
        }
        List<Column<T>> given = new ArrayList<>(columns);
        given.removeIf(column -> key.contains(column.name()));
        String head = "update " + table + " set "
                + join(given, ", ", name -> name + (dialect == Dialect.SQLITE ? " = ?" : " = given." + name));
        if (dialect == Dialect.SQLITE) {
            List<Column<T>> finding = columns.stream()
                    .filter(column -> key.contains(column.name()))
                    .toList();
            given.addAll(finding);
            return new Query(
                    head + " where " + join(finding, " and ", name -> name + " = ?"), executions(dialect, given, rows));
        }
        given.add(new Column<>("place", "tid", place));
        String update = head + " from " + unnest(given) + " given (" + join(given, ", ", name -> name) + ") where "
                + table + ".ctid = given.place";
        List<Object> parameters = arrays(given, rows);
        parameters.add(rows.size());
        return Query.with("with changed as (" + update + " returning 1) " + ALL_OR_FAIL, parameters);
    }

    /** A conflict clause that overwrites the row with the same key, apart from the columns that are to be left. */
    public String replacing(String key, String... left) {
        List<String> kept =
                Stream.concat(Stream.of(key.split(", ", -1)), Stream.of(left)).toList();
        List<Column<T>> set =
                columns.stream().filter(column -> !kept.contains(column.name())).toList();
        return "on conflict (" + key + ") do update set " + join(set, ", ", name -> name + " = excluded." + name);
    }

    private String target() {
        return table + " (" + join(columns, ", ", name -> name) + ")";
    }

    private String insertOne() {
        return "insert into " + target() + " values (" + Query.marks(columns.size()) + ")";
    }

    private String unnest(List<Column<T>> of) {
        return of.stream()
                .map(column -> "cast(? as " + column.postgresType() + "[])")
                .collect(Collectors.joining(", ", "unnest(", ")"));
    }

    /** Made as they are asked for, so that a page is not held a second time. */
    private List<List<@Nullable Object>> executions(Dialect dialect, List<Column<T>> of, List<T> rows) {
        return new AbstractList<>() {
            @Override
            public List<@Nullable Object> get(int index) {
                List<@Nullable Object> values = new ArrayList<>(of.size());
                for (Column<T> column : of) {
                    Object value = column.getter().get(rows.get(index));
                    values.add(value instanceof BigInteger number ? dialect.wide(number) : value);
                }
                return values;
            }

            @Override
            public int size() {
                return rows.size();
            }
        };
    }

    private List<Object> arrays(List<Column<T>> of, List<T> rows) {
        List<Object> arrays = new ArrayList<>();
        for (Column<T> column : of) {
            @Nullable String[] array = new String[rows.size()];
            for (int i = 0; i < array.length; i++) {
                Object value = Query.storable(column.getter().get(rows.get(i)));
                array[i] = value instanceof BigInteger number ? Text.digits(number) : Objects.toString(value, null);
            }
            arrays.add(array);
        }
        return arrays;
    }

    private String join(List<Column<T>> of, String between, UnaryOperator<String> part) {
        return of.stream().map(Column::name).map(part).collect(Collectors.joining(between));
    }
}
