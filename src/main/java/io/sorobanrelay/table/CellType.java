package io.sorobanrelay.table;

import io.sorobanrelay.definition.schema.FieldType;

/** What a column of a view, a table or an export holds. */
public enum CellType {
    /** A number in JSON. */
    SMALL,
    /** A decimal string in JSON. */
    WIDE,
    BOOL,
    ADDRESS,
    TEXT,
    DAY,
    HOUR,
    /** Written as an hour is, to the second. */
    TIME,
    MONTH,
    /** A number that a query gave. It is a decimal string in JSON. */
    DECIMAL,
    JSON;

    public static CellType of(FieldType type) {
        return switch (type.wire()) {
            case "u32", "i32" -> SMALL;
            case "bool" -> BOOL;
            case "address" -> ADDRESS;
            case "vec", "map" -> JSON;
            default -> type.isInteger() ? WIDE : TEXT;
        };
    }

    public boolean isInteger() {
        return this == SMALL || this == WIDE;
    }
}
