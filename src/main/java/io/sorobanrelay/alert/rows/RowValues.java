package io.sorobanrelay.alert.rows;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table's rows as conditions and templates see them. */
public record RowValues(Schema schema, Table table, Layout layout) {
    /** @param cells as {@link Cells#json} gives them */
    public EventValues of(JsonNode cells) {
        Map<String, ScVal> values = new HashMap<>();
        layout.columns().stream()
                .filter(column -> cells.hasNonNull(column.name()))
                .forEach(column -> values.put(column.name(), value(column, cells)));
        Wallets wallets = schema.wallets();
        for (ScVal value : List.copyOf(values.values())) {
            if (wallets != null && value instanceof ScVal.ScToken asset) {
                values.put(
                        EventValues.ASSET_CONTRACT,
                        new ScAddress(wallets.contractId(asset.token().id())));
            }
        }
        return new EventValues(null, values);
    }

    private ScVal value(Column column, JsonNode cells) {
        JsonNode value = cells.get(column.name());
        String text = value.isValueNode() ? value.asText() : value.toString();
        if (value.isBoolean()) {
            return new ScVal.ScBool(value.asBoolean());
        }
        // A row that an alert has kept can be of an earlier version, whose column was of another type.
        if (column.type().isInteger() && text.matches("-?\\d+")) {
            return new ScInt(
                    IntType.I256, new BigInteger(text), column.byAsset() ? Layout.token(schema, column, cells) : null);
        }
        if (column.type() == CellType.DECIMAL && text.matches("-?[\\d.]+")) {
            return new ScVal.ScDecimal(new BigDecimal(text));
        }
        if (type(column).wire().equals(FieldType.ASSET)) {
            return new ScVal.ScToken(schema.token(text));
        }
        return column.type() == CellType.ADDRESS || (table.query() != null && StrKeys.isAddress(text))
                ? new ScAddress(text)
                : new ScText(false, text);
    }

    public FieldType type(Column column) {
        return Optional.ofNullable(table.fields().get(column.name()))
                .map(Field::type)
                .orElse(FieldType.plain(FieldType.CELL));
    }

    public static boolean meets(Trigger.Rows trigger, EventValues row) {
        return trigger.conditions().stream().allMatch(condition -> condition.holds(row));
    }

    /** Whether a token that answers can change what it makes of a row. A wallet's tokens are never asked. */
    boolean needsTokens(Trigger.Rows trigger) {
        return schema.wallets() == null
                && layout.columns().stream()
                        .anyMatch(
                                column -> column.byAsset() && Condition.anyNames(trigger.conditions(), column.name()));
    }

    /** Why an alert cannot watch these rows, if it cannot. */
    public Optional<String> mistakeOf(Trigger.Rows trigger) {
        List<String> columns = layout.columns().stream().map(Column::name).toList();
        Optional<String> unknown = trigger.named().stream()
                .filter(name -> !columns.contains(name))
                .findFirst()
                .map(name -> "names the column " + name + ", but the table " + table.name() + " has "
                        + String.join(", ", columns));
        return unknown.or(() -> layout.columns().stream()
                .filter(column ->
                        column.type() != CellType.DECIMAL && trigger.compared().contains(column.name()))
                .findFirst()
                .map(column -> "compares " + column.name() + " with a number, but that column of " + table.name()
                        + " does not hold numbers"));
    }
}
