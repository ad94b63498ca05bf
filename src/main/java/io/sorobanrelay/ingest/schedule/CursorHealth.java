package io.sorobanrelay.ingest.schedule;

import org.jspecify.annotations.Nullable;

/**
 * What is known to be wrong with a contract's position.
 *
 * @param refusal why the RPC refuses it; null again once a page has committed
 * @param rewinds moves to the RPC's floor since the last good poll
 */
public record CursorHealth(@Nullable String refusal, int rewinds, int pollsWithoutAdvance) {
    public static final CursorHealth SOUND = new CursorHealth(null, 0, 0);
    public static final int STALL_POLLS = 5;
    private static final int STALL_LAG_LEDGERS = 2;

    public boolean isStale() {
        return refusal != null;
    }

    public boolean isStalled() {
        return pollsWithoutAdvance >= STALL_POLLS;
    }

    public CursorHealth polled(boolean advanced, long lag) {
        return new CursorHealth(null, 0, advanced || lag < STALL_LAG_LEDGERS ? 0 : pollsWithoutAdvance + 1);
    }

    public CursorHealth refused(String why) {
        return new CursorHealth(why, rewinds, pollsWithoutAdvance);
    }

    public CursorHealth rewound(String why) {
        return new CursorHealth(why, rewinds + 1, 0);
    }
}
