package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row, or what some events make of one. Two with one key {@link #plus add up} the same in any order. */
public final class Cells {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int NO_DECIMALS = -1;

    private final List<Column> columns;

    /** By column. An integer is a number here, and becomes text only in {@link #json}. */
    private final @Nullable JsonNode[] values;

    /** For a first or last value, its event's place in the chain. */
    private final @Nullable String[] times;

    private String key = "";
    private int decimals = NO_DECIMALS;

    /** Whether some event was taken out of it. */
    private boolean retracted;

    private Cells(Layout layout) {
        columns = layout.columns();
        values = new JsonNode[columns.size()];
        times = new String[columns.size()];
    }

    /** @param json as {@link #json} gives it */
    public static Cells of(Layout layout, JsonNode json) {
        Cells cells = new Cells(layout);
        for (int i = 0; i < cells.values.length; i++) {
            Column column = cells.columns.get(i);
            JsonNode value = json.get(column.name());
            cells.values[i] = value != null && column.type() == CellType.WIDE
                    ? NODES.numberNode(new BigInteger(value.asText()))
                    : value;
            cells.times[i] = isTimed(column) ? json.path(timeKey(column)).textValue() : null;
        }
        cells.key = Layout.rowKey(IntStream.range(0, layout.keys().size())
                .mapToObj(cells::sortForm)
                .toList());
        cells.decimals = json.path(Layout.DECIMALS).asInt(NO_DECIMALS);
        return cells;
    }

    static Cells stored(Layout layout, Row row) {
        Cells cells = new Cells(layout);
        for (int i = 0; i < cells.values.length; i++) {
            cells.values[i] = Relation.value(row, i, cells.columns.get(i).type());
            cells.times[i] = row.textOrNull("t" + i);
        }
        cells.key = row.text("row_key");
        cells.decimals = (int) row.number("decimals");
        return cells;
    }

    /**
     * Empty for an event that lacks a part of the key.
     *
     * @param place the rule's among the table's, which orders what one event does
     */
    static Optional<Cells> of(Layout layout, TableRule rule, int place, RawEvent raw, EventValues event) {
        Cells cells = new Cells(layout);
        List<String> key = new ArrayList<>(2);
        for (int i = 0; i < cells.values.length; i++) {
            Column column = cells.columns.get(i);
            BigInteger sum = BigInteger.ZERO;
            for (TableRule.Use use : rule.uses()) {
                JsonNode value =
                        use.column().equals(column.name()) ? use.source().value(column, raw, event) : null;
                if (value == null) {
                    continue;
                }
                if (column.role() == Column.Role.SUM) {
                    sum = use.subtracts() ? sum.subtract(value.bigIntegerValue()) : sum.add(value.bigIntegerValue());
                }
                cells.values[i] = value;
                if (isTimed(column)) {
                    cells.times[i] = (10_000_000_000L + raw.ledger()) + raw.key() + " " + (100_000 + place);
                }
                if (column.byAsset()) {
                    cells.decimals =
                            requireNonNull(use.source().path()).typeIn(event).decimals();
                }
            }
            if (column.role() == Column.Role.SUM) {
                cells.values[i] = NODES.numberNode(sum);
            } else if (column.role() == Column.Role.KEY) {
                if (cells.values[i] == null) {
                    return Optional.empty();
                }
                key.add(cells.sortForm(i));
            }
        }
        cells.key = Layout.rowKey(key);
        return Optional.of(cells);
    }

    static boolean isTimed(Column column) {
        return column.role() == Column.Role.FIRST || column.role() == Column.Role.LAST;
    }

    private static String timeKey(Column column) {
        return Layout.HIDDEN + Layout.HIDDEN + column.name();
    }

    String key() {
        return key;
    }

    String sortForm(int column) {
        return Layout.sortForm(columns.get(column), requireNonNullElse(shown(column), NODES.nullNode()));
    }

    /** Changes this one. */
    Cells plus(Cells other) {
        for (int i = 0; i < values.length; i++) {
            JsonNode own = values[i];
            JsonNode theirs = other.values[i];
            if (theirs != null && own != null && columns.get(i).role() == Column.Role.SUM) {
                values[i] = NODES.numberNode(own.bigIntegerValue().add(theirs.bigIntegerValue()));
            } else if (theirs != null
                    && (own == null
                            || switch (columns.get(i).role()) {
                                case MIN -> theirs.bigIntegerValue().compareTo(own.bigIntegerValue()) < 0;
                                case MAX -> theirs.bigIntegerValue().compareTo(own.bigIntegerValue()) > 0;
                                case FIRST -> requireNonNull(other.times[i]).compareTo(requireNonNull(times[i])) < 0;
                                case LAST -> requireNonNull(other.times[i]).compareTo(requireNonNull(times[i])) > 0;
                                case KEY, SUM, FIELD -> false;
                            })) {
                values[i] = theirs;
                times[i] = other.times[i];
            }
        }
        decimals = decimals == NO_DECIMALS ? other.decimals : decimals;
        retracted |= other.retracted;
        return this;
    }

    /** Makes it what takes its events out of a row's sums again. A least, greatest, first or last value cannot be taken out. */
    Cells retract() {
        for (int i = 0; i < values.length; i++) {
            if (columns.get(i).role() == Column.Role.SUM) {
                values[i] = NODES.numberNode(
                        requireNonNull(values[i]).bigIntegerValue().negate());
            } else if (columns.get(i).role() != Column.Role.KEY) {
                values[i] = null;
                times[i] = null;
            }
        }
        retracted = true;
        return this;
    }

    /** Whether nothing is left of it since an event was taken out. */
    boolean isEmptied() {
        return retracted
                && IntStream.range(0, values.length)
                        .allMatch(i -> columns.get(i).role() == Column.Role.KEY
                                || values[i] == null
                                || (columns.get(i).role() == Column.Role.SUM
                                        && requireNonNull(values[i])
                                                        .bigIntegerValue()
                                                        .signum()
                                                == 0));
    }

    @Nullable
    JsonNode value(int column) {
        return values[column];
    }

    @Nullable
    String time(int column) {
        return times[column];
    }

    int decimals() {
        return decimals;
    }

    /** Each value under its column's name, with the relay's own beside them. */
    ObjectNode json() {
        ObjectNode json = Json.object();
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                json.set(columns.get(i).name(), shown(i));
            }
            if (times[i] != null) {
                json.put(timeKey(columns.get(i)), times[i]);
            }
        }
        return decimals == NO_DECIMALS ? json : json.put(Layout.DECIMALS, decimals);
    }

    private @Nullable JsonNode shown(int column) {
        JsonNode value = values[column];
        if (value == null || !value.isBigInteger()) {
            return value;
        }
        return columns.get(column).type() == CellType.WIDE
                ? NODES.textNode(Text.digits(value.bigIntegerValue()))
                : NODES.numberNode(value.bigIntegerValue().longValueExact());
    }
}
