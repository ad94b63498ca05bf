package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.definition.schema.EventSchema.Shape;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the {@link Schema} of a definition file, or says at which line it is wrong. */
public final class SchemaReader {
    private SchemaReader() {}

    public static Schema read(String name, YamlNode file) {
        FieldTypes types = new FieldTypes(file.children("types"));
        Map<String, EventSchema> events = new LinkedHashMap<>();
        file.children("events").forEach(event -> events.put(event.name(), event(event, types)));
        for (EventSchema observed : new ObservationReader(types).read(file)) {
            if (events.put(observed.name(), observed) != null) {
                throw file.get("events")
                        .get(observed.name())
                        .error(
                                observed.name() + " is described under `"
                                        + ObservationReader.section(requireNonNull(observed.observation())
                                                .kind()) + "`, so give it its template and the like there");
            }
        }
        return new Schema(
                name,
                file.find("limits").map(SchemaReader::limits).orElse(Schema.Limits.NETWORK),
                events,
                null,
                Facts.NONE);
    }

    /** A file laid over its base. An event with {@code merge: false} takes the place of the base's, and inherits nothing. */
    public static YamlNode merge(YamlNode base, YamlNode file) {
        YamlNode kept = base;
        for (YamlNode own : file.children("events")) {
            for (YamlNode other : isMerged(own) ? List.<YamlNode>of() : base.children("events")) {
                kept = isSameEvent(own, other) ? kept.without(List.of("events", other.name())) : kept;
            }
        }
        return file.over(kept);
    }

    public static boolean isSameEvent(YamlNode one, YamlNode other) {
        return one.name().equals(other.name()) || match(one).equals(match(other));
    }

    private static boolean isMerged(YamlNode event) {
        return event.find("merge").map(YamlNode::flag).orElse(true);
    }

    private static List<String> match(YamlNode event) {
        return event.find("match")
                .map(given -> given.items().stream().map(YamlNode::text).toList())
                .orElse(List.of(event.name()));
    }

    private static Schema.Limits limits(YamlNode node) {
        node.allowing("valueBytes", "topicBytes", "textChars");
        Function<String, Integer> limit = key ->
                node.find(key).map(value -> value.count(XdrReader.MAX_BYTES)).orElse(XdrReader.MAX_BYTES);
        return new Schema.Limits(limit.apply("valueBytes"), limit.apply("topicBytes"), limit.apply("textChars"));
    }

    private static EventSchema event(YamlNode node, FieldTypes types) {
        node.allowing(
                "match",
                "topics",
                "fields",
                "value",
                "subject",
                "announce",
                "silent",
                "when",
                "template",
                "merge",
                "computed");
        List<String> match = match(node);
        boolean upgrade =
                match.equals(List.of(Upgrade.NAME)) && node.children("fields").isEmpty();
        Topics topics = node.find("topics")
                .map(given -> Topics.read(given, types))
                .orElse(upgrade ? Upgrade.SCHEMA.topics() : Topics.NONE);
        Map<String, Field> all = new LinkedHashMap<>();
        topics.fields().forEach(field -> all.put(field.name(), field));
        List<Field> fields = new ArrayList<>();
        for (YamlNode given : node.children("fields")) {
            Field field = Field.read(given, types);
            if (all.put(field.name(), field) != null) {
                throw given.error(field.name() + " is both a topic and a field");
            }
            fields.add(field);
        }
        return new EventSchema(node.name(), match, topics, fields, shapes(node), subject(node, all));
    }

    static @Nullable String subject(YamlNode event, Map<String, Field> fields) {
        return event.find("subject")
                .map(named -> field(event, named, fields).name())
                .orElse(null);
    }

    private static Field field(YamlNode event, YamlNode where, Map<String, Field> fields) {
        String name = where.text();
        String problem = "this event has no field `" + name + "`; it has " + String.join(", ", fields.keySet());
        return Optional.ofNullable(fields.get(name))
                .orElseThrow(() -> where.isInFileOf(event)
                        ? where.error(problem)
                        : event.error(problem + ". That field is the `subject` that it inherits, so give it another"));
    }

    static Set<Shape> shapes(YamlNode event) {
        YamlNode node = event.find("value").orElse(null);
        return node == null
                ? Set.of(Shape.MAP)
                : node.items().stream()
                        .map(shape -> Shape.valueOf(
                                shape.as(Parsers.oneOf("map", "list", "bare")).toUpperCase(Locale.ROOT)))
                        .collect(Collectors.toSet());
    }
}
