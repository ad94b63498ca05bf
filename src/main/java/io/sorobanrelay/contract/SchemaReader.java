package io.sorobanrelay.contract;

import io.sorobanrelay.alert.Condition;
import io.sorobanrelay.alert.Lookup;
import io.sorobanrelay.alert.MessageTemplate;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.contract.EventSchema.Shape;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a definition file into a {@link Schema}, or says at which line it is wrong. */
public final class SchemaReader {
    private SchemaReader() {}

    public static Schema read(String name, YamlNode file) {
        FieldTypes types = new FieldTypes(file.children("types"));
        List<Lookup> lookups = file.children("lookups").stream()
                .map(lookup -> lookup(lookup, file, types))
                .toList();
        Map<String, EventSchema> events = new LinkedHashMap<>();
        file.children("events").forEach(event -> events.put(event.name(), event(event, types, lookups)));
        return new Schema(name, file.find("limits").map(SchemaReader::limits).orElse(Schema.Limits.NETWORK), events);
    }

    private static Lookup lookup(YamlNode node, YamlNode file, FieldTypes types) {
        if (!Field.NAME.matcher(node.name()).matches() || node.name().equals("event")) {
            throw node.error("a look-up's name is letters, digits and _, and is not `event`");
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        Lookup.Origin origin;
        if (node.allowing("event", "storage", "fields", "onlyIf").find("event").isPresent()) {
            YamlNode named = node.allowing("event").get("event");
            YamlNode opening = file.find("events")
                    .flatMap(events -> events.find(named.text()))
                    .filter(event -> event.find("subject").isPresent())
                    .orElseThrow(() -> named.error("there is no event `" + named.text() + "` with a subject"));
            topics(opening, types, fields);
            fields(opening.children("fields"), types, fields);
            origin = new Lookup.OpeningEvent(named.text());
        } else {
            List<String> key = node.get("storage").items().stream()
                    .map(part ->
                            part.as(Parsers.matching("\\w{1,32}|\\$subject", "must be a list of symbols and $subject")))
                    .toList();
            if (!key.contains(Lookup.SUBJECT)) {
                throw node.get("storage").error("the key must hold $subject");
            }
            fields(node.get("fields").entries().values(), types, fields);
            origin = new Lookup.StorageEntry(
                    key, node.children("onlyIf").stream().collect(Collectors.toMap(YamlNode::name, YamlNode::text)));
        }
        return new Lookup(
                node.name(),
                origin,
                fields.values().stream()
                        .map(field -> new Field(
                                node.name() + "." + field.name(), field.type().asOptional()))
                        .toList());
    }

    private static Schema.Limits limits(YamlNode node) {
        node.allowing("valueBytes", "topicBytes", "textChars");
        Function<String, Integer> limit = key ->
                node.find(key).map(value -> value.count(XdrReader.MAX_BYTES)).orElse(XdrReader.MAX_BYTES);
        return new Schema.Limits(limit.apply("valueBytes"), limit.apply("topicBytes"), limit.apply("textChars"));
    }

    private static EventSchema event(YamlNode node, FieldTypes types, List<Lookup> lookups) {
        node.allowing("topics", "fields", "value", "subject", "announce", "silent", "when", "template");
        Map<String, Field> all = new LinkedHashMap<>();
        Topics topics = topics(node, types, all);
        List<Field> fields = fields(node.children("fields"), types, all);
        String subject = node.find("subject")
                .map(named -> field(named, named.text(), all).name())
                .orElse(null);
        List<Field> shown = Stream.concat(
                        all.values().stream(),
                        lookups.stream().filter(lookup -> subject != null).flatMap(lookup -> lookup.fields().stream()))
                .toList();
        MessageTemplate template = node.find("template")
                .map(source -> MessageTemplate.read(source, shown))
                .orElseGet(() -> MessageTemplate.standard(all.values()));
        return new EventSchema(
                node.name(),
                topics,
                fields,
                node.find("value").map(SchemaReader::shapes).orElse(Set.of(Shape.MAP)),
                subject,
                node.find("announce").map(YamlNode::flag).orElse(true),
                node.find("silent").map(YamlNode::flag).orElse(false),
                node.children("when").stream()
                        .flatMap(condition ->
                                Condition.read(condition, field(condition, condition.name(), all), all).stream())
                        .toList(),
                template,
                lookups.stream()
                        .filter(lookup -> lookup.fields().stream().anyMatch(template::shows))
                        .toList());
    }

    private static Topics topics(YamlNode event, FieldTypes types, Map<String, Field> all) {
        Topics topics =
                event.find("topics").map(node -> Topics.read(node, types)).orElse(Topics.NONE);
        topics.fields().forEach(field -> all.put(field.name(), field));
        return topics;
    }

    private static List<Field> fields(Collection<YamlNode> nodes, FieldTypes types, Map<String, Field> all) {
        List<Field> fields = new ArrayList<>();
        for (YamlNode node : nodes) {
            Field field = Field.read(node, types);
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
