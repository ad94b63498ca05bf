package io.sorobanrelay.status;

import io.sorobanrelay.ops.Meters;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.RpcPool;
import io.sorobanrelay.watch.WatchProgress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Registers the metrics that are read, rather than counted. */
public final class Gauges {
    private Gauges() {}

    /**
     * @param sources the short name of each followed contract, by id
     * @param lead the contract that TricklePay's figures are about
     */
    public static void register(
            Health health,
            Supplier<ServiceSnapshot> snapshot,
            ProgressCache progress,
            Map<String, String> sources,
            Supplier<Optional<WatchProgress>> lead,
            Ops ops) {
        Meters meters = ops.meters();

        meters.gauge(
                "tricklepay_indexer_lag_ledgers",
                "The tip minus the last event's ledger",
                () -> lead.get().map(WatchProgress::lag).orElse(0L));
        meters.gauge(
                "tricklepay_indexer_poll_last_success_timestamp_seconds",
                "When a poll last succeeded",
                () -> polledAt(lead.get()));
        sources.forEach((id, source) -> {
            Supplier<Optional<WatchProgress>> row =
                    () -> Optional.ofNullable(progress.contracts().get(id));
            meters.gauge(
                    "relay_scan_lag_ledgers",
                    "The tip minus the cursor's ledger",
                    () -> row.get().map(known -> known.state().scanLag()).orElse(0L),
                    "contract",
                    source);
            meters.gauge(
                    "relay_last_poll_timestamp_seconds",
                    "When a page last committed",
                    () -> polledAt(row.get()),
                    "contract",
                    source);
            meters.gauge(
                    "relay_failed_events",
                    "Events kept because they could not be decoded or applied",
                    () -> row.get().map(WatchProgress::failedEvents).orElse(0L),
                    "contract",
                    source);
        });
        meters.gauge(
                "relay_healthy",
                "1 while /health says ok",
                () -> health.check().status().equals("ok") ? 1 : 0);
        meters.gauge(
                "relay_leader",
                "1 on the instance that polls and delivers",
                () -> snapshot.get().role() == ServiceSnapshot.Role.LEADER ? 1 : 0);
        meters.gauge(
                "relay_paused",
                "1 while polling is paused",
                () -> snapshot.get().paused() ? 1 : 0);
        meters.gauge(
                "relay_outbox_depth", "Messages waiting", () -> snapshot.get().waiting());
        meters.gauge(
                "relay_outbox_oldest_age_seconds",
                "How long the oldest message has waited",
                () -> age(snapshot.get().oldestWaiting(), ops));
        meters.gauge(
                "relay_dead_letters", "Dead letters kept", () -> snapshot.get().dead());
        meters.gauge(
                "relay_chain_clock_skew_seconds",
                "The age of the newest ledger seen",
                () -> age(Optional.ofNullable(snapshot.get().chainTime()), ops));
        snapshot.get().rpc().stream()
                .map(RpcPool.Address::origin)
                .distinct()
                .forEach(origin -> meters.gauge(
                        "relay_rpc_in_use",
                        "1 for the RPC that answered last",
                        () -> snapshot.get().rpcInUse().equals(origin) ? 1 : 0,
                        "host",
                        URI.create(origin).getAuthority()));
    }

    private static long polledAt(Optional<WatchProgress> row) {
        return row.map(known -> known.state().polledAt())
                .map(Instant::getEpochSecond)
                .orElse(0L);
    }

    private static long age(Optional<Instant> time, Ops ops) {
        return time.map(then -> Duration.between(then, ops.now()).toSeconds()).orElse(0L);
    }
}
