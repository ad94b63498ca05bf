package io.sorobanrelay.chain;

/** A Stellar network, which its passphrase identifies. */
public record Network(String passphrase) {
    /** The newest protocol whose ledgers and values this release can read. */
    public static final int PROTOCOL = 30;

    public static final Network TESTNET = new Network("Test SDF Network ; September 2015");
    public static final Network MAINNET = new Network("Public Global Stellar Network ; September 2015");
    public static final Network MOCK = new Network("Local Mimir Mock ; Mimir Notifier");

    public String label() {
        if (equals(TESTNET)) {
            return "testnet";
        }
        return equals(MAINNET) ? "public" : equals(MOCK) ? "mock" : "custom";
    }
}
