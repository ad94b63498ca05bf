package io.sorobanrelay.ingest.placement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each watch that has no stored position its first one.
 *
 * @param atStart the definitions that the process began with. Only theirs can end it: a later edit has passed {@link #objections}
 * @param pagesHistory whether the ledgers before its news are read by its cursor, as far as the RPC has them. Otherwise they are missing
 */
public record ColdStart(Config config, Catalog atStart, boolean pagesHistory) {
    /** Far below the network's pace, which can change, so that only a start that cannot have closed is refused. */
    private static final Duration SHORTEST_LEDGER = Duration.ofMillis(250);

    private static final int LEEWAY_LEDGERS = 100;
    private static final Logger LOG = LoggerFactory.getLogger(ColdStart.class);

    WatchState start(Watch watch, LedgerWindow window) {
        long start = wanted(watch, window);
        if (start > window.latest() && atStart.watch(watch.key()).isPresent()) {
            throw new OperatorError(pastTheTip(watch, start, window.latest()));
        }
        if (start < window.oldest() && config.isSet(LakeSettings.HISTORY_URL)) {
            // What the RPC has is then read in the background too, and the tip does not wait for it.
            start = Math.max(window.oldest(), announceFrom(window));
        } else if (start < window.oldest()) {
            LOG.warn(
                    "{}: ledger {} is older than the RPC keeps; starting at its floor, {}",
                    watch.source(),
                    start,
                    window.oldest());
            start = window.oldest();
        }
        LOG.info("{}: no stored position; starting at ledger {}", watch.source(), start);
        WatchState state = WatchState.starting(watch.key(), new Position.FromLedger(start), announceFrom(window));
        return pagesHistory ? state : state.withTip(window.latest());
    }

    /** To an edit. It goes by the stored tip, so that every replica answers alike and none needs the RPC. */
    public static List<String> objections(Catalog catalog, Map<String, WatchProgress> rows, Instant now) {
        WatchState latest = rows.values().stream()
                .map(WatchProgress::state)
                .filter(state -> state.chainLedger() != null && state.polledAt() != null)
                .max(Comparator.comparing(state -> requireNonNull(state.chainLedger())))
                .orElse(null);
        if (latest == null) {
            return List.of();
        }
        long tip = requireNonNull(latest.chainLedger());
        long possible = tip
                + LEEWAY_LEDGERS
                + Duration.between(requireNonNull(latest.polledAt()), now).abs().dividedBy(SHORTEST_LEDGER);
        return catalog.watches().stream()
                .filter(watch ->
                        !rows.containsKey(watch.key()) && requireNonNullElse(watch.startLedger(), 0L) > possible)
                .map(watch -> pastTheTip(watch, requireNonNull(watch.startLedger()), tip))
                .toList();
    }

    private static String pastTheTip(Watch watch, long start, long tip) {
        return watch.source() + " is to start at ledger " + start + ", but the chain's tip is " + tip
                + ". Correct INDEXER_START_LEDGER or the definition's startLedger, or check the network.";
    }

    /** Where the contract would start if the RPC had every ledger. */
    long wanted(Watch watch, LedgerWindow window) {
        long start =
                requireNonNullElse(watch.startLedger(), watch.startsAtTip() ? window.latest() : announceFrom(window));
        return pagesHistory ? start : Math.max(start, announceFrom(window));
    }

    long announceFrom(LedgerWindow window) {
        return Math.max(1, window.latest() - config.get(WatchSettings.LOOKBACK_LEDGERS));
    }
}
