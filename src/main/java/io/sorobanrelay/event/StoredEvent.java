package io.sorobanrelay.event;

import io.sorobanrelay.stellar.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * A row of the events table.
 *
 * @param topicsJson null, like {@code valueJson}, when the XDR cannot be read
 */
public record StoredEvent(
        long seq,
        RawEvent raw,
        @Nullable String name,
        @Nullable String subject,
        @Nullable String topicsJson,
        @Nullable String valueJson) {
    public StoredEvent at(long position) {
        return new StoredEvent(position, raw, name, subject, topicsJson, valueJson);
    }
}
