package io.sorobanrelay.chain;

import java.time.Duration;

/**
 * The ledgers that an RPC node holds, both ends included.
 *
 * @param pace the mean time between them, from the close times of the two ends. It is zero when those do not tell
 */
public record LedgerWindow(long oldest, long latest, Duration pace) {
    public LedgerWindow(long oldest, long latest) {
        this(oldest, latest, Duration.ZERO);
    }

    public boolean contains(long ledger) {
        return ledger >= oldest && ledger <= latest;
    }

    /** About the ledger that closed so long before the latest. Without a pace it is the first, so that nothing is left out. */
    public long ledgerAgo(Duration ago) {
        return pace.isZero() ? 1 : Math.max(1, latest - ago.dividedBy(pace));
    }

    /** The longer of the two has the better measure of the pace. */
    public LedgerWindow spanning(LedgerWindow other) {
        boolean own = other.pace.isZero() || (!pace.isZero() && oldest <= other.oldest);
        return new LedgerWindow(
                Math.min(oldest, other.oldest), Math.max(latest, other.latest), own ? pace : other.pace);
    }

    @Override
    public String toString() {
        return oldest + " to " + latest;
    }
}
