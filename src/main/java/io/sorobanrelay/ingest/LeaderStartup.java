package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.lake.LakeSettings;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Fault;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.sink.SinkTable;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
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
        Roster roster,
        Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderStartup.class);

    /** Work that comes before any watch is given its first position. */
    public interface Task {
        /** Gives what to do once the transaction has committed. */
        Runnable run(Sql transaction, long tip);
    }

    public void prepare(Lease lease) {
        Catalog catalog = catalogs.get();
        LedgerWindow window = window(catalog, lease::claim);
        List<Runnable> afterwards = new ArrayList<>();
        Map<String, WatchState> states = new HashMap<>();
        roster.change(catalog, () -> {
            states.putAll(database.transaction(sql -> {
                ControlTable.lockAsLeader(sql, lease.epoch());
                ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
                tasks.forEach(task -> afterwards.add(task.run(sql, window.latest())));
                return settle(sql, catalog, window, watch -> true);
            }));
            roster.schedule().begin(window.latest());
        });
        afterwards.forEach(Runnable::run);
        for (Watch watch : catalog.watches()) {
            Position position = requireNonNull(states.get(watch.id())).position();
            ops.audit().record(AuditKind.CURSOR_LOADED, watch.source(), "at ledger " + position.knownLedger());
        }
    }

    /** Until it succeeds, the definitions before the edit are the ones that are followed. */
    public void followEdits(long epoch) {
        Catalog catalog = catalogs.get();
        Catalog before = roster.catalog().orElse(null);
        if (before != null && catalog.isVersionOf(before)) {
            // A new term may have placed an edit that was waiting.
            ops.faults().clear(Fault.PLACEMENT);
            return;
        }
        Predicate<Watch> changed = watch -> before == null
                || watch.isGroup()
                || !before.watch(watch.id()).equals(Optional.of(watch))
                || !before.alerting(watch.id())
                        .configured()
                        .equals(catalog.alerting(watch.id()).configured());
        try {
            LedgerWindow window = window(catalog, () -> {});
            roster.change(
                    catalog,
                    () -> database.transaction(sql -> {
                        ControlTable.lockAsLeader(sql, epoch);
                        return settle(sql, catalog, window, changed);
                    }));
            ops.faults().clear(Fault.PLACEMENT);
            LOG.info(
                    "the edit is in force, with {}",
                    Text.count(catalog.watches().size(), "definition"));
        } catch (RpcException | StoreException e) {
            String reason = "an edit of the definitions has to wait: " + ops.describe(e);
            ops.faults().raise(Fault.PLACEMENT, reason);
            ops.warnSampled(LOG, "edit", reason, e);
        }
    }

    /** Only a cold start needs the RPC, so a standby can take over delivery while that is down. */
    private LedgerWindow window(Catalog catalog, Runnable betweenCalls) {
        Set<String> known = WatchTable.all(database).keySet();
        List<Watch> added = catalog.watches().stream()
                .filter(watch -> !known.contains(watch.id()))
                .toList();
        return added.isEmpty()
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

    private Map<String, WatchState> settle(Sql sql, Catalog catalog, LedgerWindow window, Predicate<Watch> changed) {
        List<Watch> edited = catalog.watches().stream().filter(changed).toList();
        Map<String, WatchState> states =
                new Settlement(new ColdStart(config, atStart, true)).apply(sql, catalog, window, edited);
        for (Watch watch : edited) {
            String id = watch.id();
            List<String> kept = changes.apply(
                    sql,
                    id,
                    WatchTable.destinations(sql, id),
                    catalog.alerting(id).configured());
            sql.write(WatchTable.recordDestinations(id, kept));
        }
        AlertTable.settle(sql, catalog.alertings());
        SinkTable.settle(sql, catalog);
        return states;
    }
}
