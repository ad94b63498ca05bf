package io.sorobanrelay.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to tell one destination about one event.
 *
 * @param link the transaction's page, when there is one
 */
public record Letter(
        String destination,
        String contractId,
        String eventId,
        String eventName,
        long ledger,
        @Nullable Instant closedAt,
        String body,
        @Nullable String link,
        boolean silent) {}
