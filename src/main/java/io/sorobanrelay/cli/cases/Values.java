package io.sorobanrelay.cli.cases;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.condition.Literals;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/**
 * Turns values that are written as readers see them into what a contract would emit.
 *
 * @param decimals of the token with this id
 */
record Values(Names names, ToIntFunction<String> decimals) {
    /** Gives the id of the token that a path names, beside an amount or further out. */
    interface Tokens extends Function<String, Optional<String>> {}

    /** With the parts of a map in front of what is further out. */
    Tokens within(@Nullable YamlNode map, Tokens outer) {
        return path -> {
            Optional<YamlNode> found = Optional.ofNullable(map);
            for (String part : path.split("\\.", -1)) {
                found = found.filter(YamlNode::isMap).flatMap(node -> node.find(part));
            }
            return found.map(names::address).or(() -> outer.apply(path));
        };
    }

    /** In their order. One that is left out is absent if it may be, and otherwise zero, empty or made up. */
    List<SCVal> of(List<Field> fields, @Nullable YamlNode given, Tokens outer) {
        Tokens tokens = within(given, outer);
        return fields.stream()
                .map(field -> of(given == null ? null : given.find(field.name()).orElse(null), field, tokens))
                .toList();
    }

    private SCVal of(@Nullable YamlNode given, Field field, Tokens tokens) {
        FieldType type = field.type();
        YamlNode node = given == null || given.isBlank() ? null : given;
        if (node == null && (type.optional() || type.wire().equals("any"))) {
            return Scv.toVoid();
        }
        if (given != null && node == null) {
            throw given.error(field.name() + " has no value; give it one, or leave it out");
        }
        if (type.structure() != null) {
            return structured(node, field.name(), type.structure(), tokens);
        }
        YamlNode value = node != null ? node : YamlNode.parse("", blank(field));
        if (type.isInteger()) {
            return integer(value, type, node == null ? type : counted(value, type, tokens));
        }
        return switch (type.wire()) {
            case "address" ->
                StrKeys.toValue(names.address(
                        value,
                        value.text(),
                        !type.addressPrefixes().isEmpty()
                                && !type.addressPrefixes().contains("C")));
            case "bool" -> Scv.toBoolean(value.flag());
            case "symbol" ->
                Scv.toSymbol(value.as(Parsers.matching("\\w{1,32}", "must be up to 32 letters, digits and _")));
            case "string", "text" -> Vals.text(value.text());
            case "bytes" -> bytes(value);
            case "vec" -> Scv.toVec(value.items().stream().map(this::guessed).toList());
            default -> guessed(value);
        };
    }

    private static String blank(Field field) {
        FieldType type = field.type();
        return switch (type.isInteger() ? "integer" : type.wire()) {
            case "integer" ->
                new BigDecimal(BigInteger.ZERO.max(requireNonNullElse(type.min(), BigInteger.ZERO)), type.decimals())
                        .toPlainString();
            case "bool" -> "false";
            case "bytes" -> "00";
            case "vec" -> "[]";
            case "map" -> "{}";
            case "address" ->
                type.addressPrefixes().isEmpty() || type.addressPrefixes().contains("C") ? "somebody" : "some-account";
            default -> "unnamed";
        };
    }

    static SCVal bytes(YamlNode node) {
        return Scv.toBytes(HexFormat.of().parseHex(node.as(Parsers.matching("(\\p{XDigit}{2})*+", "must be in hex"))));
    }

    /** With the decimals of its token, if its event names one. */
    private FieldType counted(YamlNode node, FieldType type, Tokens tokens) {
        FieldType.TokenField token = type.token();
        if (token == null || !type.isTokenAmount()) {
            return type;
        }
        String id = tokens.apply(token.path())
                .orElseThrow(() -> node.error(node.name() + " is counted in the token that `" + token.path()
                        + "` names, so give that field too, in this step or in the factory's"));
        return FieldType.inUnits(type.wire(), decimals.applyAsInt(id), "");
    }

    /** In base units. */
    static BigInteger amount(YamlNode node, FieldType units) {
        if (units.time() == null || !node.text().contains("T")) {
            return Literals.number(node, units).movePointRight(units.decimals()).toBigIntegerExact();
        }
        try {
            return BigInteger.valueOf(units.time().between(Instant.EPOCH, Instant.parse(node.text())));
        } catch (DateTimeParseException e) {
            throw node.error(node.name() + " must be a time such as 2026-06-01T10:00:00Z");
        }
    }

    static SCVal integer(YamlNode node, FieldType type, FieldType units) {
        BigInteger number = amount(node, units);
        IntType width = Stream.of(IntType.values())
                .filter(one -> one.label().equals(type.wire()))
                .findFirst()
                .orElse(IntType.I128);
        try {
            return ScEncoder.encode(new ScInt(width, number)).orElseThrow();
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw node.error(node.name() + " is out of the range of " + width.label());
        }
    }

    private SCVal structured(@Nullable YamlNode node, String name, Structure structure, Tokens tokens) {
        if (structure instanceof Structure.Items items) {
            return Scv.toVec(Stream.ofNullable(node)
                    .flatMap(list -> list.items().stream())
                    .map(item -> of(item, new Field(name, items.type()), tokens))
                    .toList());
        }
        if (structure instanceof Structure.Entries entries) {
            LinkedHashMap<SCVal, SCVal> map = new LinkedHashMap<>();
            Stream.ofNullable(node)
                    .flatMap(given -> given.entries().values().stream())
                    .forEach(entry -> map.put(
                            of(entry.key(), new Field(name, entries.key()), tokens),
                            of(
                                    entry,
                                    new Field(name, entries.value()),
                                    path -> path.equals("key")
                                            ? Optional.of(names.address(entry.key()))
                                            : tokens.apply(path))));
            return Scv.toMap(map);
        }
        if (node != null) {
            node.allowing(structure.fields().stream().map(Field::name).toArray(String[]::new));
        }
        List<SCVal> parts = of(structure.fields(), node, tokens);
        return structure instanceof Structure.Tuple ? Scv.toVec(parts) : struct(structure.fields(), parts);
    }

    static SCVal struct(List<Field> fields, List<SCVal> values) {
        return Vals.struct(IntStream.range(0, fields.size())
                .boxed()
                .collect(Collectors.toMap(i -> fields.get(i).name(), values::get)));
    }

    /** For a value whose type the definition leaves open. A name is an address there only if the case has used it as one before. */
    SCVal guessed(YamlNode node) {
        if (node.isMap()) {
            LinkedHashMap<SCVal, SCVal> map = new LinkedHashMap<>();
            node.entries().values().forEach(entry -> map.put(guessed(entry.key()), guessed(entry)));
            return Scv.toMap(map);
        }
        if (!node.isScalar()) {
            return Scv.toVec(node.items().stream().map(this::guessed).toList());
        }
        String text = node.isBlank() ? "" : node.text();
        if (text.matches("-?\\d{1,38}")) {
            BigInteger number = new BigInteger(text);
            return number.signum() >= 0 && number.bitLength() <= Long.SIZE
                    ? Scv.toUint64(number)
                    : Scv.toInt128(number);
        }
        if (names.has(text) || StrKeys.isAccountOrContract(text)) {
            return StrKeys.toValue(names.address(node));
        }
        return text.matches("true|false") ? Scv.toBoolean(node.flag()) : text.isEmpty() ? Scv.toVoid() : text(text);
    }

    static SCVal text(String text) {
        return text.matches("\\w{1,32}") ? Scv.toSymbol(text) : Vals.text(text);
    }
}
