package io.sorobanrelay.definition.schema;

import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that a definition can name: those of the wire, and the ones under its {@code types}. */
public final class FieldTypes {
    public static final int MAX_DECIMALS = 77;
    private static final Map<String, String> ADDRESS_KINDS =
            new TreeMap<>(Map.of("account", "G", "contract", "C", "muxed", "M", "balance", "B", "pool", "L"));

    /** Named types can double in size at each level, so a short file could otherwise describe a vast one. */
    private static final int MAX_SIZE = 1000;

    private static final int MAX_DEPTH = 16;
    private static final List<String> STRUCTURES = List.of("tuple", "fields", "items", "keys");

    private final Map<String, FieldType> known = new LinkedHashMap<>();
    private final Map<String, YamlNode> declared = new LinkedHashMap<>();
    private final Set<String> reading = new HashSet<>();

    public FieldTypes(Collection<YamlNode> types) {
        Stream.concat(FieldType.INTEGERS.stream(), FieldType.OTHERS.stream())
                .forEach(wire -> known.put(wire, FieldType.plain(wire)));
        for (YamlNode type : types) {
            if (known.containsKey(type.name())) {
                throw type.error(type.name() + " is a built-in type; choose another name");
            }
            declared.put(type.name(), type);
        }
        types.forEach(this::define);
    }

    /** In any order, since a file's own types come after those of the file that it extends. */
    private FieldType define(YamlNode node) {
        FieldType type = known.get(node.name());
        if (type == null) {
            reading.add(node.name());
            if (reading.size() > MAX_DEPTH) {
                throw node.error("types name each other more than " + MAX_DEPTH + " deep");
            }
            type = read(node);
            reading.remove(node.name());
            known.put(node.name(), type);
        }
        return type;
    }

    /** From a name such as {@code i128} or {@code amount?}, or from a map that refines one or gives its parts. */
    FieldType read(YamlNode node) {
        if (!node.isMap()) {
            return named(node);
        }
        node.allowing(
                "type",
                "decimals",
                "symbol",
                "token",
                "shownIn",
                "labels",
                "otherLabel",
                "time",
                "min",
                "max",
                "kinds",
                "tuple",
                "fields",
                "items",
                "keys",
                "values");
        Optional<YamlNode> parts =
                STRUCTURES.stream().flatMap(key -> node.find(key).stream()).findFirst();
        return parts.isPresent() ? structured(node, parts.get()) : refined(node);
    }

    private FieldType structured(YamlNode node, YamlNode parts) {
        String wire = parts.name().matches("fields|keys") ? "map" : "vec";
        FieldType base = (parts.name().equals("keys")
                        ? node.allowing("type", "keys", "values")
                        : node.allowing("type", parts.name()))
                .find("type")
                .map(this::named)
                .orElse(FieldType.plain(wire));
        if (!base.wire().equals(wire)) {
            throw parts.error(parts.name() + " does not apply to the type " + base.wire());
        }
        Structure structure = switch (parts.name()) {
            case "items" -> new Structure.Items(read(parts));
            case "keys" -> new Structure.Entries(read(parts), read(node.get("values")));
            case "tuple" -> new Structure.Tuple(fields(parts));
            default -> new Structure.Struct(fields(parts));
        };
        FieldType type = FieldType.of(structure, base.optional());
        if (type.size() > MAX_SIZE) {
            throw node.error(node.name() + " has more than " + MAX_SIZE + " parts in all");
        }
        return type;
    }

    private List<Field> fields(YamlNode parts) {
        if (parts.entries().isEmpty()) {
            throw parts.error(parts.name() + " names no parts");
        }
        return parts.entries().values().stream()
                .map(part -> Field.read(part, this))
                .toList();
    }

    private FieldType refined(YamlNode node) {
        FieldType base = named(node.find("type")
                .orElseThrow(() -> node.error(node.name() + " needs `type`"
                        + (declared.size() > 1
                                ? ", unless it is to change one of: "
                                        + String.join(
                                                ", ",
                                                declared.keySet().stream()
                                                        .filter(name -> !name.equals(node.name()))
                                                        .toList())
                                : ""))));
        for (YamlNode option : node.entries().values()) {
            boolean applies = option.name().equals("kinds") ? base.wire().equals("address") : base.isInteger();
            if (option.name().equals("values")) {
                throw option.error("values goes with `keys`");
            }
            if (!applies && !option.name().equals("type")) {
                throw option.error(option.name() + " does not apply to the type " + base.wire());
            }
        }
        FieldType.TokenField token = node.find("token")
                .or(() -> node.find("shownIn").filter(any -> !base.isTokenAmount()))
                .map(given -> new FieldType.TokenField(
                        given.text(),
                        given.name().equals("shownIn")
                                ? FieldType.TokenField.Use.SHOWS
                                : FieldType.TokenField.Use.COUNTS))
                .orElse(base.token());
        boolean replaced = token != null && token.use() == FieldType.TokenField.Use.COUNTS;
        int decimals = replaced
                ? 0
                : node.find("decimals").map(given -> given.count(MAX_DECIMALS)).orElse(base.decimals());
        String symbol = replaced ? "" : node.find("symbol").map(YamlNode::text).orElse(base.symbol());
        return new FieldType(
                base.wire(),
                base.optional(),
                decimals,
                // A built-in's word for an amount whose decimals it cannot know would be false once a file gives them.
                decimals > 0 && symbol.equals("base units") ? "" : symbol,
                node.find("labels").map(FieldTypes::labels).orElse(base.labels()),
                node.find("otherLabel").map(YamlNode::text).orElse(base.otherLabel()),
                node.find("time").isPresent() ? time(node.get("time")) : base.time(),
                node.find("min").map(YamlNode::integer).orElse(base.min()),
                node.find("max").map(YamlNode::integer).orElse(base.max()),
                node.find("kinds").map(FieldTypes::addressPrefixes).orElse(base.addressPrefixes()),
                base.structure(),
                token);
    }

    private static @Nullable ChronoUnit time(YamlNode node) {
        if (node.text().equalsIgnoreCase("ms")) {
            return ChronoUnit.MILLIS;
        }
        try {
            return Parsers.flag(node.text()) ? ChronoUnit.SECONDS : null;
        } catch (IllegalArgumentException e) {
            throw node.error("time is true for seconds, ms for milliseconds, or false");
        }
    }

    private FieldType named(YamlNode node) {
        boolean optional = node.text().endsWith("?");
        String name =
                optional ? node.text().substring(0, node.text().length() - 1).strip() : node.text();
        YamlNode own = declared.get(name);
        String spelled = own != null && !reading.contains(name) ? name : name.toLowerCase(Locale.ROOT);
        own = declared.get(spelled);
        if (reading.contains(spelled) || (reading.contains(name) && own == null && !known.containsKey(spelled))) {
            throw node.error("the type " + name + " is made of itself; write `any` where it recurs");
        }
        FieldType type = own == null ? known.get(spelled) : define(own);
        if (type == null) {
            Set<String> names = new LinkedHashSet<>(known.keySet());
            names.addAll(declared.keySet());
            throw node.error("unknown type `" + name + "`; the types are " + String.join(", ", names));
        }
        return optional ? type.asOptional() : type;
    }

    private static Map<BigInteger, String> labels(YamlNode node) {
        Map<BigInteger, String> labels = new HashMap<>();
        for (YamlNode label : node.entries().values()) {
            if (!label.name().matches("-?\\d{1,80}")) {
                throw label.error("a label is written `number: text`");
            }
            labels.put(new BigInteger(label.name()), label.text());
        }
        return labels;
    }

    private static String addressPrefixes(YamlNode node) {
        return node.items().stream()
                .map(kind -> Optional.ofNullable(ADDRESS_KINDS.get(kind.text()))
                        .orElseThrow(() ->
                                kind.error("the kinds of address are " + String.join(", ", ADDRESS_KINDS.keySet()))))
                .collect(Collectors.joining());
    }
}
