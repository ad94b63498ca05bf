package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Meter;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.platform.ops.Ops;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Registers the metrics that are read, rather than counted. */
public record Gauges(
        Health health,
        Supplier<ServiceSnapshot> snapshot,
        ProgressCache progress,
        Supplier<Catalog> catalog,
        Ops ops,
        Map<List<String>, List<Meter>> ofWatches) {
    public Gauges(
            Health health,
            Supplier<ServiceSnapshot> snapshot,
            ProgressCache progress,
            Supplier<Catalog> catalog,
            Ops ops) {
        this(health, snapshot, progress, catalog, ops, new HashMap<>());
    }

    public void register() {
        Supplier<Optional<WatchProgress>> lead = () -> WatchProgress.lead(catalog.get(), progress.contracts());
        ofRow("tricklepay_indexer_lag_ledgers", "The tip minus the last event's ledger", lead, WatchProgress::lag);
        String polled = "When a poll last succeeded";
        ofRow("tricklepay_indexer_poll_last_success_timestamp_seconds", polled, lead, Gauges::polledAt);
        followWatches();
        Supplier<Number> healthy = () -> one(health.check().status().equals("ok"));
        ops.meters().gauge("relay_healthy", "1 while /health says ok", healthy);
        ofService(
                "relay_leader",
                "1 on the instance that polls and delivers",
                now -> one(now.role() == ServiceSnapshot.Role.LEADER));
        ofService("relay_paused", "1 while polling is paused", now -> one(now.paused()));
        ofService("relay_outbox_depth", "Messages waiting", ServiceSnapshot::waiting);
        ofService(
                "relay_outbox_oldest_age_seconds",
                "How long the oldest message has waited",
                now -> age(now.oldestWaiting().orElse(null)));
        ofService("relay_dead_letters", "Dead letters kept", ServiceSnapshot::dead);
        ofService("relay_chain_clock_skew_seconds", "The age of the newest ledger seen", now -> age(now.chainTime()));
        Stream<String> origins = snapshot.get().rpc().stream().map(RpcPool.Address::origin);
        for (String origin : origins.distinct().toList()) {
            Supplier<Number> inUse = () -> one(snapshot.get().rpcInUse().equals(origin));
            String host = URI.create(origin).getAuthority();
            ops.meters().gauge("relay_rpc_in_use", "1 for the RPC that answered last", inUse, "host", host);
        }
    }

    /** A watch or an alert that is gone loses its series, or its lag would set off alerts for good. */
    public void followWatches() {
        Catalog known = catalog.get();
        Map<List<String>, Supplier<List<Meter>>> now = new HashMap<>();
        for (Watch watch : known.watches()) {
            now.put(List.of(watch.key(), watch.source()), () -> register(watch.key(), watch.source()));
            known.alerting(watch.key())
                    .alerts()
                    .forEach(alert -> now.put(
                            List.of(watch.key(), watch.source(), alert.name()),
                            () -> List.of(ops.meters().alertFirings(watch.source(), alert.name()))));
        }
        for (List<String> series : List.copyOf(ofWatches.keySet())) {
            if (!now.containsKey(series)) {
                requireNonNull(ofWatches.remove(series)).forEach(ops.meters().registry()::remove);
            }
        }
        now.forEach((series, meters) -> ofWatches.computeIfAbsent(series, any -> meters.get()));
    }

    private List<Meter> register(String id, String source) {
        Supplier<Optional<WatchProgress>> row =
                () -> Optional.ofNullable(progress.contracts().get(id));
        String[] tags = {"contract", source};
        Reading scanLag = known -> known.state().scanLag();
        String failed = "Events kept because they could not be decoded or applied";
        return List.of(
                ofRow("relay_scan_lag_ledgers", "The tip minus the cursor's ledger", row, scanLag, tags),
                ofRow("relay_last_poll_timestamp_seconds", "When a page last committed", row, Gauges::polledAt, tags),
                ofRow(
                        "relay_missing_ledgers",
                        "Ledgers that are wanted and have not been read",
                        row,
                        known -> known.coverage().missing().size(),
                        tags),
                ofRow("relay_failed_events", failed, row, WatchProgress::failedEvents, tags));
    }

    private interface Reading {
        @Nullable
        Long of(WatchProgress row);
    }

    private Meter ofRow(
            String name, String help, Supplier<Optional<WatchProgress>> row, Reading value, String... tags) {
        return ops.meters().gauge(name, help, () -> row.get().map(value::of).orElse(0L), tags);
    }

    private void ofService(String name, String help, Function<ServiceSnapshot, Number> value) {
        ops.meters().gauge(name, help, () -> value.apply(snapshot.get()));
    }

    private static int one(boolean when) {
        return when ? 1 : 0;
    }

    private static long polledAt(WatchProgress row) {
        return requireNonNullElse(row.state().polledAt(), Instant.EPOCH).getEpochSecond();
    }

    private long age(@Nullable Instant time) {
        return time == null ? 0 : Duration.between(time, ops.now()).toSeconds();
    }
}
