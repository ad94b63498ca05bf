package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.Gap;
import io.sorobanrelay.store.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each contract that has no stored position its first one. */
public final class ColdStart {
    private static final Logger LOG = LoggerFactory.getLogger(ColdStart.class);

    private final int lookback;

    public ColdStart(Config config) {
        this.lookback = config.get(ChainSettings.LOOKBACK_LEDGERS);
    }

    /** Commits the starts, so that a restart resumes from them instead of from a later tip. Gives every contract's state. */
    public Map<String, ContractState> place(
            Sql transaction, List<Followed> contracts, LedgerWindow window, Instant now) {
        Map<String, ContractState> states = new HashMap<>(ContractTable.all(transaction));
        List<ContractState> starts = contracts.stream()
                .filter(contract -> !states.containsKey(contract.id()))
                .map(contract -> start(transaction, contract, window, now))
                .toList();
        transaction.write(ContractTable.save(transaction.dialect(), starts));
        transaction.write(ContractTable.recordFirstLedgers());
        starts.forEach(state -> states.put(state.contractId(), state));
        return states;
    }

    private ContractState start(Sql transaction, Followed contract, LedgerWindow window, Instant now) {
        long start = wanted(contract, window);
        if (start > window.latest()) {
            throw new OperatorError(contract.source() + " is to start at ledger " + start + ", but the chain's tip is "
                    + window.latest()
                    + ". Correct INDEXER_START_LEDGER or the definition's startLedger, or check the network.");
        }
        if (start < window.oldest()) {
            LOG.warn(
                    "{}: ledger {} is older than the RPC keeps; starting at its floor, {}",
                    contract.source(),
                    start,
                    window.oldest());
            if (contract.startLedger() != null) {
                new Gap(contract.id(), start, window.oldest() - 1, null, now).record(transaction);
            }
            start = window.oldest();
        }
        LOG.info("{}: no stored position; starting at ledger {}", contract.source(), start);
        return ContractState.starting(contract.id(), new Position.FromLedger(start), announceFrom(window));
    }

    /** Where the contract would start if the RPC had every ledger. */
    long wanted(Followed contract, LedgerWindow window) {
        return requireNonNullElse(
                contract.startLedger(),
                contract.role() == Followed.Role.STREAM ? window.latest() : announceFrom(window));
    }

    private long announceFrom(LedgerWindow window) {
        return Math.max(1, window.latest() - lookback);
    }
}
