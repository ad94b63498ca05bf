package io.sorobanrelay.platform.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its parameters. It is the message body of every {@code jdbc:} step, so no value is ever part of SQL
 * text or read from a header, and tools run the same queries without Camel.
 *
 * @param executions the parameters of each run of the statement; more than one makes a batch
 * @param bulk a quicker way to the same end than JDBC's own batch
 */
public record Query(
        String sql,
        List<List<@Nullable Object>> executions,
        @Nullable Bulk bulk) {
    /** An insert of no rows, for instance. It is never sent. */
    public static final Query NOTHING = new Query("", List.of());

    static final String FOR_ITS_VALUES = "/* planned for its values */ ";

    public interface Bulk {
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

    /**
     * For a query of the API whose best plan depends on how rare its values are. The others are planned once, for an average value.
     */
    public Query plannedForItsValues() {
        return within(FOR_ITS_VALUES, "");
    }

    public boolean isNothing() {
        return executions.isEmpty();
    }

    /** "?, ?, ?", for an IN list. */
    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** One statement, run once for each of the items. */
    public static <T> Query each(String sql, Collection<T> items, Function<T, List<@Nullable Object>> parameters) {
        return new Query(sql, items.stream().map(parameters).toList());
    }

    /** As part of a larger statement, whose own parameters all come before it. */
    public Query within(String head, String tail, Object... headValues) {
        List<@Nullable Object> values = new ArrayList<>(List.of(headValues));
        values.addAll(executions.get(0));
        return with(head + sql + tail, values);
    }

    /** For a statement that is run once, as every {@code jdbc:} step's is. */
    void bind(PreparedStatement statement) throws SQLException {
        if (executions.size() != 1) {
            throw new IllegalArgumentException("a batch cannot be bound: " + sql);
        }
        set(statement, 0, executions.get(0));
    }

    /** For a statement that is run several times. */
    public void runAll(Connection connection) throws SQLException {
        if (bulk != null) {
            bulk.run(connection, executions);
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (List<@Nullable Object> parameters : executions) {
                set(statement, 0, parameters);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /** @param before how many of the statement's parameters come before these */
    public static void set(PreparedStatement statement, int before, List<@Nullable Object> parameters)
            throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(before + i + 1, storable(parameters.get(i)));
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
