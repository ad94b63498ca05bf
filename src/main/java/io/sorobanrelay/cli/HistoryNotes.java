package io.sorobanrelay.cli;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.lake.Lake;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the tools say about history.
 *
 * @param rpc the ledgers that it holds
 */
public record HistoryNotes(Config config, LedgerWindow rpc) {
    /** Where these ledgers will be read from, and how much that is. */
    List<String> plan(Ranges wanted) {
        Ranges old = wanted.below(rpc.oldest());
        List<String> lines = new ArrayList<>();
        if (!old.isEmpty() && config.isSet(LakeSettings.HISTORY_URL)) {
            lines.add("To read from HISTORY_URL: " + Lake.volume(old.size()) + ".");
        }
        if (wanted.size() > old.size()) {
            lines.add("To read from the RPC: " + Text.count(wanted.size() - old.size(), "ledger") + ".");
        }
        return lines;
    }

    /** Of those that nothing has. */
    Optional<String> unreadable(Ranges wanted) {
        Ranges old = wanted.below(rpc.oldest());
        return old.isEmpty() || config.isSet(LakeSettings.HISTORY_URL)
                ? Optional.empty()
                : Optional.of("ledgers " + old + " cannot be read: " + Coverage.NO_LAKE + " (" + Lake.volume(old.size())
                        + "; see docs/reference/history.md)");
    }

    public Ranges wantedFrom(@Nullable Long startLedger) {
        return startLedger == null ? Ranges.NONE : Ranges.of(Math.max(startLedger, horizon()), rpc.latest());
    }

    /** What they ask of a lake. Empty if the RPC has them all. */
    public Optional<String> needs(Ranges wanted) {
        Ranges old = wanted.below(rpc.oldest());
        return old.isEmpty()
                ? Optional.empty()
                : unreadable(old)
                        .or(() -> Optional.of(
                                "ledgers " + old + " are read from HISTORY_URL, since the RPC has dropped them: "
                                        + Lake.volume(old.size())));
    }

    /** Empty unless retention cuts its history short. */
    public Optional<String> retention(@Nullable Long startLedger) {
        return startLedger == null || startLedger >= horizon()
                ? Optional.empty()
                : Optional.of("EVENT_RETENTION_DAYS is " + config.get(Retention.RETENTION_DAYS)
                        + ", so its history before about ledger " + horizon()
                        + " is not wanted and is not read, although its start is " + startLedger);
    }

    /** Empty unless its cursor has far to go. */
    Optional<String> behind(@Nullable WatchState state) {
        long farBehind = config.get(WatchSettings.LOOKBACK_LEDGERS) + 100L;
        return Optional.ofNullable(state)
                .map(known -> known.position().knownLedger())
                .filter(ledger -> rpc.latest() - ledger > farBehind)
                .map(ledger -> "its cursor is at ledger " + ledger + " of " + rpc.latest()
                        + "; the rest is for `relay run` to read");
    }

    private long horizon() {
        return Retention.horizon(config, rpc);
    }
}
