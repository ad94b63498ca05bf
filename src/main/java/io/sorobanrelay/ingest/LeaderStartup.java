package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.plugin.mimir.MimirImport;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a new leader settles before it polls: the network, each contract's position, and changes of destinations. */
public record LeaderStartup(Config config, Catalog catalog, Ops ops) {

    /** Gives the state of every contract. */
    public Map<String, WatchState> prepare(Database database, Lease lease, ChainCheck chain) {
        long epoch = lease.epoch();
        ColdStart coldStart = new ColdStart(config);
        Set<String> known = WatchTable.all(database).keySet();
        List<Watch> added = catalog.contracts().stream()
                .filter(contract -> !known.contains(contract.id()))
                .toList();
        // Only a cold start needs the RPC, so a standby can take over delivery while that is down.
        LedgerWindow window = added.isEmpty()
                ? chain.last()
                : chain.current(
                        held -> added.stream().allMatch(contract -> held.contains(coldStart.wanted(contract, held))),
                        lease::claim);
        MimirImport adoption = new MimirImport(config, catalog, ops);
        Map<String, WatchState> states = database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch);
            ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
            adoption.adopt(sql, window.latest());
            Map<String, WatchState> placed = coldStart.place(sql, catalog.contracts(), window, ops.now());
            for (Watch contract : catalog.contracts()) {
                DestinationChanges.apply(sql, contract.id(), contract.configured(), ops);
                sql.write(FailedEventTable.recount(contract.id()));
                String fingerprint = contract.definition().fingerprint();
                sql.write(
                        requireNonNull(placed.get(contract.id())).lastEventLedger() == null
                                ? WatchTable.decodedWith(contract.id(), fingerprint)
                                : WatchTable.noteDefinition(contract.id(), fingerprint));
            }
            return placed;
        });
        adoption.committed();
        for (Watch contract : catalog.contracts()) {
            ops.audit()
                    .record(
                            AuditKind.CURSOR_LOADED,
                            contract.source(),
                            "at ledger "
                                    + requireNonNull(states.get(contract.id()))
                                            .position()
                                            .knownLedger());
        }
        return states;
    }
}
