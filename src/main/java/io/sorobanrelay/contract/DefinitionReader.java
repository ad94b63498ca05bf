package io.sorobanrelay.contract;

import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.contract.EventDefinition.Shape;
import io.sorobanrelay.stellar.XdrReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns a definition file into a {@link Definition}, or says at which line it is wrong. */
final class DefinitionReader {
    private static final Pattern FIELD_NAME = Pattern.compile("[A-Za-z_]\\w{0,63}");

    private DefinitionReader() {}

    static Definition read(YamlNode file) {
        file.allowing("name", "limits", "types", "events");
        FieldTypes types = new FieldTypes(file.children("types"));
        Map<String, EventDefinition> events = new LinkedHashMap<>();
        file.children("events").forEach(event -> events.put(event.name(), event(event, types)));
        return new Definition(
                file.get("name").text(),
                file.find("limits").map(DefinitionReader::limits).orElse(Definition.Limits.NETWORK),
                events);
    }

    private static Definition.Limits limits(YamlNode node) {
        node.allowing("valueBytes", "topicBytes", "textChars");
        Function<String, Integer> limit = key ->
                node.find(key).map(value -> value.count(XdrReader.MAX_BYTES)).orElse(XdrReader.MAX_BYTES);
        return new Definition.Limits(limit.apply("valueBytes"), limit.apply("topicBytes"), limit.apply("textChars"));
    }

    private static EventDefinition event(YamlNode node, FieldTypes types) {
        node.allowing("topics", "fields", "value", "subject", "announce", "template");
        Map<String, Field> all = new LinkedHashMap<>();
        List<Field> topics = fields(node.children("topics"), types, all);
        List<Field> fields = fields(node.children("fields"), types, all);
        return new EventDefinition(
                node.name(),
                topics,
                fields,
                node.find("value").map(DefinitionReader::shapes).orElse(Set.of(Shape.MAP)),
                node.find("subject")
                        .map(subject -> field(subject, subject.text(), all).name())
                        .orElse(null),
                node.find("announce").map(YamlNode::flag).orElse(true),
                node.find("template")
                        .map(template -> MessageTemplate.read(template, all.values()))
                        .orElseGet(() -> MessageTemplate.standard(all.values())));
    }

    private static List<Field> fields(Collection<YamlNode> nodes, FieldTypes types, Map<String, Field> all) {
        List<Field> fields = new ArrayList<>();
        for (YamlNode node : nodes) {
            if (!FIELD_NAME.matcher(node.name()).matches()) {
                throw node.error("a field's name is letters, digits and _, starting with a letter");
            }
            Field field = new Field(node.name(), types.read(node));
            if (all.put(field.name(), field) != null) {
                throw node.error(field.name() + " is both a topic and a field");
            }
            fields.add(field);
        }
        return fields;
    }

    static Field field(YamlNode where, String name, Map<String, Field> fields) {
        return Optional.ofNullable(fields.get(name))
                .orElseThrow(() -> where.error(
                        "this event has no field `" + name + "`; it has " + String.join(", ", fields.keySet())));
    }

    private static Set<Shape> shapes(YamlNode node) {
        return node.items().stream()
                .map(shape -> Shape.valueOf(
                        shape.as(Parsers.oneOf("map", "list", "bare")).toUpperCase(Locale.ROOT)))
                .collect(Collectors.toSet());
    }
}
