package io.sorobanrelay.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The SQL table that holds one version of a {@link Table}. Column number i of the layout is {@code c<i>}, in its own type. Beside it
 * may stand {@code j<i>}, which says that a text is the JSON of some other value; {@code s<i>}, its {@link Layout#sortForm};
 * {@code t<i>}, the place in the chain of a first or last value; and {@code u<i>}, the token of an amount.
 *
 * <p>A declared table has a row for each {@code row_key}. An event's table has one for each {@code seq}, and its addresses are numbers
 * from {@link AddressTable}.
 *
 * @param name empty until it is made
 */
public record Relation(String name, Layout layout, boolean isDeclared) {
    private static final String PREFIX = "relay_rows_";
    public static final String KEY = "row_key";

    public boolean isMade() {
        return !name.isEmpty();
    }

    /** A restored backup can give an id out again while the table of its first owner is still there, so the name is made unique. */
    public static String newName(long id) {
        return PREFIX + id + "_" + UUID.randomUUID().toString().substring(0, 8);
    }

    public static boolean isName(String name) {
        return name.startsWith(PREFIX) && name.substring(PREFIX.length()).matches("\\d+_\\p{XDigit}{8}");
    }

    static Relation make(Locked sql, long id, Layout layout, boolean isDeclared) {
        Relation made = new Relation(newName(id), layout, isDeclared);
        sql.write(Query.of(made.statement(sql.dialect())));
        return made;
    }

    private String statement(Dialect dialect) {
        Map<String, String> types = dialect.columnTypes();
        List<String> columns = new ArrayList<>(
                isDeclared
                        ? List.of(KEY + " " + types.get("key") + " primary key")
                        : List.of("seq " + types.get("rowid") + " primary key " + types.get("appended")));

        if (layout.deletes()) {
            columns.add("written text not null");
        }
        for (int i = 0; i < layout.columns().size(); i++) {
            Column column = layout.columns().get(i);
            boolean isAddressKey = column.role() == Column.Role.KEY && column.type() == CellType.ADDRESS;
            // On SQLite a column with no type keeps each value as it is given.
            boolean untyped =
                    dialect == Dialect.SQLITE && (column.type() == CellType.WIDE || column.type() == CellType.DECIMAL);
            columns.add("c" + i + " " + (isAddressKey ? types.get("key") : untyped ? "" : sqlType(column)));
            if (column.type() == CellType.TEXT) {
                columns.add("j" + i + " boolean");
            }
            if (Cells.isTimed(column)) {
                columns.add("t" + i + " text");
            }
            if (column.byAsset()) {
                columns.add("u" + i + " text not null");
            }
            String sorted = isDeclared ? sortColumn(dialect, column) : KEY;
            if (sorted.startsWith("s")) {
                columns.add(sorted + " " + types.get("key") + " not null");
            }
        }
        return "create table " + name + " (" + String.join(", ", columns) + ") "
                + (isDeclared ? types.get("clustered") : "");
    }

    /** The statements that index a declared table's columns, or an event's addresses. {@link Indexes} runs them. */
    List<String> indexes(Dialect dialect) {
        List<String> indexes = new ArrayList<>();
        for (int i = 0; i < layout.columns().size(); i++) {
            Column column = layout.columns().get(i);
            String sorted = isDeclared ? sortColumn(dialect, column) : KEY;
            if (!sorted.equals(KEY)) {
                indexes.add("create index %1$s_%2$s on %1$s (%2$s, row_key)".formatted(name, sorted));
            } else if (isNumbered(column)) {
                indexes.add("create index %1$s_c%2$d on %1$s (c%2$d) where c%2$d is not null".formatted(name, i));
            }
        }
        return indexes;
    }

    private String sqlType(Column column) {
        return switch (column.type()) {
            case SMALL -> "bigint";
            case WIDE, DECIMAL -> "numeric";
            case BOOL -> "boolean";
            case ADDRESS -> isDeclared ? "text" : "integer";
            case TEXT, DAY, HOUR, TIME, MONTH, JSON -> "text";
        };
    }

    /** Whether the column holds a number from {@link AddressTable}. */
    public boolean isNumbered(Column column) {
        return !isDeclared && column.type() == CellType.ADDRESS;
    }

    /**
     * The indexed column that orders a declared table by this one. It is the column itself if that is never null, is short enough
     * for an index, and is ordered exactly by the database.
     */
    public String sortColumn(Dialect dialect, Column column) {
        boolean ordersItself = (column.role() == Column.Role.KEY || column.role() == Column.Role.SUM)
                && switch (column.type()) {
                    case ADDRESS, DAY, HOUR, TIME, MONTH, SMALL -> true;
                    case WIDE -> dialect == Dialect.POSTGRESQL;
                    case BOOL, TEXT, DECIMAL, JSON -> false;
                };
        return layout.keys().equals(List.of(column))
                ? KEY
                : (ordersItself ? "c" : "s") + layout.columns().indexOf(column);
    }

    /** @param indexed false for a form of the {@link #sortColumn} that uses no index */
    public String sorted(Dialect dialect, Column column, boolean indexed) {
        String sorted = sortColumn(dialect, column);
        return indexed ? sorted : sorted + (sortsAsNumber(dialect, column) ? " + 0" : " || ''");
    }

    public boolean sortsAsNumber(Dialect dialect, Column column) {
        return column.type().isInteger() && sortColumn(dialect, column).startsWith("c");
    }

    /** What the {@link #sortColumn} holds for a value of this sort form. */
    public Object sortValue(Dialect dialect, Column column, String sortForm) {
        return sortsAsNumber(dialect, column) ? integer(dialect, column.type(), Layout.integerOf(sortForm)) : sortForm;
    }

    /** Adds the layout's own columns to a write. */
    <T> BulkWrite<T> withValues(
            BulkWrite<T> write,
            Dialect dialect,
            BiFunction<T, Integer, @Nullable JsonNode> values,
            Map<String, Integer> addresses) {
        for (int i = 0; i < layout.columns().size(); i++) {
            int index = i;
            Column column = layout.columns().get(i);
            write.column("c" + i, sqlType(column), row -> {
                JsonNode value = values.apply(row, index);
                return value == null
                        ? null
                        : isNumbered(column) ? addresses.get(value.asText()) : stored(dialect, column.type(), value);
            });
            if (column.type() == CellType.TEXT) {
                write.column("j" + i, "boolean", row -> {
                    JsonNode value = values.apply(row, index);
                    return (value == null || value.isTextual()) ? null : Boolean.TRUE;
                });
            }
        }
        return write;
    }

    /** For the rows of a declared table. */
    public BulkWrite<Cells> write(Dialect dialect) {
        BulkWrite<Cells> write = new BulkWrite<Cells>(name).column(KEY, "text", Cells::key);
        if (layout.deletes()) {
            write.column("written", "text", Cells::written);
        }
        for (int i = 0; i < layout.columns().size(); i++) {
            int index = i;
            if (Cells.isTimed(layout.columns().get(i))) {
                write.column("t" + i, "text", cells -> cells.time(index));
            }
            if (layout.columns().get(i).byAsset()) {
                write.column("u" + i, "text", cells -> cells.token(index));
            }
            if (sortColumn(dialect, layout.columns().get(i)).startsWith("s")) {
                write.column("s" + i, "text", cells -> cells.sortForm(index));
            }
        }
        return withValues(write, dialect, Cells::value, Map.of());
    }

    public Query delete(List<String> keys) {
        return Query.each("delete from " + name + " where row_key = ?", keys, key -> Arrays.asList(key));
    }

    /** By key, those of these rows that a declared table has. */
    public Map<String, Cells> find(Sql sql, Collection<String> keys) {
        return sql
                .read(isMade() ? new Where().byKey(sql.dialect(), "select * from " + name, KEY, keys) : Query.NOTHING)
                .stream()
                .collect(Collectors.toMap(row -> row.text(KEY), row -> Cells.stored(layout, row)));
    }

    /** The rows of a declared table, in the order of their keys. Each page is read when it is wanted. */
    public Iterable<List<Cells>> pages(Sql sql, int size) {
        return Lists.<Cells>pages(last -> after(sql, last == null ? null : last.key(), size));
    }

    private List<Cells> after(Sql sql, @Nullable String key, int limit) {
        return sql
                .read(
                        isMade()
                                ? new Where()
                                        .ifGiven("row_key > ?", key)
                                        .query("select * from " + name, "order by row_key limit ?", limit)
                                : Query.NOTHING)
                .stream()
                .map(row -> Cells.stored(layout, row))
                .toList();
    }

    private static Object stored(Dialect dialect, CellType type, JsonNode value) {
        return switch (type) {
            case SMALL, WIDE -> integer(dialect, type, value.bigIntegerValue());
            case BOOL -> value.asBoolean();
            case DECIMAL -> dialect == Dialect.POSTGRESQL ? new BigDecimal(value.asText()) : value.asText();
            case ADDRESS, TEXT, DAY, HOUR, TIME, MONTH, JSON -> value.isTextual() ? value.asText() : value.toString();
        };
    }

    /** SQLite has no integer past 64 bits, so it gets the digits of one. */
    private static Object integer(Dialect dialect, CellType type, BigInteger number) {
        if (dialect == Dialect.POSTGRESQL && (type == CellType.WIDE || number.bitLength() >= Long.SIZE)) {
            return new BigDecimal(number);
        }
        return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number.toString();
    }

    /** The reverse, from a row of a declared table. */
    static @Nullable JsonNode value(Row row, int index, CellType type) {
        String column = "c" + index;
        if (row.columns().get(column) == null) {
            return null;
        }
        if (row.columns().get(column) instanceof BigDecimal number && type == CellType.DECIMAL) {
            return TextNode.valueOf(number.toPlainString());
        }
        if (type == CellType.JSON || row.columns().get("j" + index) != null) {
            return Json.parseOrMissing(row.text(column).getBytes(UTF_8));
        }
        return type.isInteger()
                ? BigIntegerNode.valueOf(row.wide(column))
                : type == CellType.BOOL ? BooleanNode.valueOf(row.flag(column)) : TextNode.valueOf(row.text(column));
    }
}
