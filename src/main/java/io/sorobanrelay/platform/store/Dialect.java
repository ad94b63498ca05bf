package io.sorobanrelay.platform.store;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The few things that SQLite and PostgreSQL spell differently. */
public enum Dialect {
    SQLITE,
    POSTGRESQL;

    /** SQLite sums in 64 bits, so a sum is taken in parts of this many digits, which lasts for 900 million rows. */
    static final int LIMB_DIGITS = 10;

    static final int LIMBS = 4;

    /** Column types for the migrations, which are otherwise the same on both. */
    public Map<String, String> columnTypes() {
        // On SQLite a column with no type keeps each value as it is given. On PostgreSQL byte order, whatever the
        // database's locale, is what makes id order chain order.
        boolean sqlite = this == SQLITE;
        return Map.of(
                "key",
                sqlite ? "text" : "text collate \"C\"",
                "rowid",
                sqlite ? "integer" : "bigint",
                "identity",
                sqlite ? "integer primary key autoincrement" : "bigint generated always as identity primary key",
                "wide",
                sqlite ? "" : "numeric(39, 0)",
                "bytes",
                sqlite ? "blob" : "bytea",
                "clustered",
                sqlite ? "without rowid" : "with (fillfactor = 70)",
                "inKeyOrder",
                sqlite ? "without rowid" : "",
                "appended",
                sqlite ? "" : "with (fillfactor = 100)");
    }

    /** The select list's {@code place}: where a row lies, until it is changed or the transaction ends. It is null on SQLite. */
    public String place() {
        return (this == POSTGRESQL ? "cast(ctid as text)" : "null") + " as place";
    }

    /** A condition that a column of bytes has those of its one parameter somewhere. */
    public String contains(String column) {
        return this == SQLITE ? "instr(" + column + ", ?) > 0" : "position(? in " + column + ") > 0";
    }

    /** Any number of integers as one parameter: an array on PostgreSQL, and JSON on SQLite. */
    public Object list(Collection<Long> numbers) {
        return this == POSTGRESQL ? numbers.stream().mapToLong(Long::longValue).toArray() : numbers.toString();
    }

    /** The database's own time, in Unix milliseconds, on which all of its clients agree. */
    public String now() {
        return this == POSTGRESQL
                ? "cast(extract(epoch from now()) * 1000 as bigint)"
                : "cast(unixepoch('subsec') * 1000 as integer)";
    }

    /**
     * A u64 or a non-negative i128 as a parameter. SQLite gets an integer if it fits, and otherwise zero-padded text. It
     * sorts every integer before any text, so order is exact over the whole range.
     */
    public Object wide(BigInteger value) {
        if (this == POSTGRESQL) {
            return new BigDecimal(value);
        }
        if (value.bitLength() < Long.SIZE) {
            return value.longValue();
        }
        String digits = value.toString();
        return "0".repeat(LIMBS * LIMB_DIGITS - digits.length()) + digits;
    }

    /** The select list that {@link Row#exactSum} reads. */
    public String exactSum(String column) {
        if (this == POSTGRESQL) {
            return "sum(" + column + ") as " + column + "_0";
        }
        List<String> ofInteger = List.of("# % 10000000000", "# / 10000000000", "0", "0");
        return IntStream.range(0, LIMBS)
                .mapToObj(limb -> "sum(case when # < '' then " + ofInteger.get(limb) + " else cast(substr(#, "
                        + ((LIMBS - 1 - limb) * LIMB_DIGITS + 1) + ", " + LIMB_DIGITS + ") as integer) end) as #_"
                        + limb)
                .collect(Collectors.joining(", "))
                .replace("#", column);
    }
}
