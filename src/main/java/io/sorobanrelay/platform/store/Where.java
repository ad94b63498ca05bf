package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a query's conditions. Only the code's own text goes into the SQL; every value is a parameter. */
public final class Where {
    private final List<String> conditions = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();

    public Where and(String condition, Object... values) {
        conditions.add(condition);
        parameters.addAll(List.of(values));
        return this;
    }

    /**
     * A text column in a form that uses no index. SQLite has no statistics here, so it may otherwise prefer a column that
     * half of the table shares to one that picks out a few rows.
     */
    public static String unindexed(String column, boolean betterOneGiven) {
        return betterOneGiven ? column + " || ''" : column;
    }

    public Where in(String column, Collection<?> values) {
        return and(column + " in (" + Query.marks(values.size()) + ")", values.toArray());
    }

    public Where ifGiven(String condition, @Nullable Object value) {
        return value == null ? this : and(condition, value);
    }

    /** No values selects everything. */
    public Where ifAny(String column, Collection<?> values) {
        if (values.isEmpty()) {
            return this;
        }
        return values.size() == 1 ? and(column + " = ?", values.toArray()) : in(column, values);
    }

    /** As one parameter, so that there can be any number. */
    public Where oneOf(Dialect dialect, String column, Collection<Long> numbers) {
        return and(
                column
                        + (dialect == Dialect.POSTGRESQL
                                ? " = any(cast(? as bigint[]))"
                                : " in (select value from json_each(?))"),
                dialect.list(numbers));
    }

    /** @param values all text, or all wide numbers */
    public Where among(Dialect dialect, String column, Collection<?> values) {
        return takesArray(dialect, values)
                ? and(column + " = any(" + arrayMark(values) + ")", (Object) array(values))
                : in(
                        column,
                        values.stream()
                                .map(value -> value instanceof BigInteger number ? dialect.wide(number) : value)
                                .toList());
    }

    /**
     * The rows that have one of these values in the last column of a unique key, whose other columns the conditions fix. Given a
     * list, PostgreSQL may instead read all that the conditions select, when it has no statistics.
     *
     * @param values all text, or all wide numbers
     */
    public Query byKey(Dialect dialect, String head, String column, Collection<?> values) {
        if (values.isEmpty()) {
            return Query.NOTHING;
        }
        if (!takesArray(dialect, values)) {
            return among(dialect, column, values).query(head, "");
        }
        parameters.add(0, array(values));
        return and(column + " = wanted")
                .query(
                        "select found.* from unnest(" + arrayMark(values) + ") wanted, lateral (" + head,
                        "offset 0) found");
    }

    private static boolean takesArray(Dialect dialect, Collection<?> values) {
        return dialect == Dialect.POSTGRESQL && values.size() > 1;
    }

    private static String arrayMark(Collection<?> values) {
        return "cast(? as " + (values.iterator().next() instanceof BigInteger ? "numeric" : "text") + "[])";
    }

    private static String[] array(Collection<?> values) {
        return values.stream()
                .map(value -> value instanceof BigInteger number ? Text.digits(number) : value)
                .toArray(String[]::new);
    }

    public Query query(String head, String tail, Object... tailValues) {
        List<Object> all = new ArrayList<>(parameters);
        all.addAll(List.of(tailValues));
        return Query.with(
                head + (conditions.isEmpty() ? " " : " where " + String.join(" and ", conditions) + " ") + tail, all);
    }

    /** @param condition with its own parameters */
    public Where and(Query condition) {
        return and(condition.sql(), condition.executions().get(0).toArray());
    }
}
