package io.sorobanrelay.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its parameters. It is the message body of every {@code jdbc:} step, so no value is ever part of SQL
 * text or read from a header, and tools run the same queries without Camel.
 *
 * @param executions the parameters of each run of the statement; more than one makes a batch
 * @param batch a quicker way to the same end than JDBC's own batch
 */
public record Query(
        String sql,
        List<List<@Nullable Object>> executions,
        @Nullable Batch batch) {
    /** An insert of no rows, for instance. It is never sent. */
    public static final Query NOTHING = new Query("", List.of());

    public interface Batch {
        void run(Connection connection, List<List<@Nullable Object>> executions) throws SQLException;
    }

    public Query(String sql, List<List<@Nullable Object>> executions) {
        this(sql, executions, null);
    }

    public static Query of(String sql, @Nullable Object... parameters) {
        return with(sql, Arrays.asList(parameters));
    }

    public static Query with(String sql, List<? extends @Nullable Object> parameters) {
        List<@Nullable Object> copy = new ArrayList<>(parameters);
        return new Query(sql, List.of(copy));
    }

    public boolean isNothing() {
        return executions.isEmpty();
    }

    /** "?, ?, ?", for an IN list. */
    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /**
     * The start of a query, which defines {@code next (value, n)}: a column's distinct values in order, and then perhaps a null. It steps
     * through the column's index, so it reads no row. Its parameters are the value to begin after, and how many.
     */
    public static String withDistinct(String table, String column) {
        return """
        with recursive next (value, n) as (
        select min(%2$s), 1 from %1$s where %2$s > ?
        union all select (select min(%2$s) from %1$s where %2$s > next.value), n + 1 from next where value is not null and n < ?)
        """.formatted(table, column);
    }

    /** As part of a larger statement, whose own parameters all come before it. */
    public Query within(String head, String tail, Object... headValues) {
        List<@Nullable Object> values = new ArrayList<>(List.of(headValues));
        values.addAll(executions.get(0));
        return with(head + sql + tail, values);
    }

    /** Runs all executions but the last, and leaves the last bound for the caller to execute. */
    void bind(PreparedStatement statement) throws SQLException {
        int last = executions.size() - 1;
        if (last > 0 && batch != null) {
            batch.run(statement.getConnection(), executions.subList(0, last));
        } else if (last > 0) {
            for (int i = 0; i < last; i++) {
                set(statement, executions.get(i));
                statement.addBatch();
            }
            statement.executeBatch();
        }
        set(statement, executions.get(last));
    }

    private static void set(PreparedStatement statement, List<@Nullable Object> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, storable(parameters.get(i)));
        }
    }

    /** Times are stored as Unix milliseconds on both databases. */
    public static @Nullable Object storable(@Nullable Object value) {
        return value instanceof Instant instant ? Long.valueOf(instant.toEpochMilli()) : value;
    }

    /** The {@code jdbc:} endpoint takes its SQL from the body's text. */
    @Override
    public String toString() {
        return sql;
    }
}
