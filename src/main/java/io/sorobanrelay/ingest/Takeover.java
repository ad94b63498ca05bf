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
import java.util.Map;

/** What a new leader settles before it polls: the network, each contract's position, and changes of destinations. */
public record Takeover(Config config, Watchlist watchlist, Ops ops) {

    /** Gives the state of every contract. */
    public Map<String, ContractState> prepare(Database database, long epoch, LedgerWindow window) {
        Adoption adoption = new Adoption(config, watchlist, ops);
        Map<String, ContractState> states = database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch);
            ControlTable.recordNetwork(sql, config.get(ChainSettings.NETWORK));
            adoption.adopt(sql);
            Map<String, ContractState> placed = new ColdStart(config).place(sql, watchlist.contracts(), window);
            for (Followed contract : watchlist.contracts()) {
                DestinationChanges.apply(sql, contract.id(), contract.configured(), ops);
                if (requireNonNull(placed.get(contract.id())).lastEventLedger() == null) {
                    sql.write(ContractTable.decodedWith(
                            contract.id(), contract.definition().fingerprint()));
                }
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
