package io.sorobanrelay.watch;

import io.sorobanrelay.contract.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What is fetched. The cursor and the high-water mark are its own, in {@link WatchState}.
 *
 * @param id its contract's
 * @param source its short name in logs, reports and flags
 * @param startLedger where a cold start begins, when that is not near the tip
 * @param startsAtTip whether it otherwise begins at the tip itself, and not START_LOOKBACK_LEDGERS behind it
 */
public record Watch(
        String id, String source, Schema schema, @Nullable Long startLedger, boolean startsAtTip) {
    /** A contract with no definition. */
    public static Watch storedOnly(String id) {
        return new Watch(id, id, Schema.none(id), null, false);
    }
}
