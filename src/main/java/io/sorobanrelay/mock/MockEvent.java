package io.sorobanrelay.mock;

import io.sorobanrelay.chain.ScEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/**
 * An event before it has a place in a ledger.
 * @param txHash null to have one made up
 * @param type "contract", or "system" for one that the network emits in a contract's name
 */
public record MockEvent(
        String contractId,
        List<String> topics,
        String value,
        @Nullable String txHash,
        boolean inSuccessfulCall,
        String type) {
    public MockEvent(
            String contractId, List<String> topics, String value, @Nullable String txHash, boolean inSuccessfulCall) {
        this(contractId, topics, value, txHash, inSuccessfulCall, "contract");
    }

    /** The one event that a failed transaction has on the real network. */
    boolean isFeeOfAFailure() {
        return !inSuccessfulCall && topics.indexOf(ScEncoder.base64(Scv.toSymbol("fee"))) == 0;
    }

    public MockEvent ofType(String other) {
        return new MockEvent(contractId, topics, value, txHash, inSuccessfulCall, other);
    }

    public MockEvent inTransaction(String hash) {
        return new MockEvent(contractId, topics, value, hash, inSuccessfulCall, type);
    }

    /** An event named by a symbol, as contracts emit them. */
    public static MockEvent of(String contractId, String name, List<SCVal> topics, SCVal value) {
        List<String> encoded = Stream.concat(Stream.of(Scv.toSymbol(name)), topics.stream())
                .map(ScEncoder::base64)
                .toList();
        return new MockEvent(contractId, encoded, ScEncoder.base64(value), null, true);
    }
}
