package io.sorobanrelay.table.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's rows, in one order. Once the table has its {@link Indexes}, each page looks at a bounded number of rows, whatever
 * is asked. So a page can be short, or even empty, and still not be the last.
 *
 * @param order null for that of the keys
 */
public record TableQuery(
        Relation relation,
        List<ColumnFilter> filters,
        @Nullable Column order,
        boolean descending) {
    /** Up to this many rows of a filter are sorted. With more, the order's own index finds a page sooner. */
    private static final int FEW = 5000;

    /** How many rows of that index one page looks at. */
    private static final int STRIDE = 20_000;

    /** @param next where the following page begins; null after the last */
    public record Page(List<JsonNode> rows, @Nullable List<String> next) {}

    /** @throws IllegalArgumentException naming the parameter */
    public static TableQuery parse(Relation relation, Parameters given) {
        Layout layout = relation.layout();
        List<String> orders = given.all("order").stream()
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        if (orders.size() > 1) {
            throw new IllegalArgumentException("order takes one value");
        }
        String asked = String.join("", orders);
        Column order = asked.isEmpty()
                ? null
                : layout.columns().stream()
                        .filter(column -> column.name().equals(asked.replaceFirst("^[-+]", "")))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(layout.columns().stream()
                                .map(Column::name)
                                .collect(Collectors.joining(
                                        ", ", "order must be one of ", ", with - before it for the greatest first"))));
        return new TableQuery(relation, ColumnFilter.parse(layout, given), order, asked.startsWith("-"));
    }

    public Layout layout() {
        return relation.layout();
    }

    /** @param cells as {@link Cells#json} gives them */
    public boolean accepts(JsonNode cells) {
        return filters.stream().allMatch(filter -> filter.accepts(cells));
    }

    /** @param after an earlier page's {@code next} */
    public Page page(Sql sql, @Nullable List<String> after, int limit) {
        return relation.isMade() ? new Reading(this, sql, after).page(limit) : new Page(List.of(), null);
    }

    private static final class Reading {
        private final TableQuery query;
        private final Relation relation;
        private final Sql sql;
        private final Dialect dialect;
        private final @Nullable List<String> after;

        /** Null if the rows' key gives the order. */
        private final @Nullable Column sorted;

        Reading(TableQuery query, Sql sql, @Nullable List<String> after) {
            this.query = query;
            this.relation = query.relation;
            this.sql = sql;
            this.dialect = sql.dialect();
            this.after = after;
            this.sorted = query.order == null || isWholeKey(query.order) ? null : query.order;
        }

        private boolean isWholeKey(Column column) {
            return relation.sortColumn(dialect, column).equals(Relation.KEY);
        }

        Page page(int limit) {
            List<String> key = relation.layout().keys().stream()
                    .flatMap(column -> query.filters.stream()
                            .filter(filter -> filter.column().equals(column) && filter.isOneValue())
                            .limit(1))
                    .map(filter -> filter.forms().get(0))
                    .toList();
            if (key.size() == relation.layout().keys().size() && !key.isEmpty()) {
                return page(
                        rows(
                                selected(List.of(), false).and("row_key = ?", Layout.rowKey(key)),
                                false,
                                limit + 1,
                                false),
                        limit,
                        null);
            }
            List<ColumnFilter> inOrder = inOrder();
            if (inOrder.size() == query.filters.size()) {
                return page(rows(selected(inOrder, true), true, limit + 1, !inOrder.isEmpty()), limit, null);
            }
            for (List<ColumnFilter> ofOneColumn : query.filters.stream()
                    .collect(Collectors.groupingBy(ColumnFilter::column, LinkedHashMap::new, Collectors.toList()))
                    .values()) {
                if (!sql.exists(only(ofOneColumn)
                        .query("select 1 from " + relation.name(), "limit 1 offset ?", FEW)
                        .plannedForItsValues())) {
                    return page(rows(selected(ofOneColumn, false), false, limit + 1, true), limit, null);
                }
            }
            List<String> end = strideEnd(inOrder);
            Where stride = selected(inOrder, true);
            return page(
                    rows(
                            end == null ? stride : compare(stride, query.descending ? ">=" : "<=", end, true),
                            true,
                            limit + 1,
                            true),
                    limit,
                    end);
        }

        /** The filters that one index can apply while it gives the rows in their order. Each index ends with the rows' key. */
        private List<ColumnFilter> inOrder() {
            Stream<ColumnFilter> own = query.filters.stream()
                    .filter(filter -> sorted == null
                            ? isWholeKey(filter.column())
                            : filter.column().equals(sorted));
            Stream<ColumnFilter> other = query.filters.stream()
                    .filter(filter -> sorted == null && !isWholeKey(filter.column()) && filter.isOneValue())
                    .limit(1);
            return Stream.concat(own, other).toList();
        }

        /** The place of the last row that this page looks at; null if there are fewer. */
        private @Nullable List<String> strideEnd(List<ColumnFilter> inOrder) {
            return sql
                    .read(onward(only(inOrder), true)
                            .query(
                                    "select * from " + relation.name() + " where row_key = (select row_key from "
                                            + relation.name(),
                                    orderBy(true) + " limit 1 offset " + (STRIDE - 1) + ")")
                            .plannedForItsValues())
                    .stream()
                    .map(row -> placeOf(Cells.stored(relation.layout(), row)))
                    .findFirst()
                    .orElse(null);
        }

        private Where only(List<ColumnFilter> indexed) {
            Where where = new Where();
            indexed.forEach(filter -> filter.addTo(where, relation, dialect, true));
            return where;
        }

        /** @param indexed the filters whose index is to be used. The others are written so that theirs cannot be */
        private Where selected(List<ColumnFilter> indexed, boolean walksOrder) {
            Where where = new Where();
            query.filters.forEach(filter -> filter.addTo(where, relation, dialect, indexed.contains(filter)));
            return onward(where, walksOrder);
        }

        private Where onward(Where where, boolean walksOrder) {
            return after == null ? where : compare(where, query.descending ? "<" : ">", after, walksOrder);
        }

        private Where compare(Where where, String operator, List<String> place, boolean walksOrder) {
            List<String> columns = placeColumns(walksOrder);
            if (place.size() != columns.size()) {
                throw new IllegalArgumentException("cursor is of another order");
            }
            List<Object> values = new ArrayList<>(place);
            if (sorted != null) {
                values.set(0, relation.sortValue(dialect, sorted, place.get(0)));
            }
            return where.and(
                    "(" + String.join(", ", columns) + ") " + operator + " (" + Query.marks(columns.size()) + ")",
                    values.toArray());
        }

        private List<String> placeColumns(boolean walksOrder) {
            return sorted == null
                    ? List.of(walksOrder ? Relation.KEY : Relation.KEY + " || ''")
                    : List.of(relation.sorted(dialect, sorted, walksOrder), Relation.KEY);
        }

        private String orderBy(boolean walksOrder) {
            return placeColumns(walksOrder).stream()
                    .map(column -> column + (query.descending ? " desc" : ""))
                    .collect(Collectors.joining(", ", "order by ", ""));
        }

        /** @param varies whether the best plan depends on the values. One of them may have most of the rows, and another none */
        private List<Cells> rows(Where where, boolean walksOrder, int limit, boolean varies) {
            Query select = where.query("select * from " + relation.name(), orderBy(walksOrder) + " limit " + limit);
            return sql.read(varies ? select.plannedForItsValues() : select).stream()
                    .map(row -> Cells.stored(relation.layout(), row))
                    .toList();
        }

        /** @param rows with one more than the limit, if there is one */
        private Page page(List<Cells> rows, int limit, @Nullable List<String> end) {
            return new Page(
                    rows.stream().limit(limit).<JsonNode>map(Cells::json).toList(),
                    rows.size() > limit ? placeOf(rows.get(limit - 1)) : end);
        }

        private List<String> placeOf(Cells row) {
            return sorted == null
                    ? List.of(row.key())
                    : List.of(row.sortForm(relation.layout().columns().indexOf(sorted)), row.key());
        }
    }
}
