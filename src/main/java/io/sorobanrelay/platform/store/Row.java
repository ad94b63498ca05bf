package io.sorobanrelay.platform.store;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One result row, read the same way from either database. */
public record Row(Map<String, Object> columns) {
    /** From the body that a {@code jdbc:} step leaves. */
    public static List<Row> all(List<Map<String, Object>> rows) {
        return rows.stream().map(Row::new).toList();
    }

    /** @param places of the columns among the values, which a result's rows share */
    static Row of(Map<String, Integer> places, Object[] values) {
        return new Row(new AbstractMap<>() {
            @Override
            public @Nullable Object get(Object column) {
                Integer place = places.get(column);
                return place == null ? null : values[place];
            }

            @Override
            public Set<Entry<String, Object>> entrySet() {
                Map<String, Object> all = new HashMap<>();
                places.forEach((column, place) -> all.put(column, values[place]));
                return all.entrySet();
            }
        });
    }

    public String text(String column) {
        return requireNonNull(textOrNull(column), column);
    }

    public @Nullable String textOrNull(String column) {
        return (String) columns.get(column);
    }

    public long number(String column) {
        return requireNonNull(numberOrNull(column), column);
    }

    public @Nullable Long numberOrNull(String column) {
        return columns.get(column) instanceof Number number ? Long.valueOf(number.longValue()) : null;
    }

    public byte[] bytes(String column) {
        return (byte[]) requireNonNull(columns.get(column), column);
    }

    public boolean flag(String column) {
        return columns.get(column) instanceof Boolean flag ? flag : number(column) != 0;
    }

    public Instant instant(String column) {
        return Instant.ofEpochMilli(number(column));
    }

    public @Nullable Instant instantOrNull(String column) {
        return columns.get(column) == null ? null : instant(column);
    }

    /** A value that was stored as {@link Dialect#wide}. */
    public BigInteger wide(String column) {
        Object value = requireNonNull(columns.get(column), column);
        if (value instanceof BigDecimal decimal) {
            return decimal.toBigIntegerExact();
        }
        return value instanceof Number number
                ? BigInteger.valueOf(number.longValue())
                : new BigInteger(value.toString());
    }

    /** Puts together what {@link Dialect#exactSum} selected. */
    public BigInteger exactSum(String column) {
        BigInteger sum = BigInteger.ZERO;
        for (int limb = 0; limb < Dialect.LIMBS && columns.containsKey(column + "_" + limb); limb++) {
            sum = sum.add(wide(column + "_" + limb).multiply(BigInteger.TEN.pow(limb * Dialect.LIMB_DIGITS)));
        }
        return sum;
    }
}
