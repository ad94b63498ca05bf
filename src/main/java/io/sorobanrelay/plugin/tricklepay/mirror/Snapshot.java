package io.sorobanrelay.plugin.tricklepay.mirror;

/** What the chain said about one stream. */
public sealed interface Snapshot {
    /** @param ledger the state includes every event up to the end of this ledger */
    record Found(StreamState state, long ledger) implements Snapshot {}

    record Missing(long ledger) implements Snapshot {}

    record Unreadable(String reason) implements Snapshot {}
}
