package io.sorobanrelay.definition.schema;

import io.sorobanrelay.platform.config.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The topics after an event's match.
 *
 * @param forms each names them in order; an event is read by the first that fits
 * @param fields every name of any form, optional unless all forms require it
 */
public record Topics(List<List<Field>> forms, List<Field> fields) {
    static final Topics NONE = new Topics(List.of(List.of()), List.of());

    /** From a map of names and types, or a list of such maps. */
    static Topics read(YamlNode node, FieldTypes types) {
        if (node.items().isEmpty()) {
            throw node.error("the list is empty, so no event could fit");
        }
        Map<String, FieldType> named = new LinkedHashMap<>();
        List<List<Field>> forms = node.items().stream()
                .map(form -> form.entries().values().stream()
                        .map(topic -> {
                            Field field = Field.read(topic, types);
                            FieldType first = named.computeIfAbsent(field.name(), name -> field.type());
                            if (!first.asOptional().equals(field.type().asOptional())) {
                                throw topic.error(field.name() + " has another type in an earlier form;"
                                        + " give both one type, such as integer, text or any");
                            }
                            return field;
                        })
                        .toList())
                .toList();
        return new Topics(
                forms,
                named.entrySet().stream()
                        .map(entry -> new Field(entry.getKey(), entry.getValue()))
                        .map(field -> forms.stream().allMatch(form -> form.contains(field))
                                ? field
                                : new Field(field.name(), field.type().asOptional()))
                        .toList());
    }

    /** What {@link #fields} leaves unsaid about how an event is read. */
    String layout() {
        return forms.size() == 1
                ? Integer.toString(fields.size())
                : forms.stream()
                        .map(form -> form.stream().map(Field::constraints).toList())
                        .toList()
                        .toString();
    }
}
