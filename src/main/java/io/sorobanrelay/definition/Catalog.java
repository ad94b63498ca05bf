package io.sorobanrelay.definition;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.delivery.Destination;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The watches and alerts that the settings and the definition files ask for.
 *
 * @param byKey the watches in their order
 * @param alertings by key
 * @param leads those of which the one furthest behind gives the service's single figures of lag; none stands for all
 * @param notes what was left off and why, for the log
 * @param problems what stops the service from starting; tools that send nothing may ignore them
 * @param refusals the edits since the start that are not in force
 * @param edition counts the edits of files since the start. A change of a managed list is none
 */
public record Catalog(
        Map<String, Watch> byKey,
        Map<String, Alerting> alertings,
        List<Watch> leads,
        List<String> notes,
        List<String> problems,
        List<Refusal> refusals,
        long edition) {
    /** @param name of the definition whose last good version stays in force; null for a file that has had none */
    public record Refusal(@Nullable String name, String error) {}

    public List<Watch> watches() {
        return List.copyOf(byKey.values());
    }

    public Optional<Watch> watch(String id) {
        return Optional.ofNullable(byKey.get(id));
    }

    /** By its short name, its schema's name or its id. */
    public Optional<Watch> find(String name) {
        return byKey.values().stream()
                .filter(watch -> Stream.of(watch.source(), watch.schema().name(), watch.key())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    /** The watch whose events name a group's contracts. */
    public Optional<Watch> factory(Watch group) {
        return Optional.ofNullable(group.scope().discovery()).flatMap(discovery -> find(discovery.contract()));
    }

    /** By key, the groups whose contracts its events name. */
    public Map<String, List<Watch>> discoverers() {
        return byKey.values().stream()
                .filter(group -> factory(group).isPresent())
                .collect(Collectors.groupingBy(
                        group -> factory(group).orElseThrow().key()));
    }

    /** By key. */
    public Map<String, Digests> digests() {
        Map<String, List<Watch>> discoverers = discoverers();
        return byKey.values().stream()
                .collect(Collectors.toMap(
                        Watch::key,
                        watch -> Digests.of(this, watch, discoverers.getOrDefault(watch.key(), List.of()))));
    }

    /** A watch's factory, that one's factory, and so on, each once. */
    public List<Watch> factories(Watch group) {
        Map<String, Watch> above = new LinkedHashMap<>();
        Optional<Watch> next = factory(group);
        while (next.isPresent() && above.putIfAbsent(next.get().key(), next.get()) == null) {
            next = factory(next.get());
        }
        return List.copyOf(above.values());
    }

    /** How an event of the watch with this key is shown. Those of a definition that is gone are served in their generic form. */
    public Schema schema(String key, RawEvent event) {
        return watch(key).map(Watch::schema).orElseGet(() -> Schema.none(event.contractId()));
    }

    /** A contract that is not followed has one that tells nobody. */
    public Alerting alerting(String id) {
        Alerting alerting = alertings.get(id);
        return alerting != null ? alerting : new Alerting(Schema.none(id), Map.of());
    }

    /** All that are sent to. */
    public List<Destination> destinations() {
        return byKey.keySet().stream()
                .map(this::alerting)
                .flatMap(alerting -> Stream.concat(alerting.audience().stream(), alerting.sinks().stream()))
                .distinct()
                .toList();
    }

    /** Without the other watches, and the tables whose queries use those. Its leads stay, since only a plug-in names any, for routes that are open to all. */
    Catalog only(Predicate<Watch> kept) {
        Map<String, Watch> some = new LinkedHashMap<>(byKey);
        if (some.values().removeIf(kept.negate())) {
            QueryInputs inputs = new QueryInputs(this);
            some.replaceAll((key, watch) -> watch.withOnly(table -> table.query() == null
                    || inputs.definitionsBehind(watch, table).allMatch(kept)));
        }
        return new Catalog(some, alertings, leads, notes, problems, refusals, edition);
    }

    /** These watches alone, each starting near the tip, for a trial on a chain that has no history. */
    public Catalog forTrial(Set<String> keys) {
        Map<String, Watch> some = new LinkedHashMap<>(byKey);
        some.keySet().retainAll(keys);
        some.replaceAll((key, watch) -> watch.withoutStart());
        return new Catalog(some, alertings, List.of(), notes, problems, refusals, edition);
    }

    public Catalog refusing(List<Refusal> refused) {
        return new Catalog(byKey, alertings, leads, notes, problems, refused, edition);
    }

    /** In the place of an earlier one. */
    public Catalog after(Catalog earlier, boolean edited) {
        return new Catalog(
                byKey, alertings, leads, notes, problems, earlier.refusals, earlier.edition + (edited ? 1 : 0));
    }

    /** The definitions that have a managed list of this name, which is in lower case. */
    public List<Watch> declaring(String list) {
        return byKey.values().stream()
                .filter(watch -> watch.lists().declared().contains(list))
                .toList();
    }

    /** Whether some managed list may have changed since it was built. */
    public boolean isBehind(long listsVersion) {
        return byKey.values().stream()
                .map(Watch::lists)
                .anyMatch(lists -> !lists.declared().isEmpty() && lists.version() != listsVersion);
    }

    /** Whether nothing but the refusals can differ. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSameAs(Catalog other) {
        return byKey == other.byKey;
    }
}
