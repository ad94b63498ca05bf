package io.sorobanrelay.contract;

import io.sorobanrelay.config.YamlNode;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The types that a definition can name: those of the wire, and the ones under its {@code types}. */
public final class FieldTypes {
    private static final int MAX_DECIMALS = 77;
    private static final Map<String, String> ADDRESS_KINDS =
            new TreeMap<>(Map.of("account", "G", "contract", "C", "muxed", "M", "balance", "B", "pool", "L"));

    private final Map<String, FieldType> known = new LinkedHashMap<>();

    public FieldTypes(Collection<YamlNode> declared) {
        Stream.concat(FieldType.INTEGERS.stream(), FieldType.OTHERS.stream())
                .forEach(wire -> known.put(wire, FieldType.plain(wire)));
        for (YamlNode type : declared) {
            if (known.putIfAbsent(type.name(), read(type)) != null) {
                throw type.error(type.name() + " is a built-in type; choose another name");
            }
        }
    }

    /** From a name such as {@code i128} or {@code amount?}, or from a map that refines one. */
    FieldType read(YamlNode node) {
        if (!node.isMap()) {
            return named(node);
        }
        node.allowing("type", "decimals", "symbol", "labels", "otherLabel", "time", "min", "max", "kinds");
        FieldType base = named(node.get("type"));
        for (YamlNode option : node.entries().values()) {
            boolean applies = option.name().equals("kinds") ? base.wire().equals("address") : base.isInteger();
            if (!applies && !option.name().equals("type")) {
                throw option.error(option.name() + " does not apply to the type " + base.wire());
            }
        }
        return new FieldType(
                base.wire(),
                base.optional(),
                node.find("decimals")
                        .map(decimals -> decimals.count(MAX_DECIMALS))
                        .orElse(base.decimals()),
                node.find("symbol").map(YamlNode::text).orElse(base.symbol()),
                node.find("labels").map(FieldTypes::labels).orElse(base.labels()),
                node.find("otherLabel").map(YamlNode::text).orElse(base.otherLabel()),
                node.find("time").map(YamlNode::flag).orElse(base.time()),
                node.find("min").map(YamlNode::integer).orElse(base.min()),
                node.find("max").map(YamlNode::integer).orElse(base.max()),
                node.find("kinds").map(FieldTypes::addressPrefixes).orElse(base.addressPrefixes()));
    }

    private FieldType named(YamlNode node) {
        boolean optional = node.text().endsWith("?");
        String name =
                optional ? node.text().substring(0, node.text().length() - 1).strip() : node.text();
        FieldType type = known.getOrDefault(name, known.get(name.toLowerCase(Locale.ROOT)));
        if (type == null) {
            throw node.error("unknown type `" + name + "`; the types are " + String.join(", ", known.keySet()));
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
