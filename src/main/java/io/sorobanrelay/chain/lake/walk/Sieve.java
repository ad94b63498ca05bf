package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Selection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.binary.Base32;
import org.jspecify.annotations.Nullable;

/** Tells from an event's bytes whether it may be wanted, so that the rest are never built. It goes by the start of each key. */
public final class Sieve {
    /** Lets every event through, so that a ledger can be compared whole. */
    public static final Sieve OPEN = of(Selection.EVERYTHING, Network.TESTNET);

    public static final Sieve CLOSED = of(Selection.NOTHING, Network.TESTNET);

    private static final int ADDRESS = 18;

    private final long @Nullable [] contracts;
    private final long[] wallets;

    final Selection.State state;

    /** Which a transaction's hash depends on. */
    final Network network;

    private Sieve(Selection selection, Network network) {
        this.contracts = selection.isEverything() ? null : starts(selection.contracts());
        this.wallets = starts(selection.wallets());
        this.state = selection.state();
        this.network = network;
    }

    public static Sieve of(Selection selection, Network network) {
        return new Sieve(selection, network);
    }

    /** Every kind of address has its key after one byte. */
    private static long[] starts(List<Set<String>> addresses) {
        Base32 base32 = new Base32();
        return addresses.stream()
                .flatMap(Set::stream)
                .mapToLong(address ->
                        ByteBuffer.wrap(base32.decode(address.substring(0, 16))).getLong(1))
                .sorted()
                .toArray();
    }

    boolean admitsContract(ByteBuffer xdr, int at) {
        return contracts == null || Arrays.binarySearch(contracts, xdr.getLong(at)) >= 0;
    }

    boolean hasWallets() {
        return wallets.length > 0;
    }

    /** @param at where a whole topic begins */
    boolean admitsParty(ByteBuffer xdr, int at) {
        if (xdr.getInt(at) != ADDRESS) {
            return false;
        }
        // An account's key follows its type, and a muxed address's key follows its id.
        int key = switch (xdr.getInt(at + 4)) {
            case 0 -> at + 12;
            case 2, 5 -> at + 16;
            default -> at + 8;
        };
        return Arrays.binarySearch(wallets, xdr.getLong(key)) >= 0;
    }
}
