package io.sorobanrelay.chain;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event as the RPC gave it, with its XDR still unread.
 *
 * @param key unique within the contract: the RPC's id, or one derived from the content when the RPC gave none
 * @param id the key as a place in the chain, when it is one
 * @param txHash empty when the RPC gave none
 * @param inSuccessfulCall false if what it tells of was undone. A fee is paid whether or not its transaction succeeds
 */
public record RawEvent(
        String contractId,
        String key,
        @Nullable EventId id,
        long ledger,
        @Nullable Instant closedAt,
        String txHash,
        boolean inSuccessfulCall,
        EventXdr xdr) {

    /** Lakes and older RPCs mark a failed transaction's fee, and RPC 30 does not. So that all agree, no fee keeps the mark. */
    public RawEvent {
        inSuccessfulCall = inSuccessfulCall
                || (id != null
                        && id.isOutsideOperations()
                        && xdr.parts().get(0).base64().equals(Selection.FEE_TOPIC));
    }

    /** @param topics in base64, as is the value */
    public RawEvent(
            String contractId,
            String key,
            @Nullable EventId id,
            long ledger,
            @Nullable Instant closedAt,
            String txHash,
            boolean inSuccessfulCall,
            List<String> topics,
            String value) {
        this(contractId, key, id, ledger, closedAt, txHash, inSuccessfulCall, EventXdr.of(topics, value));
    }

    /** In base64. */
    public List<String> topics() {
        List<EventXdr.Part> parts = xdr.parts();
        return parts.stream().limit(parts.size() - 1).map(EventXdr.Part::base64).toList();
    }

    /** In base64. */
    public String value() {
        List<EventXdr.Part> parts = xdr.parts();
        return parts.get(parts.size() - 1).base64();
    }
    /** About what it takes in a reply. */
    public int bytes() {
        return 350 + xdr.packed().length * 4 / 3;
    }

    /** Unique across contracts. */
    public String globalKey() {
        return contractId + "/" + key;
    }
}
