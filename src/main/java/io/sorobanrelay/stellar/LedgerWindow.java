package io.sorobanrelay.stellar;

/** The ledgers that an RPC node holds, both ends included. */
public record LedgerWindow(long oldest, long latest) {
    public boolean contains(long ledger) {
        return ledger >= oldest && ledger <= latest;
    }

    public LedgerWindow spanning(LedgerWindow other) {
        return new LedgerWindow(Math.min(oldest, other.oldest), Math.max(latest, other.latest));
    }

    @Override
    public String toString() {
        return oldest + " to " + latest;
    }
}
