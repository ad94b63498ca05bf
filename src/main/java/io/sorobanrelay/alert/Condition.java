package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.contract.Field;
import io.sorobanrelay.contract.FieldType;
import io.sorobanrelay.stellar.ScJson;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.stellar.ScVal.ScInt;
import io.sorobanrelay.stellar.ScVal.ScVoid;
import io.sorobanrelay.stellar.StrKeys;
import io.sorobanrelay.stellar.StrKeys.Muxed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A test of one field. An absent field passes none.
 *
 * @param description in words, with amounts both as shown and in base units
 */
public record Condition(String field, Predicate<Map<String, ScVal>> test, String description) {
    private static final String MUXED_ID = "to_muxed_id";
    /** Each with the results of {@code compareTo} that it accepts. */
    private static final Map<String, Set<Integer>> COMPARISONS =
            Map.of("atLeast", Set.of(0, 1), "atMost", Set.of(-1, 0), "above", Set.of(1), "below", Set.of(-1));

    public boolean holds(Map<String, ScVal> fields) {
        return !(fields.getOrDefault(field, ScVoid.VOID) instanceof ScVoid) && test.test(fields);
    }

    /** From {@code field: value}, {@code field: [values]} or {@code field: {operator: value}}. */
    public static List<Condition> read(YamlNode node, Field field, Map<String, Field> all) {
        if (!node.isMap()) {
            return List.of(oneOf(node, field, all));
        }
        if (node.allowing("equals", "oneOf", "atLeast", "atMost", "above", "below")
                .entries()
                .isEmpty()) {
            throw node.error(field.name() + " has no condition");
        }
        return node.entries().values().stream()
                .map(operand -> COMPARISONS.containsKey(operand.name())
                        ? comparison(operand, field)
                        : oneOf(operand, field, all))
                .toList();
    }

    private static Condition oneOf(YamlNode node, Field field, Map<String, Field> all) {
        Set<String> wanted = node.items().stream()
                .map(item -> literal(item, field.type()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (wanted.isEmpty()) {
            throw node.error("the list is empty, so no event could match");
        }
        String shown = wanted.stream()
                .map(text -> field.type().isInteger() ? describe(new BigInteger(text), field.type()) : text)
                .collect(Collectors.joining(" or "));
        Set<Muxed> muxed = node.items().stream()
                .filter(item -> field.type().wire().equals("address"))
                .flatMap(item -> inTwoFields(item, field, all).stream())
                .collect(Collectors.toSet());
        return new Condition(
                field.name(),
                fields -> {
                    String text = ScJson.text(fields.getOrDefault(field.name(), ScVoid.VOID));
                    return wanted.contains(text)
                            || (fields.get(MUXED_ID) instanceof ScInt id
                                    && muxed.contains(new Muxed(text, id.value())));
                },
                field.name() + " is " + shown);
    }

    /** Tokens give a muxed recipient as its account and its id. Empty for an address that is matched whole. */
    private static Optional<Muxed> inTwoFields(YamlNode item, Field field, Map<String, Field> all) {
        Optional<Muxed> muxed = StrKeys.muxed(literal(item, field.type()));
        Field id = all.get(MUXED_ID);
        if (field.name().equals("to") && id != null && id.type().wire().matches("u64|integer|any")) {
            return muxed;
        }
        if (muxed.isPresent() && !field.type().addressPrefixes().contains("M")) {
            throw item.error("this M address would never match: events give one only as `to` with a u64 field `"
                    + MUXED_ID + "`. Write its account, " + muxed.get().account()
                    + ", or if the contract emits M addresses whole, add muxed to the `kinds` of " + field.name());
        }
        return Optional.empty();
    }

    private static Condition comparison(YamlNode node, Field field) {
        if (!field.type().isInteger()) {
            throw node.error(node.name() + " needs an integer field, but " + field.name() + " is "
                    + field.type().wire());
        }
        BigInteger bound = number(node, field.type());
        Set<Integer> accepts = requireNonNull(COMPARISONS.get(node.name()));
        return new Condition(
                field.name(),
                fields -> fields.get(field.name()) instanceof ScInt number
                        && accepts.contains(number.value().compareTo(bound)),
                field.name() + " " + node.name() + " " + describe(bound, field.type()));
    }

    private static String describe(BigInteger number, FieldType type) {
        return type.show(number) + (type.decimals() > 0 ? " (" + number + " base units)" : "");
    }

    /** As {@link ScJson#text} would give it. */
    private static String literal(YamlNode node, FieldType type) {
        if (type.isInteger()) {
            return number(node, type).toString();
        }
        return switch (type.wire()) {
            case "bool" -> Boolean.toString(node.flag());
            case "bytes" -> node.text().toLowerCase(Locale.ROOT);
            case "address" -> {
                String address = node.text().toUpperCase(Locale.ROOT);
                if (!StrKeys.isAddress(address)) {
                    throw node.error("this is not an address, or its checksum is wrong");
                }
                yield address;
            }
            default -> node.text();
        };
    }

    /** A label, or a number written as readers see it: with the type's decimals. */
    private static BigInteger number(YamlNode node, FieldType type) {
        for (var label : type.labels().entrySet()) {
            if (label.getValue().equalsIgnoreCase(node.text())) {
                return label.getKey();
            }
        }
        // A leading zero is most often the tail of "10,000" in a list.
        if (!node.text().matches("-?(0|[1-9][\\d_]{0,100})(\\.\\d{1,80})?")) {
            throw node.error(node.name() + " must be a plain number such as 10000 or 2.5, without commas or spaces"
                    + (type.labels().isEmpty()
                            ? ""
                            : ", or one of: " + String.join(", ", type.labels().values())));
        }
        BigDecimal units = new BigDecimal(node.text().replace("_", "")).movePointRight(type.decimals());
        if (units.stripTrailingZeros().scale() > 0) {
            throw node.error(node.name() + " has more decimal places than the field's " + type.decimals());
        }
        return units.toBigIntegerExact();
    }
}
