package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.platform.common.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a field holds on the wire, and how a reader is shown it.
 *
 * @param wire a value's {@link ScVal#typeName}; {@code integer}, {@code text} or {@code any}; or one of the three that only a
 *     wallet's movements have
 * @param otherLabel put before a number that has no label
 * @param time what a number counts since 1970, if it is a time
 * @param addressPrefixes the first letters that an address may have, where M stands for W too; empty allows all
 * @param token of an amount whose decimals and symbol depend on its event
 */
public record FieldType(
        String wire,
        boolean optional,
        int decimals,
        String symbol,
        Map<BigInteger, String> labels,
        String otherLabel,
        @Nullable ChronoUnit time,
        @Nullable BigInteger min,
        @Nullable BigInteger max,
        String addressPrefixes,
        @Nullable Structure structure,
        @Nullable TokenField token) {
    /** The field that names an amount's token. */
    public record TokenField(String path, Use use) {
        public enum Use {
            /** The token's decimals replace the type's own. */
            COUNTS,
            /** They do so in messages alone. */
            SHOWS,
            /** It is computed from amounts of that token alone. It has its own decimals, but is not to be added up across tokens. */
            SEPARATES
        }
    }

    /** A column of a SQL query, which can hold a value of any kind. */
    public static final String CELL = "cell";

    /** The amount of a wallet's movement. */
    public static final String AMOUNT = "token amount";

    /** Text that names a token. Its symbol is how readers are shown it. */
    public static final String ASSET = "asset";

    public static final String DIRECTION = "direction";
    static final List<String> INTEGERS =
            List.of("u32", "i32", "u64", "i64", "u128", "i128", "u256", "i256", "timepoint", "duration", "integer");
    static final List<String> OTHERS =
            List.of("bool", "string", "symbol", "text", "bytes", "address", "vec", "map", "any");

    private static final int SHOWN_CODE_POINTS = 200;
    private static final BigInteger LAST_SECOND =
            BigInteger.valueOf(Instant.parse("+999999999-01-01T00:00:00Z").getEpochSecond());

    public static FieldType plain(String wire) {
        return inUnits(wire, 0, "");
    }

    public static FieldType inUnits(String wire, int decimals, String symbol) {
        ChronoUnit time = wire.equals("timepoint") ? ChronoUnit.SECONDS : null;
        return new FieldType(wire, false, decimals, symbol, Map.of(), "", time, null, null, "", null, null);
    }

    public FieldType countedIn(String tokenPath) {
        return with(new TokenField(tokenPath, TokenField.Use.COUNTS));
    }

    public FieldType with(TokenField named) {
        return new FieldType(
                wire,
                optional,
                decimals,
                symbol,
                labels,
                otherLabel,
                time,
                min,
                max,
                addressPrefixes,
                structure,
                named);
    }

    /** Whether it is an amount with the decimals of a token that its event names. */
    public boolean isTokenAmount() {
        return token != null && token.use() == TokenField.Use.COUNTS;
    }

    /** Itself, or in any part. */
    public boolean holdsTokenAmounts() {
        return isTokenAmount() || (structure != null && inner().anyMatch(FieldType::holdsTokenAmounts));
    }

    /** The paths that its amounts name, in the order of its parts. */
    List<String> tokenFields() {
        return token != null && isTokenAmount()
                ? List.of(token.path())
                : inner().flatMap(part -> Stream.concat(Stream.of(""), part.tokenFields().stream()))
                        .toList();
    }

    private Stream<FieldType> inner() {
        return structure instanceof Structure.Entries entries
                ? Stream.of(entries.value())
                : parts().stream().map(Field::type);
    }

    /** With that token's decimals and symbol in place of its own. */
    public FieldType in(Token unit) {
        return inUnits(wire, unit.decimals(), unit.label());
    }

    /** The type that this one value is shown by. */
    public FieldType of(ScVal value) {
        if (value instanceof ScInt amount && amount.token() != null) {
            return in(amount.token());
        }
        return value instanceof ScVal.ScDecimal
                ? plain("integer")
                : wire.equals(CELL) ? plain(value instanceof ScVoid ? "address" : value.typeName()) : this;
    }

    public static FieldType of(Structure parts, boolean optional) {
        String wire = parts instanceof Structure.Struct || parts instanceof Structure.Entries ? "map" : "vec";
        return new FieldType(wire, optional, 0, "", Map.of(), "", null, null, null, "", parts, null);
    }

    /** Whether a definition can name it. */
    public static boolean isWire(String name) {
        return INTEGERS.contains(name) || OTHERS.contains(name);
    }

    /** Whether a value with this {@link ScVal#typeName} is of the right kind. */
    public boolean takes(String typeName) {
        return switch (wire) {
            case "any", CELL -> true;
            case "integer" -> INTEGERS.contains(typeName);
            case "text" -> typeName.equals("symbol") || typeName.equals("string");
            default -> wire.equals(typeName);
        };
    }

    public boolean isInteger() {
        return INTEGERS.contains(wire) || wire.equals(AMOUNT);
    }

    /** Whether it is an amount, with decimals or a symbol. */
    public boolean hasUnits() {
        return isInteger() && (decimals > 0 || !symbol.isEmpty());
    }

    /** How many types it is made of, itself included. */
    int size() {
        return 1 + parts().stream().mapToInt(part -> part.type().size()).sum();
    }

    private List<Field> parts() {
        return structure == null ? List.of() : structure.fields();
    }

    /** All that decides whether a value matches. */
    String constraints() {
        String own = wire + optional + min + ":" + max + addressPrefixes;
        return parts().isEmpty()
                ? own
                : own
                        + (structure instanceof Structure.Items ? "*" : "")
                        + parts().stream().map(Field::constraints).toList();
    }

    public FieldType asOptional() {
        return new FieldType(
                wire, true, decimals, symbol, labels, otherLabel, time, min, max, addressPrefixes, structure, token);
    }

    /** Why the value is not of this type, or null when it is. Never quotes text from the chain. */
    @Nullable
    public String mismatch(ScVal value, int maxChars) {
        if (value instanceof ScVoid) {
            return optional || wire.equals("any") ? null : "is missing";
        }
        if (!takes(value.typeName())) {
            return "is " + value.typeName() + ", not " + wire;
        }
        if (value instanceof ScInt number && min != null && number.value().compareTo(min) < 0) {
            return "is below " + min;
        }
        if (value instanceof ScInt number && max != null && number.value().compareTo(max) > 0) {
            return "is above " + max;
        }
        if (value instanceof ScText text
                && text.value().codePointCount(0, text.value().length()) > maxChars) {
            return "is longer than " + maxChars + " characters";
        }
        if (value instanceof ScAddress address
                && !addressPrefixes.isEmpty()
                && addressPrefixes.indexOf(
                                address.strkey().startsWith("W")
                                        ? 'M'
                                        : address.strkey().charAt(0))
                        < 0) {
            return "is a kind of address that is not allowed";
        }
        return structure == null ? null : structure.mismatch(value, maxChars);
    }

    /** A value that fits, as the API and templates see it: each tuple is a map of its names. */
    public ScVal named(ScVal value) {
        return structure == null || value instanceof ScVoid ? value : structure.named(value);
    }

    /** For a value that was not checked when its event was read. It is void unless it fits. */
    public ScVal fitted(ScVal value) {
        return mismatch(value, Integer.MAX_VALUE) == null ? named(value) : ScVoid.VOID;
    }

    /** A made-up value of this type, for previews. */
    public ScVal sample(String name) {
        if (structure != null) {
            return structure.sample(name);
        }
        if (isInteger()) {
            BigInteger plain = time != null
                    ? BigInteger.valueOf(time.between(Instant.EPOCH, Instant.parse("2026-08-21T10:00:00Z")))
                    : BigInteger.valueOf(7).multiply(BigInteger.TEN.pow(decimals));
            Stream<BigInteger> labelled = labels.keySet().stream().filter(key -> key.signum() > 0);
            return new ScInt(
                    IntType.I128, labelled.min(Comparator.naturalOrder()).orElse(plain));
        }
        return switch (wire) {
            case "bool" -> new ScVal.ScBool(true);
            case "address", CELL -> new ScAddress(StrKeys.account(new byte[32]));
            case DIRECTION -> new ScText(true, "in");
            case ASSET -> new ScVal.ScToken(Token.NATIVE);
            default -> new ScText(false, "sample " + name);
        };
    }

    /** The value for a reader: one clipped line, not yet escaped. Amounts are exact. */
    public String show(ScVal value) {
        if (value instanceof ScInt number) {
            return of(value).show(number.value());
        }
        if (value instanceof ScAddress address) {
            return StrKeys.shorten(address.strkey());
        }
        if (value instanceof ScVal.ScDecimal given) {
            // A quotient can have dozens of decimals. It keeps seven, or else seven digits.
            BigDecimal number = given.value();
            int scale = Math.min(number.scale(), 7 + Math.max(0, number.scale() - number.precision()));
            return number.setScale(scale, RoundingMode.HALF_EVEN).toPlainString();
        }
        if (value instanceof ScVal.ScToken named) {
            return named.token().label();
        }
        return value instanceof ScVoid ? "" : Text.brief(ScJson.text(value), SHOWN_CODE_POINTS);
    }

    public String show(BigInteger number) {
        if (!labels.isEmpty()) {
            return labels.getOrDefault(number, (otherLabel + " " + number).strip());
        }
        return instant(number)
                .map(Text::readable)
                .orElseGet(() -> (new BigDecimal(number, decimals).toPlainString() + " " + symbol).strip());
    }

    /** Empty unless it is a time that a calendar can hold. */
    public Optional<Instant> instant(BigInteger number) {
        return time != null && number.abs().compareTo(LAST_SECOND) < 0
                ? Optional.of(Instant.EPOCH.plus(number.longValueExact(), time))
                : Optional.empty();
    }
}
