package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A stream in the mirror.
 *
 * @param completeThrough the ledger of its last snapshot, or 0. Events up to there are already part of it
 * @param updatedLedger the ledger of the last event or snapshot that it reflects
 */
public record MirrorRow(
        BigInteger id,
        StreamState state,
        long completeThrough,
        long updatedLedger,
        @Nullable EventId lastEvent) {
    static MirrorRow of(BigInteger id, Snapshot.Found snapshot) {
        return new MirrorRow(id, snapshot.state(), snapshot.ledger(), snapshot.ledger(), null);
    }

    /** Whether it reflects this event or a later one, so that adding the event now could count it twice. */
    boolean hasPassed(RawEvent event) {
        EventId id = event.id();
        return event.ledger() < updatedLedger || (id != null && lastEvent != null && !id.isAfter(lastEvent));
    }
}
