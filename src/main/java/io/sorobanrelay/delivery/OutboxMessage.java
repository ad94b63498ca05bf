package io.sorobanrelay.delivery;

import java.time.Instant;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What to tell one destination about one event.
 *
 * @param watchId of the watch whose messages it keeps its order with
 * @param contractId the key that the watch had then, which for a group is not a contract's id
 * @param link the transaction's page, when there is one
 * @param alert the named alert that a chat hears it from; otherwise empty
 */
public record OutboxMessage(
        String destination,
        long watchId,
        String contractId,
        String eventId,
        String eventName,
        long ledger,
        @Nullable Instant closedAt,
        String body,
        @Nullable String link,
        boolean silent,
        String alert) {

    public Turn turn() {
        return new Turn(watchId, alert);
    }

    /** The same for every retry. An event id alone can come again after a network reset. */
    public String messageId() {
        return "msg_" + DigestUtils.sha256Hex(contractId + eventId + closedAt).substring(0, 32);
    }
}
