package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a rule takes a column's value from: a path, a period, or with neither the 1 of a count. */
record CellSource(
        String name,
        FieldType type,
        @Nullable FieldPath path,
        @Nullable Period period) {
    static final CellSource ONE = new CellSource("1", FieldType.plain("u32"), null, null);

    static CellSource of(FieldPath path) {
        return new CellSource(path.name(), path.type(), path, null);
    }

    /** A field that is named {@code event} comes before the periods. */
    static CellSource read(YamlNode node, Map<String, Field> fields) {
        Optional<FieldPath> path = FieldPath.find(node.text(), fields);
        return path.filter(found -> !found.steps().isEmpty())
                .map(CellSource::of)
                .or(() -> Period.named(node)
                        .map(period -> new CellSource(node.text(), FieldType.plain("text"), null, period)))
                .or(() -> path.map(CellSource::of))
                .orElseThrow(() -> FieldPath.unknown(node, node.text(), List.of(fields)));
    }

    CellType cellType() {
        return period == null ? CellType.of(type) : period.type();
    }

    String identity() {
        return path == null ? name : path.identity();
    }

    /** Null when the event has none. */
    @Nullable
    JsonNode value(Column column, RawEvent raw, EventValues event) {
        if (period != null) {
            return raw.closedAt() == null ? null : TextNode.valueOf(period.text(raw.closedAt()));
        }
        return path == null ? BigIntegerNode.valueOf(BigInteger.ONE) : column.cell(path.in(event));
    }

    /** A column holds an amount in base units, so it needs to know the token, but not the token's decimals. */
    boolean isUnsettled(EventValues event) {
        Token token = path == null ? null : path.tokenIn(event);
        return path != null
                && (token == null ? path.isUnsettled(event) : token.id().isEmpty());
    }
}
