package io.sorobanrelay.table.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.SortedRuns;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows that a query gave. A large result is kept in temporary files. */
public final class QueryResult implements AutoCloseable {
    private static final int MAX_ROWS = 100_000;
    private static final int MAX_TEXT_CHARS = 4000;
    private static final int MAX_WHOLE_DIGITS = 100;
    private static final int DECIMALS = 40;

    private final List<String> keys;
    private final Layout before;
    private final SortedRuns lines = new SortedRuns(Comparator.naturalOrder());
    private final Set<UUID> seen = new HashSet<>();

    /** The keys first. */
    private final Map<String, Source> columns = new LinkedHashMap<>();

    private int size;

    /** A column of the result. SQLite has no types but those of the values. */
    private static final class Source {
        final int place;
        final CellType declared;

        @Nullable
        CellType found;

        Source(int place, CellType declared) {
            this.place = place;
            this.declared = declared;
        }
    }

    QueryResult(Layout keyed, Layout before) {
        this.keys = keyed.keys().stream().map(Column::name).toList();
        this.before = before;
    }

    void begin(ResultSetMetaData described) throws SQLException, QueryFailure {
        if (described.getColumnCount() > Layout.MAX_COLUMNS) {
            throw new QueryFailure("has a query with more than " + Layout.MAX_COLUMNS + " columns");
        }
        Map<String, Source> all = new LinkedHashMap<>();
        for (int i = 1; i <= described.getColumnCount(); i++) {
            String name = described.getColumnLabel(i).toLowerCase(Locale.ROOT);
            if (!name.matches(Column.NAME) || all.put(name, new Source(i, type(described.getColumnType(i)))) != null) {
                throw new QueryFailure("needs a name of its own for column " + i
                        + " of its query, of letters, digits and _; give it one with `as`");
            }
        }
        for (String key : keys) {
            if (!all.containsKey(key)) {
                throw new QueryFailure(
                        "has the key " + key + ", but its query gives only " + String.join(", ", all.keySet()));
            }
            columns.put(key, requireNonNull(all.get(key)));
        }
        columns.putAll(all);
    }

    private static CellType type(int declared) {
        return switch (declared) {
            case Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> CellType.DECIMAL;
            case Types.BIT, Types.BOOLEAN -> CellType.BOOL;
            default -> CellType.TEXT;
        };
    }

    void add(ResultSet row) throws SQLException, QueryFailure {
        if (++size > MAX_ROWS) {
            throw new QueryFailure("has a query that gives more than " + MAX_ROWS + " rows");
        }
        ArrayNode line = Json.array();
        for (Map.Entry<String, Source> column : columns.entrySet()) {
            Source source = column.getValue();
            Object value = row.getObject(source.place);
            String text = value == null ? null : text(column.getKey(), value);
            if (text != null) {
                CellType type = value instanceof Number
                        ? CellType.DECIMAL
                        : value instanceof Boolean ? CellType.BOOL : CellType.TEXT;
                source.found = source.found == null || source.found == type ? type : CellType.TEXT;
            } else if (line.size() < keys.size()) {
                throw new QueryFailure("has a row with no value for its key " + column.getKey());
            }
            line.add(text);
        }
        String key =
                line.valueStream().limit(keys.size()).map(JsonNode::toString).collect(Collectors.joining(", "));
        if (!seen.add(digest(key))) {
            throw new QueryFailure(
                    keys.isEmpty()
                            ? "has no key, but its query gives several rows"
                            : "has a query that gives the key " + Text.brief(key, 200) + " twice");
        }
        lines.add(line.toString());
    }

    /** Stands for a key in a set of very many. */
    static UUID digest(String key) {
        return UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
    }

    /** Null for a number that is not finite. */
    private static @Nullable String text(String column, Object value) throws QueryFailure {
        if (value instanceof Number number) {
            if (!(number instanceof BigDecimal) && !Double.isFinite(number.doubleValue())) {
                return null;
            }
            BigDecimal exact = number instanceof BigDecimal given ? given : new BigDecimal(number.toString());
            if (exact.precision() - exact.scale() > MAX_WHOLE_DIGITS) {
                throw new QueryFailure("has a number of more than " + MAX_WHOLE_DIGITS + " digits in " + column);
            }
            return exact.setScale(Math.min(exact.scale(), DECIMALS), RoundingMode.HALF_EVEN)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        String text = value instanceof Timestamp time
                ? time.toInstant().toString()
                : value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        if (text.length() > MAX_TEXT_CHARS) {
            throw new QueryFailure("has a value of more than " + MAX_TEXT_CHARS + " characters in " + column);
        }
        return text;
    }

    public int size() {
        return size;
    }

    public Layout layout() {
        Map<String, CellType> known = before.columns().stream().collect(Collectors.toMap(Column::name, Column::type));
        List<Column> all = new ArrayList<>();
        columns.forEach((name, source) -> all.add(Column.plain(
                name,
                keys.contains(name) ? Column.Role.KEY : Column.Role.VALUE,
                requireNonNullElse(source.found, known.getOrDefault(name, source.declared)))));
        return new Layout(all, false);
    }

    /** The rows, which can be gone through once. */
    public Iterable<List<Cells>> pages(int size) {
        return Lists.<Cells>pages(any -> take(size));
    }

    private List<Cells> take(int most) {
        seen.clear();
        Layout layout = layout();
        List<Cells> rows = new ArrayList<>();
        for (String line : lines.take(most)) {
            JsonNode values = Json.parseOrMissing(line.getBytes(UTF_8));
            ObjectNode cells = Json.object();
            for (int i = 0; i < values.size(); i++) {
                Column column = layout.columns().get(i);
                if (!values.get(i).isNull()) {
                    cells.set(
                            column.name(),
                            column.type() == CellType.BOOL
                                    ? BooleanNode.valueOf(values.get(i).asBoolean())
                                    : values.get(i));
                }
            }
            rows.add(Cells.of(layout, cells));
        }
        return rows;
    }

    @Override
    public void close() {
        lines.close();
    }
}
