package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Links into a block explorer that is laid out like stellar.expert. */
public final class Explorer {
    private static final Pattern TX_HASH = Pattern.compile("[0-9a-fA-F]{64}");

    private final String root;

    public Explorer(URI base, Network network) {
        root = base.toString().replaceAll("/+$", "") + (network.equals(Network.MAINNET) ? "/public" : "/testnet");
    }

    public String root() {
        return root;
    }

    /** Null without a usable hash. Only https is linked: Telegram refuses a whole message over one bad button. */
    public @Nullable String transaction(String txHash) {
        return root.startsWith("https://") && TX_HASH.matcher(txHash).matches() ? root + "/tx/" + txHash : null;
    }

    public String address(String strkey) {
        // A muxed contract has no page but its contract's.
        return StrKeys.holder(strkey).startsWith("C")
                ? root + "/contract/" + StrKeys.holder(strkey)
                : root + "/account/" + strkey;
    }
}
