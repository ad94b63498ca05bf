package io.sorobanrelay.delivery.outbox;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One destination's part of the outbox.
 *
 * @param key as the outbox has it; of a crowd, its scheme
 * @param name safe to show: a chat id is masked
 * @param configured false when its mail can only wait
 */
public record DestinationStatus(
        String key,
        String name,
        long waiting,
        long dead,
        @Nullable Instant oldest,
        boolean configured,
        @Nullable String lastError,
        @Nullable Failing failing) {
    /** Its present run of failures, with the latest reason. */
    public record Failing(Duration lasted, String reason, boolean needsOperator) {}
}
