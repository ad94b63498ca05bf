package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.webhook.Webhook;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The contracts that the settings ask for.
 *
 * @param notes what was left off and why, for the log
 * @param problems what stops the service from starting; tools that send nothing may ignore them
 */
public record Catalog(
        List<Watch> contracts, Map<Destination, Webhook> webhooks, List<String> notes, List<String> problems) {

    /** What the service runs. */
    public static Catalog forService(Config config) {
        return new CatalogBuilder(config, DefinitionFolder.read(config)).build(true);
    }

    /** Every contract that the settings name, whether or not the service could announce it. */
    public static Catalog forTool(Config config) {
        return new CatalogBuilder(config, DefinitionFolder.read(config)).build(false);
    }

    /** By its short name, its definition's name or its id. */
    public Optional<Watch> find(String name) {
        return contracts.stream()
                .filter(contract -> Stream.of(
                                contract.source(), contract.definition().name(), contract.id())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    /** A contract that is no longer followed has no definition, but its events are still served. */
    public Watch withId(String id) {
        for (Watch contract : contracts) {
            if (contract.id().equals(id)) {
                return contract;
            }
        }
        return storedOnly(id);
    }

    public Optional<Watch> streams() {
        return contracts.stream()
                .filter(contract -> contract.role() == Watch.Role.STREAM)
                .findFirst();
    }

    /** The contract that single figures of lag are about: the stream contract, or else the one furthest behind. */
    public Optional<WatchProgress> lead(Map<String, WatchProgress> progress) {
        return streams().map(List::of).orElse(contracts).stream()
                .map(contract -> progress.get(contract.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparing(
                        known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }

    public boolean has(Watch.Role role) {
        return contracts.stream().anyMatch(contract -> contract.role() == role);
    }

    /** A contract with no definition, which is stored and never announced. */
    public static Watch storedOnly(String id) {
        return new Watch(id, id, Watch.Role.OTHER, Schema.none(id), List.of(), List.of(), null);
    }
}
