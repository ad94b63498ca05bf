package io.sorobanrelay.contract;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Webhook;
import io.sorobanrelay.store.ContractProgress;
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
public record Watchlist(
        List<Followed> contracts, Map<Destination, Webhook> webhooks, List<String> notes, List<String> problems) {

    /** What the service runs. */
    public static Watchlist forService(Config config) {
        return new WatchlistBuilder(config, DefinitionFolder.read(config)).build(true);
    }

    /** Every contract that the settings name, whether or not the service could announce it. */
    public static Watchlist forTool(Config config) {
        return new WatchlistBuilder(config, DefinitionFolder.read(config)).build(false);
    }

    /** By its short name, its definition's name or its id. */
    public Optional<Followed> find(String name) {
        return contracts.stream()
                .filter(contract -> Stream.of(
                                contract.source(), contract.definition().name(), contract.id())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    /** A contract that is no longer followed has no definition, but its events are still served. */
    public Followed withId(String id) {
        for (Followed contract : contracts) {
            if (contract.id().equals(id)) {
                return contract;
            }
        }
        return storedOnly(id);
    }

    public Optional<Followed> streams() {
        return contracts.stream()
                .filter(contract -> contract.role() == Followed.Role.STREAM)
                .findFirst();
    }

    /** The contract that single figures of lag are about: the stream contract, or else the one furthest behind. */
    public Optional<ContractProgress> lead(Map<String, ContractProgress> progress) {
        return streams().map(List::of).orElse(contracts).stream()
                .map(contract -> progress.get(contract.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparing(
                        known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }

    public boolean has(Followed.Role role) {
        return contracts.stream().anyMatch(contract -> contract.role() == role);
    }

    /** A contract with no definition, which is stored and never announced. */
    public static Followed storedOnly(String id) {
        return new Followed(id, id, Followed.Role.OTHER, Definition.none(id), List.of(), List.of(), null);
    }
}
