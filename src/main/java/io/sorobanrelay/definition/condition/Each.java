package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has a rule or an alert look at an event once for every item of a list, or entry of a map.
 *
 * @param item the field that holds it. An entry has the parts {@code key} and {@code value}
 */
public record Each(FieldPath path, Field item) {
    public static final String NAME = "each";

    private static final FieldType ANY = FieldType.plain("any");

    /** Empty for an event that has no such field. */
    public static Optional<Each> find(YamlNode node, Map<String, Field> fields) {
        return FieldPath.find(node.text(), fields)
                .map(path -> new Each(path, new Field(NAME, itemType(node, path), path.origin())));
    }

    private static FieldType itemType(YamlNode node, FieldPath path) {
        Structure parts = path.type().structure();
        if (parts instanceof Structure.Items items) {
            return items.type();
        }
        if (parts instanceof Structure.Entries
                || (parts == null && path.type().wire().equals("map"))) {
            Structure.Entries entries =
                    parts instanceof Structure.Entries declared ? declared : new Structure.Entries(ANY, ANY);
            return FieldType.of(
                    new Structure.Struct(List.of(new Field("key", entries.key()), new Field("value", entries.value()))),
                    false);
        }
        if (parts == null && path.type().takes("vec")) {
            return ANY;
        }
        throw node.error("each needs a list, or a map without named parts, but " + path.name() + " is neither");
    }

    public Map<String, Field> addedTo(Map<String, Field> fields) {
        Map<String, Field> all = new LinkedHashMap<>(fields);
        all.put(NAME, item);
        return all;
    }

    /** The event once for each item, in their order. */
    public List<DecodedEvent> of(DecodedEvent event) {
        List<DecodedEvent> all = new ArrayList<>();
        if (event.reading() instanceof DecodedEvent.Matched whole) {
            for (ScVal one : items(path.in(EventValues.of(event)))) {
                Map<String, ScVal> fields = new LinkedHashMap<>(whole.fields());
                fields.put(NAME, one);
                all.add(event.reading(new DecodedEvent.Matched(whole.schema(), fields, whole.lacking(), all.size())));
            }
        }
        return all;
    }

    private List<ScVal> items(ScVal value) {
        if (value instanceof ScMap map) {
            return map.entries().stream().map(this::entry).toList();
        }
        return value instanceof ScVec list ? list.items() : List.of();
    }

    /** A map's entries were not checked when the event was read, unless their amounts needed tokens. */
    private ScVal entry(ScEntry entry) {
        Structure.Entries types = path.type().structure() instanceof Structure.Entries declared
                ? declared
                : new Structure.Entries(ANY, ANY);
        return new ScMap(List.of(
                new ScEntry(new ScText(true, "key"), types.key().fitted(entry.key())),
                new ScEntry(
                        new ScText(true, "value"),
                        types.value().holdsTokenAmounts()
                                ? entry.value()
                                : types.value().fitted(entry.value()))));
    }
}
