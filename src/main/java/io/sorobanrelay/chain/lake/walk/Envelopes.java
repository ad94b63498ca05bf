package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.observed.Xdr;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Who sent each of a ledger's contract calls, and what they asked for. A ledger has its envelopes first, in another order than their results. */
final class Envelopes {
    private static final int MUXED = 256;
    private static final int INVOKE_CONTRACT = 0;

    private final Window xdr;
    private final byte[] networkId;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();
    private final Map<Xdr, Invocation> byHash = new HashMap<>();

    /** How many more transactions the open envelope signs. A fee bump signs the one inside it, and then itself. */
    private int unsigned;

    private int type;

    // From where the open envelope begins.
    private int sender;
    private int operation;
    private int invocation;

    /** @param call null unless it is of a contract that may be wanted */
    record Invocation(Xdr source, @Nullable Call call) {}

    record Call(Xdr contract, Xdr function, Xdr args) {}

    Envelopes(Window xdr, Network network) {
        this.xdr = xdr;
        this.networkId = DigestUtils.sha256(network.passphrase());
    }

    void begin(boolean isFeeBump) {
        type = isFeeBump ? 5 : 2;
        unsigned = isFeeBump ? 2 : 1;
        invocation = -1;
    }

    void note(XdrType.Mark mark, int offset) {
        switch (mark) {
            case SENDER -> sender = offset;
            case SENT -> operation = offset;
            default -> invocation = unsigned > 0 ? offset : -1;
        }
    }

    /** Says whether that was the end of what the envelope's hash covers. */
    boolean signed() {
        return --unsigned == 0;
    }

    /** A transaction that calls a contract has no other operation. */
    void finish(int start, int end) {
        if (invocation < 0) {
            return;
        }
        int account = xdr.int32(start + operation) == 1 ? start + operation + 4 : start + sender;
        int key = account + (xdr.int32(account) == MUXED ? 12 : 4);
        sha256.update(networkId);
        sha256.update(Xdr.ints(type).bytes());
        byHash.put(
                Xdr.of(sha256.digest(xdr.copy(start, end).bytes())),
                new Invocation(Xdr.account(xdr.copy(key, key + 32)), call(start + invocation)));
    }

    private @Nullable Call call(int function) {
        int contract = function + 8;
        if (xdr.int32(function) != INVOKE_CONTRACT || xdr.int32(function + 4) != 1 || !xdr.admits(contract)) {
            return null;
        }
        int name = contract + 32;
        int args = name + 4 + ((xdr.int32(name) + 3) & ~3);
        return new Call(
                xdr.copy(contract, name),
                Xdr.join(Xdr.ints(15), xdr.copy(name, args)),
                Xdr.arguments(xdr.values(args + 4, xdr.int32(args))));
    }

    /** Null for a transaction that runs no contract. */
    @Nullable
    Invocation of(byte[] hash) {
        return byHash.get(Xdr.of(hash));
    }
}
