package io.sorobanrelay.delivery;

import java.time.Instant;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What to tell one destination about one event.
 *
 * @param contractId the id of the watch, which for a group is not a contract's
 * @param link the transaction's page, when there is one
 * @param alert the named alert that a chat hears it from; otherwise empty
 */
public record OutboxMessage(
        String destination,
        String contractId,
        String eventId,
        String eventName,
        long ledger,
        @Nullable Instant closedAt,
        String body,
        @Nullable String link,
        boolean silent,
        String alert) {
    /** One that keeps its order with all others of its watch. */
    public OutboxMessage(
            String destination,
            String contractId,
            String eventId,
            String eventName,
            long ledger,
            @Nullable Instant closedAt,
            String body,
            @Nullable String link,
            boolean silent) {
        this(destination, contractId, eventId, eventName, ledger, closedAt, body, link, silent, "");
    }

    public Turn turn() {
        return new Turn(contractId, alert);
    }

    /** The same for every retry. An event id alone can come again after a network reset. */
    public String messageId() {
        return "msg_" + DigestUtils.sha256Hex(contractId + eventId + closedAt).substring(0, 32);
    }
}
