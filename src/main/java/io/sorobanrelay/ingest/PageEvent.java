package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.RawEvent;
import java.util.List;

/**
 * One event of a page.
 *
 * @param key unique across contracts
 * @param forChats its messages to chats, and {@code forPrograms} those to every other destination
 */
record PageEvent(
        String key,
        DecodedEvent decoded,
        StoredEvent row,
        List<OutboxMessage> forChats,
        List<OutboxMessage> forPrograms) {
    static PageEvent of(DecodedEvent decoded) {
        return new PageEvent(decoded.raw().globalKey(), decoded, StoredEvent.of(decoded), List.of(), List.of());
    }

    RawEvent raw() {
        return decoded.raw();
    }
}
