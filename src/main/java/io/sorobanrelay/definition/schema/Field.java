package io.sorobanrelay.definition.schema;

import io.sorobanrelay.platform.config.YamlNode;
import java.util.regex.Pattern;

/** A named topic, or a named part of an event's value. */
public record Field(String name, FieldType type) {
    public static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w{0,63}");

    public static Field read(YamlNode node, FieldTypes types) {
        if (!NAME.matcher(node.name()).matches()) {
            throw node.error("a field's name is letters, digits and _, starting with a letter");
        }
        return new Field(node.name(), types.read(node));
    }

    /** All that decides how a value is read. */
    String constraints() {
        return name + type.constraints();
    }
}
