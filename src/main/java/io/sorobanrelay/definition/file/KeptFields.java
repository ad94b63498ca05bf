package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;

/** Reads a file's {@code keep}. The types of those fields are in the factory's file. */
final class KeptFields {
    private static final int MOST = 8;

    private KeptFields() {}

    /** @param factoryId its contract, if it has one {@code id}. Otherwise its name */
    static List<Field> read(YamlNode discover, Schema factory, String factoryId) {
        YamlNode named = discover.get("event");
        EventSchema event = Optional.ofNullable(factory.events().get(named.text()))
                .orElseThrow(() -> named.error(factory.name() + " has no event `" + named.text() + "`; it has "
                        + String.join(", ", factory.events().keySet())));
        Map<String, Field> fields = Field.byName(event.ownFields());
        List<YamlNode> names = discover.get("keep").items();
        if (names.size() > MOST) {
            throw discover.get("keep").error("keep takes at most " + MOST + " fields");
        }
        return names.stream()
                .map(name -> Optional.ofNullable(fields.get(name.text()))
                        .orElseThrow(() -> name.error(event.name() + " has no field `" + name.text() + "`; it has "
                                + String.join(", ", fields.keySet()))))
                .distinct()
                .map(field -> new Field(
                        field.name(),
                        field.type().asOptional(),
                        digest(factoryId) + shape(event, discover.get("field").text(), field)))
                .toList();
    }

    /** Whether the factory that is in force reads it as the file on disk did. An edit of that file may have been refused. */
    static boolean fits(Field kept, EventSchema event, String naming) {
        return event.ownFields().stream().anyMatch(field -> kept.origin().endsWith(shape(event, naming, field)));
    }

    private static String shape(EventSchema event, String naming, Field field) {
        return digest(event.match() + place(event, naming) + place(event, field.name()) + field.constraints());
    }

    private static String digest(String text) {
        return DigestUtils.sha256Hex(text).substring(0, 10);
    }

    /** A field's name, with all else that decides which value it gets. When an edit changes that, the field is read again. */
    private static String place(EventSchema event, String name) {
        List<String> topics = event.topics().fields().stream().map(Field::name).toList();
        boolean byName = event.shapes().equals(Set.of(EventSchema.Shape.MAP));
        return name + " "
                + (topics.contains(name)
                        ? "topic " + topics.indexOf(name)
                        : byName
                                ? ""
                                : event.fields().stream()
                                        .map(Field::name)
                                        .toList()
                                        .indexOf(name));
    }
}
