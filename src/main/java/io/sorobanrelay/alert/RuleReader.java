package io.sorobanrelay.alert;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.ConditionReader;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the rules of a definition's events, and those that its alerts lay over them. */
public final class RuleReader {
    private final YamlNode file;
    private final Schema schema;
    private final Function<YamlNode, Set<String>> lists;
    private final List<Lookup> lookups;
    private final Map<String, Rule> own = new LinkedHashMap<>();

    /** @param lists gives the addresses that a list's name, a file or the node itself holds */
    public RuleReader(YamlNode file, Schema schema, Function<YamlNode, Set<String>> lists) {
        this.file = file;
        this.schema = schema;
        this.lists = lists;
        FieldTypes types = new FieldTypes(file.children("types"));
        lookups = file.children("lookups").stream()
                .map(lookup -> Lookup.read(lookup, schema, types))
                .toList();
        schema.events().keySet().forEach(name -> own.put(name, ofEvent(name)));
    }

    YamlNode file() {
        return file;
    }

    Schema schema() {
        return schema;
    }

    /** By event name. */
    public Map<String, Rule> ofEvents() {
        return own;
    }

    Optional<EventSchema> event(String name) {
        return Optional.ofNullable(schema.events().get(name))
                .or(() -> Optional.of(Upgrade.SCHEMA)
                        .filter(known -> name.equals(Upgrade.NAME) && schema.wallets() == null));
    }

    Map<String, Field> fields(String event) {
        Map<String, Field> all = new LinkedHashMap<>();
        event(event).ifPresent(known -> known.allFields().forEach(field -> all.put(field.name(), field)));
        return all;
    }

    private Rule ofEvent(String name) {
        YamlNode node = file.get("events").get(name);
        Map<String, Field> fields = fields(name);
        MessageTemplate template = node.find("template")
                .map(source -> MessageTemplate.read(source, withLookups(fields.values(), Set.of(name)), List.of()))
                .orElseGet(() -> MessageTemplate.standard(fields.values()));
        boolean announced = node.find("announce").map(YamlNode::flag).orElse(true);
        return rule(node, name, List.of(fields), announced, false, template);
    }

    /**
     * @param events the fields of each event that the alert hears
     * @param template the alert's own, which may show a field that only another of its events has
     */
    Rule forAlert(
            YamlNode alert,
            String name,
            Map<String, Map<String, Field>> events,
            Optional<YamlNode> template,
            List<String> variables) {
        Map<String, Field> shown = fields(name);
        events.values().forEach(peer -> peer.forEach(shown::putIfAbsent));
        Rule base = own.getOrDefault(name, Rule.GENERIC);
        MessageTemplate words = template.map(
                        source -> MessageTemplate.read(source, withLookups(shown.values(), events.keySet()), variables))
                .or(() -> Optional.ofNullable(base.template()))
                .or(() -> event(name).map(upgrade -> MessageTemplate.standard(upgrade.allFields())))
                .orElse(null);
        return rule(alert, name, events.values(), true, base.silent(), words);
    }

    private List<Field> withLookups(Collection<Field> fields, Set<String> events) {
        List<Field> shown = new ArrayList<>(fields);
        if (events.stream()
                .anyMatch(name -> event(name).map(EventSchema::subject).isPresent())) {
            lookups.forEach(lookup -> shown.addAll(lookup.fields()));
        }
        return shown;
    }

    private Rule rule(
            YamlNode node,
            String event,
            Collection<Map<String, Field>> peers,
            boolean announced,
            boolean silentUnlessSaid,
            @Nullable MessageTemplate template) {
        List<Condition> conditions = node.find("when")
                .map(new ConditionReader(fields(event), peers, lists)::read)
                .orElse(List.of());
        return new Rule(
                announced,
                node.find("silent").map(YamlNode::flag).orElse(silentUnlessSaid),
                schema.wallets() == null || Condition.anyNames(conditions, "verified"),
                schema.wallets() == null || Condition.anyNames(conditions, "amount"),
                conditions,
                template,
                lookups.stream()
                        .filter(lookup -> template != null
                                && lookup.fields().stream().map(Field::name).anyMatch(template::shows))
                        .toList(),
                event(event).isEmpty());
    }
}
