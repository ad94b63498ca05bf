package io.sorobanrelay.definition.schema;

import io.sorobanrelay.platform.config.YamlNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A named topic, a named part of an event's value, or a value that the definition adds to the event.
 *
 * @param origin a digest of how an added value comes about. It is empty for any other
 */
public record Field(String name, FieldType type, String origin) {
    public Field(String name, FieldType type) {
        this(name, type, "");
    }

    public static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w{0,63}");

    public static Field read(YamlNode node, FieldTypes types) {
        return new Field(nameOf(node), types.read(node));
    }

    public static String nameOf(YamlNode node) {
        if (!NAME.matcher(node.name()).matches()) {
            throw node.error("a field's name is letters, digits and _, starting with a letter");
        }
        return node.name();
    }

    /** In their order. */
    public static Map<String, Field> byName(Collection<Field> fields) {
        Map<String, Field> all = new LinkedHashMap<>();
        fields.forEach(field -> all.put(field.name(), field));
        return all;
    }

    /** All that decides how a value is read. */
    public String constraints() {
        return name + type.constraints();
    }
}
