package io.sorobanrelay.chain;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The integer types of a contract value, with their XDR discriminants. */
public enum IntType {
    U32(3, 4, false),
    I32(4, 4, true),
    U64(5, 8, false),
    I64(6, 8, true),
    TIMEPOINT(7, 8, false),
    DURATION(8, 8, false),
    U128(9, 16, false),
    I128(10, 16, true),
    U256(11, 32, false),
    I256(12, 32, true);

    private static final IntType[] ALL = values();

    private final String label = name().toLowerCase(Locale.ROOT);
    private final int discriminant;
    private final int bytes;
    private final boolean signed;

    IntType(int discriminant, int bytes, boolean signed) {
        this.discriminant = discriminant;
        this.bytes = bytes;
        this.signed = signed;
    }

    static @Nullable IntType of(int discriminant) {
        for (IntType type : ALL) {
            if (type.discriminant == discriminant) {
                return type;
            }
        }
        return null;
    }

    /** As a definition file spells it. */
    public String label() {
        return label;
    }

    int bytes() {
        return bytes;
    }

    boolean signed() {
        return signed;
    }

    /** Whether every value survives a JSON parser that reads numbers as doubles. */
    public boolean fitsJsonNumber() {
        return bytes == 4;
    }
}
