package io.sorobanrelay.ingest.placement;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.delivery.sink.SinkTable;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the leader settles before it polls, and again after each edit of the definitions: the network, each watch's position and
 * members, and changes of destinations.
 */
public record LeaderStartup(
        Config config,
        Supplier<Catalog> catalogs,
        Catalog atStart,
        Database database,
        ChainCheck chain,
        DestinationChanges changes,
        List<Task> tasks,
        TrackKeeper keeper,
        Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderStartup.class);

    /** Work that comes before any watch is given its first position. */
    public interface Task {
        /** Gives what to do once the transaction has committed. */
        Runnable run(Locked transaction, long tip);
    }

    public void prepare(Lease lease) {
        Catalog catalog = catalogs.get();
        LedgerWindow window = window(catalog, lease::claim);
        Placement placement = placement(catalog);
        List<Runnable> afterwards = new ArrayList<>();
        keeper.change(catalog, () -> {
            new Writer(database, lease::epoch).run(sql -> {
                ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
                tasks.forEach(task -> afterwards.add(task.run(sql, window.latest())));
                settle(sql, placement, window, null);
            });
            keeper.schedule().begin(window.latest());
        });
        afterwards.forEach(Runnable::run);
        for (Track track : keeper.tracks().values()) {
            Position position = track.stored().state().position();
            ops.audit().record(AuditKind.CURSOR_LOADED, track.watch().source(), "at ledger " + position.knownLedger());
        }
    }

    private Placement placement(Catalog catalog) {
        return new Placement(new ColdStart(config, atStart, true), catalog);
    }

    /** Until it succeeds, the definitions before the edit are the ones that are followed. */
    public void followEdits(long epoch) {
        Catalog catalog = catalogs.get();
        Catalog before = keeper.catalog().orElse(null);
        if (before != null && catalog.isSameAs(before)) {
            // A new term may have placed an edit that was waiting.
            ops.faults().clear(Fault.PLACEMENT);
            return;
        }

        try {
            LedgerWindow window = window(catalog, () -> {});
            Placement placement = placement(catalog);
            keeper.change(
                    catalog,
                    () -> new Writer(database, () -> epoch).run(sql -> settle(sql, placement, window, before)));
            ops.faults().clear(Fault.PLACEMENT);
            if (before == null || before.edition() != catalog.edition()) {
                LOG.info(
                        "the edit is in force, with {}",
                        Text.count(catalog.watches().size(), "definition"));
            }
        } catch (RpcException | StoreException e) {
            String reason = "an edit of the definitions has to wait: " + ops.describe(e);
            ops.faults().raise(Fault.PLACEMENT, reason);
            ops.warnSampled(LOG, "edit", reason, e);
        }
    }

    /** Only a cold start needs the RPC, so a standby can take over delivery while that is down. */
    private LedgerWindow window(Catalog catalog, Runnable betweenCalls) {
        Map<String, StoredWatch> known = WatchTable.all(database);
        List<Watch> added = catalog.watches().stream()
                .filter(watch -> !known.containsKey(watch.key()))
                .toList();
        // One that returns after more than a day announces from the tip.
        boolean returns = known.values().stream()
                .anyMatch(row -> catalog.watch(row.key()).isPresent()
                        && !SetAside.isRecent(requireNonNullElse(row.leftAt(), ops.now()), ops.now()));
        return added.isEmpty() && !returns
                ? chain.last()
                : chain.current(
                        held -> added.stream().allMatch(watch -> held.contains(needed(watch, held))), betweenCalls);
    }

    /** The oldest ledger that is worth waiting for an RPC node to have. A lake has the history. */
    private long needed(Watch watch, LedgerWindow held) {
        ColdStart coldStart = new ColdStart(config, atStart, true);
        return Math.max(
                coldStart.wanted(watch, held),
                config.isSet(LakeSettings.HISTORY_URL) ? coldStart.announceFrom(held) : 0);
    }

    private void settle(Locked sql, Placement placement, LedgerWindow window, @Nullable Catalog inForce) {
        Catalog catalog = placement.catalog();
        placement.apply(sql, window, inForce, ops.now());
        Map<Long, List<Destination>> sinks = new HashMap<>();
        for (StoredWatch row : WatchTable.all(sql).values()) {
            if (row.isFollowed()) {
                Alerting alerting = catalog.alerting(row.key());
                sinks.put(row.id(), alerting.sinks());
                List<String> kept = changes.apply(sql, row.id(), row.name(), row.destinations(), alerting.configured());
                if (!kept.equals(row.destinations())) {
                    sql.write(WatchTable.recordDestinations(row.id(), kept));
                    sql.write(WatchTable.revise(row.id()));
                }
            }
        }
        SinkTable.settle(sql, sinks, ops.now());
    }
}
