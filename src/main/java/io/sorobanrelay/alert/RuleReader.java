package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.ConditionReader;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.definition.schema.Observation;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads how each of a definition's events is announced, and what each alert changes about that. */
public final class RuleReader {
    private final YamlNode file;
    private final Schema schema;
    private final Function<YamlNode, Predicate<String>> lists;
    private final List<Lookup> lookups;
    private final Map<String, Rule> own = new LinkedHashMap<>();

    /** @param lists gives the addresses that a list's name, a file or the node itself holds */
    public RuleReader(YamlNode file, Schema schema, Function<YamlNode, Predicate<String>> lists) {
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
                .or(() -> Optional.ofNullable(
                        name.matches("call\\.\\w{1,32}") ? schema.events().get(Observation.OTHER_CALLS) : null))
                .or(() -> Optional.of(Upgrade.SCHEMA)
                        .filter(known -> name.equals(Upgrade.NAME) && schema.wallets() == null));
    }

    Map<String, Field> fields(String event) {
        return Field.byName(event(event).map(EventSchema::allFields).orElse(List.of()));
    }

    Function<YamlNode, Predicate<String>> lists() {
        return lists;
    }

    private Rule ofEvent(String name) {
        EventSchema event = event(name).orElseThrow();
        YamlNode node = event.nodeIn(file);
        Map<String, Field> fields = fields(name);
        MessageTemplate template = node.find("template")
                .map(source -> MessageTemplate.read(source, withLookups(fields.values(), Set.of(name)), List.of()))
                .orElseGet(() -> MessageTemplate.standard(event, fields.values()));
        boolean announced = node.find("announce").map(YamlNode::flag).orElse(event.observation() == null);
        return rule(node, name, Map.of(name, fields), announced, false, template);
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
        Map<String, Field> shown = new LinkedHashMap<>(requireNonNull(events.get(name)));
        events.values().forEach(peer -> peer.forEach(shown::putIfAbsent));
        Rule base = own.getOrDefault(name, Rule.GENERIC);
        MessageTemplate words = template.map(
                        source -> MessageTemplate.read(source, withLookups(shown.values(), events.keySet()), variables))
                .or(() -> Optional.ofNullable(base.template()))
                .or(() -> event(name).map(upgrade -> MessageTemplate.standard(upgrade, upgrade.allFields())))
                .orElse(null);
        return rule(alert, name, events, true, base.silent(), words);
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
            Map<String, Map<String, Field>> peers,
            boolean announced,
            boolean silentUnlessSaid,
            @Nullable MessageTemplate template) {
        List<Condition> given = node.find("when")
                .map(new ConditionReader(requireNonNull(peers.get(event)), peers.values(), lists)::read)
                .orElse(List.of());
        List<Condition> conditions =
                event(event).map(known -> Condition.withDefaults(given, known)).orElse(given);
        List<String> tokens = tokensShown(node, event);
        return new Rule(
                announced,
                node.find("silent").map(YamlNode::flag).orElse(silentUnlessSaid),
                schema.wallets() == null || Condition.anyNames(conditions, "verified"),
                schema.wallets() == null || Condition.anyNames(conditions, "amount"),
                conditions,
                template,
                lookups.stream()
                        .filter(lookup -> template != null
                                && lookup.fields().stream()
                                        .map(Field::name)
                                        .anyMatch(name -> template.shows(name) || tokens.contains(name)))
                        .toList(),
                event(event).isEmpty(),
                node.find("each")
                        .flatMap(path -> Each.find(path, fields(event)))
                        .orElse(null));
    }

    /** The fields, of the event or of a look-up, that name the tokens which its amounts are shown in. */
    private List<String> tokensShown(YamlNode node, String event) {
        Collection<Field> own = fields(event).values();
        Map<String, Field> known = Field.byName(withLookups(own, Set.of(event)));
        List<String> paths = ShownTokens.paths(own).toList();
        for (String path : paths) {
            if (!known.containsKey(path) || !known.get(path).type().takes("address")) {
                throw node.error("an amount of " + event + " has `shownIn: " + path
                        + "`, but neither that event nor a look-up has such an address");
            }
        }
        return paths;
    }
}
