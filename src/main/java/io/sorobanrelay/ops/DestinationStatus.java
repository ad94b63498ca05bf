package io.sorobanrelay.ops;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One destination's part of the outbox.
 *
 * @param name safe to show: a chat id is masked
 * @param failing when its present run of failures began, and the latest reason
 */
public record DestinationStatus(
        String name,
        long waiting,
        long dead,
        @Nullable Instant oldest,
        @Nullable Incident failing,
        boolean needsOperator) {}
