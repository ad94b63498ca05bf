package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row, or what some events make of one. Two with one key {@link #plus add up} the same in any order. */
public final class Cells {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final List<Column> columns;

    /** By column. An integer is a number here, and becomes text only in {@link #json}. */
    private final @Nullable JsonNode[] values;

    /** For a first or last value, its event's place in the chain. */
    private final @Nullable String[] times;

    /** For an amount whose token depends on the event, that token's id. */
    private final String[] tokens;

    private String key = "";

    /** In a table that deletes, the places of the last event that wrote the row and of the last that removed it. */
    private String written = "";

    private String removed = "";

    /** Whether some event was taken out of it. */
    private boolean retracted;

    private Cells(Layout layout) {
        columns = layout.columns();
        values = new JsonNode[columns.size()];
        times = new String[columns.size()];
        tokens = new String[columns.size()];
        Arrays.fill(tokens, "");
    }

    /** @param json as {@link #json} gives it, or as schema 7 stored it, where an amount's token is the row's asset */
    public static Cells of(Layout layout, JsonNode json) {
        Cells cells = new Cells(layout);
        String asset = layout.keys().stream()
                .filter(key -> key.meaning() == Column.Meaning.ASSET)
                .map(Column::name)
                .findFirst()
                .orElse("asset");
        for (int i = 0; i < cells.values.length; i++) {
            Column column = cells.columns.get(i);
            JsonNode value = json.get(column.name());
            cells.values[i] = value != null && column.type() == CellType.WIDE
                    ? NODES.numberNode(new BigInteger(value.asText()))
                    : value;
            cells.times[i] = isTimed(column) ? json.path(timeKey(column)).textValue() : null;
            cells.tokens[i] = column.byAsset()
                    ? json.path(Layout.HIDDEN + column.name())
                            .asText(json.path(asset).asText())
                    : "";
        }
        cells.key = Layout.rowKey(IntStream.range(0, layout.keys().size())
                .mapToObj(cells::sortForm)
                .toList());
        return cells;
    }

    public static Cells stored(Layout layout, Row row) {
        Cells cells = new Cells(layout);
        for (int i = 0; i < cells.values.length; i++) {
            Column column = cells.columns.get(i);
            cells.values[i] = Relation.value(row, i, column.type());
            cells.times[i] = isTimed(column) ? row.textOrNull("t" + i) : null;
            cells.tokens[i] = column.byAsset() ? row.text("u" + i) : "";
        }
        cells.key = row.text(Relation.KEY);
        cells.written = layout.deletes() ? row.text("written") : "";
        return cells;
    }

    /**
     * Empty for an event that lacks a part of the key.
     *
     * @param place the rule's among the table's, which orders what one event does
     */
    static Optional<Cells> of(Layout layout, TableRule rule, int place, DecodedEvent event) {
        Cells cells = new Cells(layout);
        EventValues tested = EventValues.of(event);
        List<String> key = new ArrayList<>(2);
        for (int i = 0; i < cells.values.length; i++) {
            Column column = cells.columns.get(i);
            BigInteger sum = BigInteger.ZERO;
            for (TableRule.Use use : rule.uses()) {
                JsonNode value =
                        use.column().equals(column.name()) ? use.source().value(column, event.raw(), tested) : null;
                if (value == null) {
                    continue;
                }
                if (column.role() == Column.Role.SUM) {
                    sum = use.subtracts() ? sum.subtract(value.bigIntegerValue()) : sum.add(value.bigIntegerValue());
                }
                cells.values[i] = value;
                cells.times[i] = isTimed(column) ? time(event, place) : null;
                cells.tokens[i] = column.byAsset()
                        ? requireNonNull(requireNonNull(use.source().path()).tokenIn(tested))
                                .id()
                        : "";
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
        if (rule.deletes()) {
            cells.removed = time(event, place);
        } else if (layout.deletes()) {
            cells.written = time(event, place);
        }
        return Optional.of(cells);
    }

    /** Text in the order of the events, then of the rules, and then of the items. */
    private static String time(DecodedEvent event, int place) {
        return (10_000_000_000L + event.raw().ledger()) + event.raw().key() + " " + (100_000 + place)
                + (event.item() < 0 ? "" : " " + (1_000_000 + event.item()));
    }

    static boolean isTimed(Column column) {
        return column.role() == Column.Role.FIRST || column.role() == Column.Role.LAST;
    }

    private static String timeKey(Column column) {
        return Layout.HIDDEN + Layout.HIDDEN + column.name();
    }

    public String key() {
        return key;
    }

    public String sortForm(int column) {
        return Layout.sortForm(columns.get(column), requireNonNullElse(shown(column), NODES.nullNode()));
    }

    /** Changes this one. */
    Cells plus(Cells other) {
        for (int i = 0; i < values.length; i++) {
            JsonNode own = values[i];
            JsonNode theirs = other.values[i];
            if (theirs == null) {
                continue;
            }
            if (own != null && columns.get(i).role() == Column.Role.SUM) {
                values[i] = NODES.numberNode(own.bigIntegerValue().add(theirs.bigIntegerValue()));
            } else if (own == null || isBeaten(i, own, theirs, other)) {
                values[i] = theirs;
                times[i] = other.times[i];
                tokens[i] = other.tokens[i];
            }
            // An event that is added again, once its token is known.
            if (tokens[i].isEmpty() && Objects.equals(times[i], other.times[i])) {
                tokens[i] = other.tokens[i];
            }
        }
        written = later(written, other.written);
        retracted |= other.retracted;
        return removedAt(other.removed);
    }

    private boolean isBeaten(int column, JsonNode own, JsonNode theirs, Cells other) {
        return switch (columns.get(column).role()) {
            case MIN -> compare(theirs, own) < 0;
            case MAX -> compare(theirs, own) > 0;
            case FIRST -> requireNonNull(other.times[column]).compareTo(requireNonNull(times[column])) < 0;
            case LAST -> requireNonNull(other.times[column]).compareTo(requireNonNull(times[column])) > 0;
            case KEY, SUM, FIELD, VALUE -> false;
        };
    }

    /** Two integers, or two times. */
    private static int compare(JsonNode one, JsonNode other) {
        return one.isTextual()
                ? one.asText().compareTo(other.asText())
                : one.bigIntegerValue().compareTo(other.bigIntegerValue());
    }

    private static String later(String time, String other) {
        return other.compareTo(time) > 0 ? other : time;
    }

    /** Forgets what was written before this place in the chain. */
    Cells removedAt(String time) {
        removed = later(removed, time);
        for (int i = 0; i < values.length && !removed.isEmpty(); i++) {
            if (times[i] != null && requireNonNull(times[i]).compareTo(removed) < 0) {
                values[i] = null;
                times[i] = null;
                tokens[i] = "";
            }
        }
        return this;
    }

    /** Makes it what takes its events out of a row's sums again. A least, greatest, first or last value cannot be taken out. */
    Cells negate() {
        for (int i = 0; i < values.length; i++) {
            if (columns.get(i).role() == Column.Role.SUM) {
                values[i] = NODES.numberNode(
                        requireNonNull(values[i]).bigIntegerValue().negate());
            } else if (columns.get(i).role() != Column.Role.KEY) {
                values[i] = null;
                times[i] = null;
            }
        }
        written = "";
        removed = "";
        return this;
    }

    /** The same, for an event that does not belong in this row after all. The row goes if nothing else is left of it. */
    Cells retract() {
        retracted = true;
        return negate();
    }

    /** Whether it has been deleted, or nothing is left of it since an event was taken out. */
    boolean isGone() {
        return removed.compareTo(written) > 0
                || (retracted
                        && IntStream.range(0, values.length)
                                .allMatch(i -> columns.get(i).role() == Column.Role.KEY
                                        || values[i] == null
                                        || (columns.get(i).role() == Column.Role.SUM
                                                && requireNonNull(values[i])
                                                                .bigIntegerValue()
                                                                .signum()
                                                        == 0)));
    }

    @Nullable
    JsonNode value(int column) {
        return values[column];
    }

    @Nullable
    String time(int column) {
        return times[column];
    }

    String token(int column) {
        return tokens[column];
    }

    String written() {
        return written;
    }

    String removed() {
        return removed;
    }

    /** Each value under its column's name, with the relay's own beside them. */
    public ObjectNode json() {
        ObjectNode json = Json.object();
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                json.set(columns.get(i).name(), shown(i));
            }
            if (times[i] != null) {
                json.put(timeKey(columns.get(i)), times[i]);
            }
            if (columns.get(i).byAsset()) {
                json.put(Layout.HIDDEN + columns.get(i).name(), tokens[i]);
            }
        }
        return json;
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
