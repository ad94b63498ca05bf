package io.sorobanrelay.stellar;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;

/** A Stellar network, which its passphrase identifies. */
public record Network(String passphrase) {
    public static final Network TESTNET = new Network("Test SDF Network ; September 2015");
    public static final Network MAINNET = new Network("Public Global Stellar Network ; September 2015");
    public static final Network MOCK = new Network("Local Mimir Mock ; Mimir Notifier");

    public String label() {
        if (equals(TESTNET)) {
            return "testnet";
        }
        return equals(MAINNET) ? "public" : equals(MOCK) ? "mock" : "custom";
    }

    /** Refuses an RPC that serves another network. */
    public void verify(StellarRpc rpc) {
        String actual = rpc.passphrase();
        if (!actual.equals(passphrase)) {
            throw new OperatorError("the RPC serves the network \"" + Text.brief(actual, 100)
                    + "\", but the settings name \"" + passphrase
                    + "\". Correct STELLAR_RPC_URL, or STELLAR_NETWORK_PASSPHRASE (or NETWORK).");
        }
    }
}
