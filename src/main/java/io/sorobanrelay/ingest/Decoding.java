package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.watch.Watch;
import org.jspecify.annotations.Nullable;

/** All that is worked out from one event alone, which can therefore be done ahead of its page's turn. */
record Decoding(
        DecodedEvent event, StoredEvent row, @Nullable StreamEvent streamEvent) {

    static Decoding of(Watch contract, RawEvent raw) {
        DecodedEvent event = contract.decode(raw);
        return new Decoding(
                event, event.stored(0), contract.role() == Watch.Role.STREAM ? StreamEvent.of(event) : null);
    }
}
