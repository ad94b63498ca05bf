package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.stellar.StrKeys;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's rows, in one order. Each page is a walk of an index.
 *
 * @param filters the sort form that each of these keys must have
 * @param order null for that of the keys
 */
public record TableQuery(
        Layout layout,
        long tableId,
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
    public static TableQuery parse(Layout layout, long tableId, Function<String, @Nullable String> given) {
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
        return new TableQuery(layout, tableId, filters, order, asked != null && asked.startsWith("-"));
    }

    private static String value(Column key, String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (key.type().isInteger()) {
            if (!text.matches("-?\\d{1,100}")) {
                throw new IllegalArgumentException(key.name() + " must be a whole number, in base units");
            }
            return new BigInteger(text).toString();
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
        return Period.of(key.type())
                .map(period -> period.checked(key.name(), upper))
                .orElse(StrKeys.isAddress(upper) ? upper : text);
    }

    /** @param after an earlier page's {@code next} */
    public Page page(Sql sql, @Nullable List<String> after, int limit) {
        String sorted = order == null ? "row_key" : layout.sortColumn(order);
        boolean byFilter = !filters.isEmpty() && (sorted.equals("row_key") || isFew(sql));
        Where where = filtered(byFilter);
        List<String> place =
                sorted.equals("row_key") ? List.of(sorted) : List.of(Where.unindexed(sorted, byFilter), "row_key");
        where.and(place.get(0) + " is not null");
        if (after != null) {
            if (after.size() != place.size()) {
                throw new IllegalArgumentException("cursor is of another order");
            }
            where.and(
                    "(" + String.join(", ", place) + ") " + (descending ? "<" : ">") + " (" + Query.marks(place.size())
                            + ")",
                    after.toArray());
        }
        String direction = descending ? " desc" : "";
        List<Row> rows = sql.read(where.query(
                "select " + sorted + " as sorted, row_key, cells from table_rows",
                "order by " + String.join(direction + ", ", place) + direction + " limit ?",
                limit + 1));
        List<JsonNode> page =
                rows.stream().limit(limit).<JsonNode>map(Cells::parse).toList();
        if (rows.size() <= limit) {
            return new Page(page, null);
        }
        Row last = rows.get(limit - 1);
        return new Page(page, List.of(last.text("sorted"), last.text("row_key")).subList(0, place.size()));
    }

    private Where filtered(boolean indexed) {
        Where where = new Where().and("table_id = ?", tableId);
        if (!filters.isEmpty() && filters.size() == layout.keys().size()) {
            return where.and("row_key = ?", Layout.rowKey(filters.values()));
        }
        filters.forEach((key, form) -> where.and(Where.unindexed(layout.sortColumn(key), !indexed) + " = ?", form));
        return where;
    }

    private boolean isFew(Sql sql) {
        return sql.read(filtered(true).query("select 1 from table_rows", "limit 1 offset ?", FEW))
                .isEmpty();
    }
}
