package io.sorobanrelay.stellar;

/** The ledgers that an RPC node holds, both ends included. */
public record LedgerWindow(long oldest, long latest) {
    public boolean contains(long ledger) {
        return ledger >= oldest && ledger <= latest;
    }

    @Override
    public String toString() {
        return oldest + " to " + latest;
    }
}
