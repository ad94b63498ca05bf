package io.sorobanrelay.chain;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;

/**
 * An event as the RPC gave it, still in base64 XDR.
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
        List<String> topics,
        String value) {

    private static final String FEE = ScEncoder.base64(Scv.toSymbol("fee"));

    /** Lakes and older RPCs mark a failed transaction's fee, and RPC 30 does not. So that all agree, no fee keeps the mark. */
    public RawEvent {
        inSuccessfulCall = inSuccessfulCall || (id != null && id.isOutsideOperations() && topics.indexOf(FEE) == 0);
    }
    /** About what it takes in a reply. */
    public int bytes() {
        int bytes = 300 + value.length();
        for (String topic : topics) {
            bytes += topic.length();
        }
        return bytes;
    }

    /** Unique across contracts. */
    public String globalKey() {
        return contractId + "/" + key;
    }
}
