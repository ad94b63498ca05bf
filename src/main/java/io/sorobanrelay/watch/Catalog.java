package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.StoredEvent;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The watches and alerts that the settings and the definition files ask for.
 *
 * @param byId the watches in their order
 * @param alertings by watch id
 * @param leads those of which the one furthest behind gives the service's single figures of lag; none stands for all
 * @param notes what was left off and why, for the log
 * @param problems what stops the service from starting; tools that send nothing may ignore them
 * @param refusals the edits since the start that are not in force
 */
public record Catalog(
        Map<String, Watch> byId,
        Map<String, Alerting> alertings,
        List<Watch> leads,
        List<String> notes,
        List<String> problems,
        List<Refusal> refusals) {
    /** @param name of the definition whose last good version stays in force; null for a file that has had none */
    public record Refusal(@Nullable String name, String error) {}

    public List<Watch> watches() {
        return List.copyOf(byId.values());
    }

    public Optional<Watch> watch(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** By its short name, its schema's name or its id. */
    public Optional<Watch> find(String name) {
        return byId.values().stream()
                .filter(watch -> Stream.of(watch.source(), watch.schema().name(), watch.id())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    /** The watch whose events name a group's contracts. */
    public Optional<Watch> factory(Watch group) {
        return Optional.ofNullable(group.scope().discovery()).flatMap(discovery -> find(discovery.contract()));
    }

    /** All that decides which contracts are discovered for a watch; empty if none are. */
    public String discoveryRule(Watch watch) {
        Scope.Discovery discovery = watch.scope().discovery();
        return discovery == null
                ? ""
                : factory(watch).orElseThrow().id() + " " + discovery.event() + " " + discovery.field();
    }

    /** By watch id, the groups whose contracts its events name. */
    public Map<String, List<Watch>> discoverers() {
        return byId.values().stream()
                .filter(group -> factory(group).isPresent())
                .collect(Collectors.groupingBy(
                        group -> factory(group).orElseThrow().id()));
    }

    /** By watch id, a digest of all that decides what is stored for its history. */
    public Map<String, String> digests() {
        Map<String, List<Watch>> discoverers = discoverers();
        return byId.values().stream()
                .collect(Collectors.toMap(
                        Watch::id,
                        watch -> DigestUtils.sha256Hex(Stream.of(
                                        Stream.of(
                                                watch.id(),
                                                watch.reading(),
                                                watch.listDigest(),
                                                discoveryRule(watch),
                                                "from " + watch.startLedger()),
                                        watch.tables().stream().map(table -> table.name() + table.fingerprint()),
                                        discoverers.getOrDefault(watch.id(), List.of()).stream()
                                                .map(group -> group.id() + discoveryRule(group)))
                                .flatMap(parts -> parts)
                                .sorted()
                                .toList()
                                .toString())));
    }

    /** A contract that is not followed has one that tells nobody. */
    public Alerting alerting(String id) {
        Alerting alerting = alertings.get(id);
        return alerting != null ? alerting : new Alerting(Schema.none(id), Map.of());
    }

    /**
     * How a row is shown. A contract's own definition wins over a group's, unless that group's events were asked for. Those of a
     * definition that is gone are still served, in their generic form.
     */
    public Schema schema(StoredEvent event, EventSet selected) {
        String contractId = event.raw().contractId();
        Optional<Watch> group = Optional.ofNullable(event.watch()).flatMap(this::watch);
        return (selected.isGroup() ? group : watch(contractId).or(() -> group))
                .map(Watch::schema)
                .orElseGet(() -> Schema.none(contractId));
    }

    /** All that are sent to. */
    public List<Destination> destinations() {
        return byId.keySet().stream()
                .map(this::alerting)
                .flatMap(alerting -> Stream.concat(alerting.audience().stream(), alerting.sinks().stream()))
                .distinct()
                .toList();
    }

    /** Without the other watches. Its leads stay, since only a plug-in names any, for routes that are open to all. */
    Catalog only(Predicate<Watch> kept) {
        Map<String, Watch> some = new LinkedHashMap<>(byId);
        some.values().removeIf(kept.negate());
        return new Catalog(some, alertings, leads, notes, problems, refusals);
    }

    public Catalog refusing(List<Refusal> refused) {
        return new Catalog(byId, alertings, leads, notes, problems, refused);
    }

    /** Whether nothing but the refusals can differ. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isVersionOf(Catalog other) {
        return byId == other.byId;
    }

    public Optional<WatchProgress> lead(Map<String, WatchProgress> progress) {
        return (leads.isEmpty() ? byId.values() : leads)
                .stream()
                        .map(watch -> progress.get(watch.id()))
                        .filter(Objects::nonNull)
                        .max(Comparator.comparing(
                                known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }
}
