package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.DestinationChanges;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.FailedEventTable;
import io.sorobanrelay.store.Lease;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a new leader settles before it polls: the network, each contract's position, and changes of destinations. */
public record Takeover(Config config, Watchlist watchlist, Ops ops) {

    /** Gives the state of every contract. */
    public Map<String, ContractState> prepare(Database database, Lease lease, ChainCheck chain) {
        long epoch = lease.epoch();
        ColdStart coldStart = new ColdStart(config);
        Set<String> known = ContractTable.all(database).keySet();
        List<Followed> added = watchlist.contracts().stream()
                .filter(contract -> !known.contains(contract.id()))
                .toList();
        // Only a cold start needs the RPC, so a standby can take over delivery while that is down.
        LedgerWindow window = added.isEmpty()
                ? chain.last()
                : chain.current(
                        held -> added.stream().allMatch(contract -> held.contains(coldStart.wanted(contract, held))),
                        lease::claim);
        Adoption adoption = new Adoption(config, watchlist, ops);
        Map<String, ContractState> states = database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch);
            ControlTable.recordNetwork(sql, config.get(ChainSettings.NETWORK));
            adoption.adopt(sql, window.latest());
            Map<String, ContractState> placed = coldStart.place(sql, watchlist.contracts(), window, ops.now());
            for (Followed contract : watchlist.contracts()) {
                DestinationChanges.apply(sql, contract.id(), contract.configured(), ops);
                sql.write(FailedEventTable.recount(contract.id()));
                String fingerprint = contract.definition().fingerprint();
                sql.write(
                        requireNonNull(placed.get(contract.id())).lastEventLedger() == null
                                ? ContractTable.decodedWith(contract.id(), fingerprint)
                                : ContractTable.noteDefinition(contract.id(), fingerprint));
            }
            return placed;
        });
        adoption.committed();
        for (Followed contract : watchlist.contracts()) {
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
