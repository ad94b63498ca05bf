package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.stellar.RawEvent;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The watches and alerts that the settings and the definition files ask for.
 *
 * @param alerts by watch id
 * @param leads those of which the one furthest behind gives the service's single figures of lag
 * @param notes what was left off and why, for the log
 * @param problems what stops the service from starting; tools that send nothing may ignore them
 */
public record Catalog(
        List<Watch> watches, Map<String, Alert> alerts, List<Watch> leads, List<String> notes, List<String> problems) {
    /** By its short name, its schema's name or its id. */
    public Optional<Watch> find(String name) {
        return watches.stream()
                .filter(watch -> Stream.of(watch.source(), watch.schema().name(), watch.id())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    /** A contract that is not followed has one that tells nobody. */
    public Alert alert(String id) {
        Alert alert = alerts.get(id);
        return alert != null ? alert : new Alert(Schema.none(id), Map.of());
    }

    /** The events of a contract that is no longer followed are still served, in their generic form. */
    public Schema schema(String id) {
        return alert(id).schema();
    }

    public DecodedEvent decode(RawEvent event) {
        return schema(event.contractId()).decode(event);
    }

    /** All that are sent to. */
    public List<Destination> destinations() {
        return watches.stream()
                .flatMap(watch -> alert(watch.id()).destinations().stream())
                .distinct()
                .toList();
    }

    public Optional<WatchProgress> lead(Map<String, WatchProgress> progress) {
        return leads.stream()
                .map(watch -> progress.get(watch.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparing(
                        known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }
}
