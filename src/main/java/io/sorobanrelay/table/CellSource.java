package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a rule takes a column's value from.
 *
 * @param path null for a period, and for the 1 of a count
 */
record CellSource(String name, FieldType type, @Nullable FieldPath path) {
    static final CellSource ONE = new CellSource("1", FieldType.plain("u32"), null);

    static Optional<CellSource> find(String name, Map<String, Field> fields) {
        return FieldPath.find(name, fields)
                .map(path -> new CellSource(name, path.type(), path))
                .or(() -> Period.named(name).map(period -> new CellSource(name, FieldType.plain("text"), null)));
    }

    CellType cellType() {
        return Period.named(name).map(Period::type).orElseGet(() -> CellType.of(type));
    }

    /** Null when the event has none. */
    @Nullable
    JsonNode value(Column column, RawEvent raw, EventValues event) {
        if (path == null) {
            Period period = Period.named(name).orElse(null);
            if (period == null) {
                return BigIntegerNode.valueOf(BigInteger.ONE);
            }
            return raw.closedAt() == null ? null : TextNode.valueOf(period.text(raw.closedAt()));
        }
        return column.cell(path.in(event));
    }
}
