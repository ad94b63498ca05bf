package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.delivery.outbox.DestinationStatus;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.TipWatch;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of the service at one moment, from which every report is made.
 *
 * @param stoppedRoutes those that should be running and are not
 */
public record ServiceSnapshot(
        Phase phase,
        Role role,
        boolean paused,
        List<WatchStatus> contracts,
        List<DestinationStatus> destinations,
        List<RpcPool.Address> rpc,
        PollHistory.Latest polls,
        TipWatch tip,
        List<String> stoppedRoutes) {
    public enum Phase {
        STARTING,
        RUNNING,
        STOPPING,
        STOPPED
    }

    public enum Role {
        LEADER,
        STANDBY,
        API
    }

    /** Without the definitions that a stranger may not know of. */
    ServiceSnapshot seenBy(Viewer viewer) {
        if (viewer.role() != Viewer.Role.STRANGER) {
            return this;
        }
        List<WatchStatus> visible = contracts.stream()
                .filter(contract -> viewer.sees(contract.watch()))
                .toList();
        return new ServiceSnapshot(
                phase, role, paused, visible, destinations, rpc, polls.unlabelled(), tip, stoppedRoutes);
    }

    public @Nullable Instant lastSuccessAt() {
        return greatest(WatchStatus::lastSuccessAt);
    }

    public @Nullable Long latestLedger() {
        return greatest(contract -> contract.state().chainLedger());
    }

    /** The newest ledger close time that the RPC has reported. It stands still while the chain or the RPC does. */
    public @Nullable Instant chainTime() {
        return greatest(contract -> contract.state().chainTime());
    }

    @Nullable
    Duration chainClockSkew(Instant now) {
        Instant chainTime = chainTime();
        return chainTime == null ? null : Duration.between(chainTime, now);
    }

    /** Polls in a row in which no contract could be read. */
    public int consecutiveFailures() {
        return contracts.stream().mapToInt(WatchStatus::failures).min().orElse(0);
    }

    public long waiting() {
        return destinations.stream().mapToLong(DestinationStatus::waiting).sum();
    }

    public long dead() {
        return destinations.stream().mapToLong(DestinationStatus::dead).sum();
    }

    public Optional<Instant> oldestWaiting() {
        return destinations.stream()
                .map(DestinationStatus::oldest)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    /** The contract that lost ledgers most recently. */
    public Optional<WatchStatus> withLastGap() {
        return contracts.stream()
                .filter(contract -> contract.lastGap() != null)
                .max(Comparator.comparing(
                        contract -> requireNonNull(contract.lastGap()).foundAt()));
    }

    public String rpcInUse() {
        return rpc.stream()
                .filter(RpcPool.Address::inUse)
                .map(RpcPool.Address::origin)
                .findFirst()
                .orElse("");
    }

    private interface Reading<T> {
        @Nullable
        T of(WatchStatus contract);
    }

    private <T extends Comparable<T>> @Nullable T greatest(Reading<T> reading) {
        return contracts.stream()
                .map(reading::of)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
