package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's rows, in one order. Once the table has its {@link Indexes}, each page is a walk of one of them.
 *
 * @param filters the sort form that each of these keys must have
 * @param order null for that of the keys
 */
public record TableQuery(
        Relation relation,
        Map<Column, String> filters,
        @Nullable Column order,
        boolean descending) {
    /** Up to this many rows of a filter are sorted. With more, the order's own index finds a page sooner. */
    private static final int FEW = 5000;

    /** @param next where the following page begins; null after the last */
    public record Page(List<JsonNode> rows, @Nullable List<String> next) {}

    /**
     * @param given each parameter's value, or null
     * @throws IllegalArgumentException naming the parameter
     */
    public static TableQuery parse(Relation relation, Function<String, @Nullable String> given) {
        Layout layout = relation.layout();
        Map<Column, String> filters = new LinkedHashMap<>();
        for (Column key : layout.keys()) {
            Optional.ofNullable(given.apply(key.name()))
                    .ifPresent(text ->
                            filters.put(key, Layout.sortForm(key, Json.object().textNode(value(key, text)))));
        }
        String asked = given.apply("order");
        Column order = asked == null
                ? null
                : layout.columns().stream()
                        .filter(column -> column.name().equals(asked.replaceFirst("^[-+]", "")))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(layout.columns().stream()
                                .map(Column::name)
                                .collect(Collectors.joining(
                                        ", ", "order must be one of ", ", with - before it for the greatest first"))));
        return new TableQuery(relation, filters, order, asked != null && asked.startsWith("-"));
    }

    private static String value(Column key, String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (key.type().isInteger()) {
            if (!text.matches("-?\\d{1,100}")) {
                throw new IllegalArgumentException(key.name() + " must be a whole number, in base units");
            }
            return new BigInteger(text).toString();
        }
        if (key.type() == CellType.DECIMAL) {
            if (!text.matches("-?\\d{1,100}(\\.\\d{1,100})?")) {
                throw new IllegalArgumentException(key.name() + " must be a plain number such as 2.5");
            }
            return new BigDecimal(text).stripTrailingZeros().toPlainString();
        }
        if (key.type() == CellType.BOOL) {
            if (!upper.matches("TRUE|FALSE")) {
                throw new IllegalArgumentException(key.name() + " must be true or false");
            }
            return text.toLowerCase(Locale.ROOT);
        }
        if (key.type() == CellType.ADDRESS && !StrKeys.isAddress(upper)) {
            throw new IllegalArgumentException(key.name() + " must be an address with a right checksum");
        }
        return Period.isTime(key.type()) ? Period.checked(key, upper) : StrKeys.isAddress(upper) ? upper : text;
    }

    public Layout layout() {
        return relation.layout();
    }

    /** @param after an earlier page's {@code next} */
    public Page page(Sql sql, @Nullable List<String> after, int limit) {
        if (!relation.isMade()) {
            return new Page(List.of(), null);
        }
        Dialect dialect = sql.dialect();
        Column sorted = order == null || relation.sortColumn(dialect, order).equals(Relation.KEY) ? null : order;
        boolean byFilter = !filters.isEmpty() && (sorted == null || isFew(sql));
        Where where = filtered(dialect, byFilter);
        List<String> place =
                sorted == null ? List.of(Relation.KEY) : List.of(column(dialect, sorted, !byFilter), Relation.KEY);
        if (after != null) {
            if (after.size() != place.size()) {
                throw new IllegalArgumentException("cursor is of another order");
            }
            List<Object> values = new ArrayList<>(after);
            if (sorted != null) {
                values.set(0, relation.sortValue(dialect, sorted, after.get(0)));
            }
            where.and(
                    "(" + String.join(", ", place) + ") " + (descending ? "<" : ">") + " (" + Query.marks(place.size())
                            + ")",
                    values.toArray());
        }
        String direction = descending ? " desc" : "";
        List<Cells> rows = sql
                .read(planned(where.query(
                        "select * from " + relation.name(),
                        "order by " + String.join(direction + ", ", place) + direction + " limit " + (limit + 1))))
                .stream()
                .map(row -> Cells.stored(layout(), row))
                .toList();
        List<JsonNode> page =
                rows.stream().limit(limit).<JsonNode>map(Cells::json).toList();
        if (rows.size() <= limit) {
            return new Page(page, null);
        }
        Cells last = rows.get(limit - 1);
        return new Page(
                page,
                sorted == null
                        ? List.of(last.key())
                        : List.of(last.sortForm(layout().columns().indexOf(sorted)), last.key()));
    }

    /** @param indexed false for a form of it that uses no index */
    private String column(Dialect dialect, Column column, boolean indexed) {
        String name = relation.sortColumn(dialect, column);
        return indexed ? name : name + (relation.sortsAsNumber(dialect, column) ? " + 0" : " || ''");
    }

    /** One value of a part of the key may have most of the rows, and another none. */
    private Query planned(Query query) {
        return filters.isEmpty() || filters.size() == layout().keys().size() ? query : query.plannedForItsValues();
    }

    private Where filtered(Dialect dialect, boolean indexed) {
        Where where = new Where();
        if (!filters.isEmpty() && filters.size() == layout().keys().size()) {
            return where.and("row_key = ?", Layout.rowKey(filters.values()));
        }
        filters.forEach((key, form) ->
                where.and(column(dialect, key, indexed) + " = ?", relation.sortValue(dialect, key, form)));
        return where;
    }

    private boolean isFew(Sql sql) {
        return !sql.exists(planned(
                filtered(sql.dialect(), true).query("select 1 from " + relation.name(), "limit 1 offset ?", FEW)));
    }
}
