package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Gap;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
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
        this.lookback = config.get(RpcSettings.LOOKBACK_LEDGERS);
    }

    /** Commits the starts, so that a restart resumes from them instead of from a later tip. Gives every contract's state. */
    public Map<String, WatchState> place(Sql transaction, List<Watch> contracts, LedgerWindow window, Instant now) {
        Map<String, WatchState> states = new HashMap<>(WatchTable.all(transaction));
        List<WatchState> starts = contracts.stream()
                .filter(contract -> !states.containsKey(contract.id()))
                .map(contract -> start(transaction, contract, window, now))
                .toList();
        transaction.write(WatchTable.save(transaction.dialect(), starts));
        transaction.write(WatchTable.recordFirstLedgers());
        starts.forEach(state -> states.put(state.contractId(), state));
        return states;
    }

    private WatchState start(Sql transaction, Watch contract, LedgerWindow window, Instant now) {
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
        return WatchState.starting(contract.id(), new Position.FromLedger(start), announceFrom(window));
    }

    /** Where the contract would start if the RPC had every ledger. */
    long wanted(Watch contract, LedgerWindow window) {
        return requireNonNullElse(
                contract.startLedger(), contract.role() == Watch.Role.STREAM ? window.latest() : announceFrom(window));
    }

    private long announceFrom(LedgerWindow window) {
        return Math.max(1, window.latest() - lookback);
    }
}
