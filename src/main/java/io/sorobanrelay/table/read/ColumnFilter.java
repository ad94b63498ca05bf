package io.sorobanrelay.table.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.filter.Filter;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Period;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.TableReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Selects rows by one column.
 *
 * @param forms each a {@link Layout#sortForm}. Only {@code EQUALS} has several, of which any will do
 */
public record ColumnFilter(Column column, Filter.Operator operator, List<String> forms) {
    /**
     * A parameter with a dot can only be meant as a filter, so it must be one.
     *
     * @throws IllegalArgumentException naming the parameter
     */
    public static List<ColumnFilter> parse(Layout layout, Parameters given) {
        Map<String, Column> columns =
                layout.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
        List<ColumnFilter> filters = new ArrayList<>();
        for (Filter filter : Filter.among(given, one -> isMeantAsOne(layout, one.parameter()))) {
            Column column = columns.get(filter.subject());
            if (column == null) {
                throw filter.refusal("is not a filter of this table. Its columns are "
                        + layout.columns().stream().map(Column::name).collect(Collectors.joining(", "))
                        + ", and a dot can be followed by " + Filter.Operator.WORDS);
            }
            CellType type = column.type();
            if (filter.test() != Filter.Operator.EQUALS && !hasRanges(column)) {
                throw filter.refusal("needs a column of numbers or times");
            }
            List<String> forms = filter.values(given, type == CellType.TEXT || type == CellType.JSON).stream()
                    .map(text -> Layout.sortForm(column, TextNode.valueOf(value(filter, column, text))))
                    .distinct()
                    .toList();
            if (!forms.isEmpty()) {
                filters.add(new ColumnFilter(column, filter.test(), forms));
            }
        }
        return filters;
    }

    /** Any other parameter is not the filters' to read. */
    public static boolean isMeantAsOne(Layout layout, String parameter) {
        return parameter.contains(".")
                || (!TableReader.RESERVED.contains(parameter)
                        && layout.columns().stream()
                                .anyMatch(column -> column.name().equals(parameter)));
    }

    public static boolean hasRanges(Column column) {
        return column.type().isInteger() || column.type() == CellType.DECIMAL || Period.isTime(column.type());
    }

    /** As a row spells it. */
    private static String value(Filter filter, Column column, String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        return switch (column.type()) {
            // No row has more, and SQLite would compare it as text.
            case SMALL ->
                filter.integer(text)
                        .max(BigInteger.valueOf(Long.MIN_VALUE))
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .toString();
            case WIDE -> filter.integer(text).toString();
            case DECIMAL -> {
                if (!text.matches("-?\\d{1,100}(\\.\\d{1,100})?")) {
                    throw filter.refusal("must be a plain number such as 2.5");
                }
                yield new BigDecimal(text).stripTrailingZeros().toPlainString();
            }
            case BOOL -> filter.bool(text);
            case ADDRESS -> {
                if (!StrKeys.isAddress(upper)) {
                    throw filter.refusal("must be an address with a right checksum");
                }
                yield upper;
            }
            case DAY, HOUR, TIME, MONTH -> Period.checked(column, upper);
            case TEXT, JSON -> StrKeys.isAddress(upper) ? upper : text;
        };
    }

    boolean isOneValue() {
        return operator == Filter.Operator.EQUALS && forms.size() == 1;
    }

    /** @param cells as {@link Cells#json} gives them. An empty cell meets no filter */
    boolean accepts(JsonNode cells) {
        String own = Layout.sortForm(column, cells.path(column.name()));
        return !own.isEmpty() && forms.stream().anyMatch(form -> operator.holds(own.compareTo(form)));
    }

    /** The same in SQL. */
    void addTo(Where where, Relation relation, Dialect dialect, boolean indexed) {
        String sorted = relation.sorted(dialect, column, indexed);
        List<Object> values = forms.stream()
                .map(form -> relation.sortValue(dialect, column, form))
                .toList();
        if (operator == Filter.Operator.EQUALS) {
            where.in(sorted, values);
            return;
        }
        where.and(sorted + " " + operator.sql() + " ?", values.get(0));
        if (operator.holds(-1) && !relation.sortsAsNumber(dialect, column)) {
            where.and(sorted + " > ''");
        }
    }
}
