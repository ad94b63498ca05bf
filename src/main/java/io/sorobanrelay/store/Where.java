package io.sorobanrelay.store;

import io.sorobanrelay.common.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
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

    public Where ifGiven(String condition, @Nullable Object value) {
        return value == null ? this : and(condition, value);
    }

    /** No values selects everything. */
    public Where ifAny(String column, Collection<String> values) {
        return values.isEmpty()
                ? this
                : and(
                        column + (values.size() == 1 ? " = ?" : " in (" + Query.marks(values.size()) + ")"),
                        values.toArray());
    }

    /** As one parameter, so that there can be any number. */
    public Where oneOf(Dialect dialect, String column, Collection<Long> numbers) {
        String list = numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
        return dialect == Dialect.POSTGRESQL
                ? and(column + " = any(cast(? as bigint[]))", "{" + list + "}")
                : and(column + " in (select value from json_each(?))", "[" + list + "]");
    }

    public Where among(Dialect dialect, String column, Collection<BigInteger> values) {
        if (dialect == Dialect.POSTGRESQL && values.size() > 1) {
            Object array = values.stream().map(Text::digits).toArray(String[]::new);
            return and(column + " = any(cast(? as numeric[]))", array);
        }
        return and(
                column + " in (" + Query.marks(values.size()) + ")",
                values.stream().map(dialect::wide).toArray());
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
        boolean numbers = values.iterator().next() instanceof BigInteger;
        if (dialect == Dialect.SQLITE || values.size() == 1) {
            return and(
                            column + " in (" + Query.marks(values.size()) + ")",
                            values.stream()
                                    .map(value -> numbers ? dialect.wide((BigInteger) value) : value)
                                    .toArray())
                    .query(head, "");
        }
        Object array = values.stream()
                .map(value -> numbers ? Text.digits((BigInteger) value) : value)
                .toArray(String[]::new);
        parameters.add(0, array);
        return and(column + " = wanted")
                .query(
                        "select found.* from unnest(cast(? as " + (numbers ? "numeric" : "text")
                                + "[])) wanted, lateral (" + head,
                        "offset 0) found");
    }

    public Query query(String head, String tail, Object... tailValues) {
        List<Object> all = new ArrayList<>(parameters);
        all.addAll(List.of(tailValues));
        return Query.with(
                head + (conditions.isEmpty() ? " " : " where " + String.join(" and ", conditions) + " ") + tail, all);
    }
}
