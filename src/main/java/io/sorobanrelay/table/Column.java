package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * @param byAsset whether it holds amounts whose decimals are those of a token, which can differ from row to row
 */
public record Column(
        String name,
        Role role,
        CellType type,
        int decimals,
        String symbol,
        boolean byAsset,
        @Nullable Meaning meaning) {
    public static final String NAME = "[A-Za-z_]\\w{0,59}";

    /** What a column's values stand for, where their type does not say. */
    public enum Meaning {
        SECONDS,
        MILLISECONDS,
        ASSET;

        static @Nullable Meaning of(FieldType type) {
            if (type.time() != null) {
                return type.time() == ChronoUnit.SECONDS ? SECONDS : MILLISECONDS;
            }
            return type.wire().equals(FieldType.ASSET) ? ASSET : null;
        }
    }

    /** With the units of what it is made of. */
    static Column of(String name, Role role, CellType cells, FieldType source) {
        boolean byAsset = source.isTokenAmount();
        return new Column(
                name,
                role,
                cells,
                byAsset ? 0 : source.decimals(),
                byAsset || !source.isInteger() ? "" : source.symbol(),
                byAsset,
                role == Role.SUM ? null : Meaning.of(source));
    }

    /** As conditions and templates see it. A sum has no labels, whatever it adds up. */
    Field field(FieldType source) {
        FieldType summed = FieldType.inUnits("integer", decimals, symbol);
        return new Field(
                name,
                byAsset
                        ? summed.countedIn("")
                        : role == Role.SUM ? summed : type == CellType.JSON ? FieldType.plain("text") : source);
    }

    /** One with no units. */
    public static Column plain(String name, Role role, CellType type) {
        return new Column(name, role, type, 0, "", false, null);
    }

    Column withoutMeaning() {
        return new Column(name, role, type, decimals, symbol, byAsset, null);
    }

    /** How events change it. None depends on the order in which they arrive. */
    public enum Role {
        KEY,
        SUM,
        MIN,
        MAX,
        FIRST,
        LAST,
        /** A column of an event's own table, which has a row for each event. */
        FIELD,
        /** A column of a query that is no part of its key. */
        VALUE
    }

    /** A value as this column holds it. Null for void. */
    @Nullable
    JsonNode cell(ScVal value) {
        if (value instanceof ScVoid) {
            return null;
        }
        return type.isInteger() && value instanceof ScInt number
                ? BigIntegerNode.valueOf(number.value())
                : ScJson.of(value);
    }
}
