package io.sorobanrelay.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A table's columns, its keys first, and the text forms by which its rows are found and ordered.
 *
 * @param deletes whether a rule removes rows
 */
public record Layout(List<Column> columns, boolean deletes) {
    public static final int MAX_COLUMNS = 16;

    /** Begins a cell's name that is the relay's own. */
    static final String HIDDEN = "@";

    private static final String BETWEEN = "\u0001";

    /** An index entry on PostgreSQL holds about 2,700 bytes, and has a sort form and a row's key. */
    private static final int SORTED_CHARS = 100;

    private static final int KEY_BYTES = 2000;

    static Layout parse(String json) {
        return Json.MAPPER.convertValue(Json.parseOrMissing(json.getBytes(UTF_8)), Layout.class);
    }

    String json() {
        return new String(Json.bytes(this), UTF_8);
    }

    public List<Column> keys() {
        return columns.stream()
                .filter(column -> column.role() == Column.Role.KEY)
                .toList();
    }

    public String describe() {
        return columns.stream()
                .map(column -> column.name() + " (" + column.role().name().toLowerCase(Locale.ROOT) + ")")
                .collect(Collectors.joining(", "));
    }

    public static String rowKey(Collection<String> sortForms) {
        String key = String.join(BETWEEN, sortForms);
        return key.length() <= KEY_BYTES / 4 || key.getBytes(UTF_8).length <= KEY_BYTES
                ? key
                : Text.clip(key, KEY_BYTES / 4) + DigestUtils.sha256Hex(key);
    }

    /** Text whose byte order is the value's own order, and which no other value of the column has. */
    public static String sortForm(Column column, JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "";
        }
        String text = value.isValueNode() ? value.asText() : value.toString();
        if (column.type() == CellType.DECIMAL) {
            // With its last mark, -1.5 comes after -1.55.
            return Text.sortable(text) + (text.startsWith("-") ? "~" : "");
        }
        if (!column.type().isInteger()) {
            return text.length() <= SORTED_CHARS && !text.contains(BETWEEN)
                    ? text
                    : Text.clip(text.replace(BETWEEN, ""), SORTED_CHARS) + DigestUtils.sha256Hex(text);
        }
        return Text.sortable(text);
    }

    /** The reverse, for an integer. */
    static BigInteger integerOf(String sortForm) {
        if (!sortForm.matches("\\d{5,200}")) {
            throw new IllegalArgumentException("cursor is of another order");
        }
        BigInteger digits = new BigInteger(sortForm.substring(4));
        return sortForm.startsWith("1")
                ? digits
                : digits.add(BigInteger.ONE).subtract(BigInteger.TEN.pow(sortForm.length() - 4));
    }

    /** A row as the API gives it. */
    public ObjectNode shown(JsonNode cells) {
        ObjectNode row = Json.object();
        columns.forEach(column -> row.set(column.name(), cells.get(column.name())));
        return row;
    }

    /** The token that a row's amount is in, for a column that is {@link Column#byAsset}. */
    public static Token token(Schema schema, Column column, JsonNode cells) {
        String id = cells.path(HIDDEN + column.name()).asText();
        return id.isEmpty() && cells.path(column.name()).asText("0").matches("0?") ? Token.ANY : schema.token(id);
    }
}
