package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reads a {@code when} for one kind of event.
 *
 * @param peers the fields of every event that it is read for. Where only others have a field, its tests fail
 * @param lists tells whether an address is in a named list, a file or the node itself
 */
public record ConditionReader(
        Map<String, Field> fields, Collection<Map<String, Field>> peers, Function<YamlNode, Predicate<String>> lists) {
    private static final String MUXED_ID = "to_muxed_id";
    private static final String[] OPERATORS = {"equals", "oneOf", "in", "atLeast", "atMost", "above", "below", "some"};

    /** They must all hold. */
    public List<Condition> read(YamlNode when) {
        return when.entries().values().stream()
                .flatMap(node -> entry(node).stream())
                .toList();
    }

    /** A field comes first, so one that is named like a key of the format is still that field. */
    private List<Condition> entry(YamlNode node) {
        String name = node.name();
        Optional<FieldPath> path = FieldPath.find(name, fields);
        if (path.isPresent()) {
            return tests(node, path.get());
        }
        Optional<FieldPath> foreign = peers.stream()
                .flatMap(peer -> FieldPath.find(name, peer).stream())
                .findFirst();
        if (foreign.isPresent()) {
            return List.of(new Condition.Value(foreign.get(), (value, event) -> false, "(which it does not have)"));
        }
        return switch (name) {
            case "all" -> alternatives(node);
            case "any" -> List.of(new Condition.Joined(Condition.Join.ANY, alternatives(node)));
            case "not" ->
                List.of(new Condition.Joined(
                        Condition.Join.NONE, node.isMap() ? List.of(whole(node)) : alternatives(node)));
            default -> throw FieldPath.unknown(node, name, peers);
        };
    }

    /** The items of a list, or the entries of a map. */
    private List<Condition> alternatives(YamlNode node) {
        List<Condition> parts = node.isMap()
                ? node.entries().values().stream()
                        .map(entry -> Condition.Joined.all(entry(entry)))
                        .toList()
                : node.items().stream().map(this::whole).toList();
        if (parts.isEmpty()) {
            throw node.error(node.name() + " has no condition");
        }
        return parts;
    }

    private Condition whole(YamlNode node) {
        if (node.entries().isEmpty()) {
            throw node.error(node.name() + " has no condition");
        }
        return Condition.Joined.all(read(node));
    }

    /** From {@code field: value}, {@code field: [values]} or {@code field: {operator: value}}. */
    private List<Condition> tests(YamlNode node, FieldPath path) {
        if (!node.isMap()) {
            return List.of(oneOf(node, path));
        }
        if (node.allowing(OPERATORS).entries().isEmpty()) {
            throw node.error(path.name() + " has no condition");
        }
        return node.entries().values().stream()
                .map(operand -> switch (operand.name()) {
                    case "equals", "oneOf" -> oneOf(operand, path);
                    case "in" -> in(operand, path);
                    case "some" -> some(operand, path);
                    default -> comparison(operand, path);
                })
                .toList();
    }

    private static Condition comparison(YamlNode node, FieldPath path) {
        if (!path.type().isInteger() && !path.type().wire().equals(FieldType.CELL)) {
            throw node.error(node.name() + " needs an integer field, but " + path.name() + " is "
                    + path.type().wire());
        }
        return new Condition.Numeric(path, NumberTest.comparison(node, path.type()));
    }

    private Condition some(YamlNode node, FieldPath path) {
        Structure whole = path.type().structure();
        if (path.type().wire().equals("map") && !(whole instanceof Structure.Struct)) {
            Structure.Entries entries = whole instanceof Structure.Entries declared
                    ? declared
                    : new Structure.Entries(FieldType.plain("any"), FieldType.plain("any"));
            return some(node, path, List.of(new Field("key", entries.key()), new Field("value", entries.value())));
        }
        if (!path.type().takes("vec") || whole instanceof Structure.Tuple) {
            throw node.error("some needs a list, or a map without named parts, but " + path.name() + " is neither");
        }
        FieldType item = whole instanceof Structure.Items items ? items.type() : FieldType.plain("any");
        Structure parts = item.structure();
        if (parts == null || parts instanceof Structure.Items || parts instanceof Structure.Entries) {
            FieldPath element = new FieldPath("it", List.of(FieldPath.ELEMENT), item, "", null);
            return new Condition.Some(path, Condition.Joined.all(tests(node, element)));
        }
        return some(node, path, parts.fields());
    }

    private Condition some(YamlNode node, FieldPath path, List<Field> parts) {
        Map<String, Field> named = new LinkedHashMap<>();
        parts.forEach(field -> named.put(field.name(), field));
        return new Condition.Some(path, new ConditionReader(named, List.of(named), lists).whole(node));
    }

    /** Lists hold addresses, so for any other type it is another word for {@code oneOf}. */
    private Condition in(YamlNode node, FieldPath path) {
        boolean mayBeEither =
                path.type().wire().equals(FieldType.ASSET) || path.type().wire().equals(FieldType.CELL);
        if (mayBeEither ? !node.isScalar() : !path.type().takes("address")) {
            return oneOf(node, path);
        }
        // By its name and not by what it holds, so that editing a list does not reset an alert.
        String named = node.items().stream()
                .filter(item -> !item.isBlank())
                .map(YamlNode::text)
                .collect(Collectors.joining(", "));
        return among(path, lists.apply(node), "is in " + named);
    }

    private Condition oneOf(YamlNode node, FieldPath path) {
        if (node.items().isEmpty()) {
            throw node.error("the list is empty, so no event could match");
        }
        FieldType type = path.type();
        if (type.isInteger()) {
            return new Condition.Numeric(path, NumberTest.oneOf(node, type));
        }
        Set<String> wanted = new LinkedHashSet<>();
        for (YamlNode item : node.items()) {
            String literal = Literals.text(item, type);
            wanted.add(literal);
            // SQLite has no truth values but 1 and 0.
            if (type.wire().equals(FieldType.CELL) && literal.matches("true|false|1|0")) {
                wanted.addAll(literal.matches("true|1") ? List.of("true", "1") : List.of("false", "0"));
            }
            if (type.wire().equals("address")
                    && !hasMuxedId(path)
                    && !type.addressPrefixes().contains("M")) {
                StrKeys.muxed(literal).ifPresent(muxed -> {
                    throw item.error(
                            "this muxed address would never match: events give one only as `to` with a u64 field `"
                                    + MUXED_ID + "`. Write " + muxed.holder()
                                    + " in its place, or if the contract emits muxed addresses whole, add muxed to the `kinds` of "
                                    + path.name());
                });
            }
        }
        return among(path, wanted::contains, "is " + String.join(" or ", wanted));
    }

    private Condition among(FieldPath path, Predicate<String> wanted, String words) {
        boolean mayBeMuxed = hasMuxedId(path);
        return new Condition.Value(
                path,
                (value, event) -> {
                    String text = ScJson.text(value);
                    return wanted.test(text)
                            || (path.type().wire().equals(FieldType.ASSET) && wanted.test(event.contractId()))
                            || (mayBeMuxed
                                    && event.fields().get(MUXED_ID) instanceof ScInt id
                                    && new StrKeys.Muxed(text, id.value())
                                            .strkey()
                                            .filter(wanted)
                                            .isPresent());
                },
                words);
    }

    /** Tokens give a muxed recipient as its account and its id. */
    private boolean hasMuxedId(FieldPath path) {
        return path.name().equals("to")
                && peers.stream()
                        .map(peer -> peer.get(MUXED_ID))
                        .anyMatch(id -> id != null && id.type().wire().matches("u64|integer|any"));
    }
}
