package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a new leader settles before it polls: the network, each watch's position, and changes of destinations. */
public record LeaderStartup(
        Config config,
        Catalog catalog,
        Database database,
        ChainCheck chain,
        DestinationChanges changes,
        List<Task> tasks,
        Ops ops) {
    /** Work that comes before any watch is given its first position. */
    public interface Task {
        /** Gives what to do once the transaction has committed. */
        Runnable run(Sql transaction, long tip);
    }

    /** Gives the state of every watch. */
    public Map<String, WatchState> prepare(Lease lease) {
        long epoch = lease.epoch();
        ColdStart coldStart = new ColdStart(config);
        Set<String> known = WatchTable.all(database).keySet();
        List<Watch> added = catalog.watches().stream()
                .filter(watch -> !known.contains(watch.id()))
                .toList();
        // Only a cold start needs the RPC, so a standby can take over delivery while that is down.
        LedgerWindow window = added.isEmpty()
                ? chain.last()
                : chain.current(
                        held -> added.stream().allMatch(watch -> held.contains(coldStart.wanted(watch, held))),
                        lease::claim);
        List<Runnable> afterwards = new ArrayList<>();
        Map<String, WatchState> states = database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch);
            ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
            tasks.forEach(task -> afterwards.add(task.run(sql, window.latest())));
            Map<String, WatchState> placed = coldStart.place(sql, catalog.watches(), window, ops.now());
            catalog.watches().forEach(watch -> settle(sql, watch, requireNonNull(placed.get(watch.id()))));
            return placed;
        });
        afterwards.forEach(Runnable::run);
        for (Watch watch : catalog.watches()) {
            Position position = requireNonNull(states.get(watch.id())).position();
            ops.audit().record(AuditKind.CURSOR_LOADED, watch.source(), "at ledger " + position.knownLedger());
        }
        return states;
    }

    private void settle(Sql sql, Watch watch, WatchState state) {
        String id = watch.id();
        List<String> kept = changes.apply(
                sql, id, WatchTable.destinations(sql, id), catalog.alert(id).configured());
        sql.write(WatchTable.recordDestinations(id, kept));
        sql.write(FailedEventTable.recount(id));
        String fingerprint = watch.schema().fingerprint();
        sql.write(
                state.lastEventLedger() == null
                        ? WatchTable.decodedWith(id, fingerprint)
                        : WatchTable.noteDefinition(id, fingerprint));
    }
}
