package io.sorobanrelay.chain;

/**
 * What an amount is counted in.
 *
 * @param id its contract's id. For a wallet's movement of a Stellar asset it is {@code native} or {@code CODE:ISSUER}
 * @param label as readers are shown it, which can be text from the chain
 */
public record Token(String id, Standing standing, int decimals, String label) {
    public static final Token NATIVE = of(Asset.NATIVE);

    /** Of a sum that nothing has been added to, which is zero in any token. */
    public static final Token ANY = new Token("", Standing.KNOWN, 0, "");

    public enum Standing {
        KNOWN,
        /** A wallet has moved it, and the file does not vouch for it. Its amounts stay in base units. */
        UNVERIFIED,
        /** It has not given its decimals yet. Its amounts are shown in base units, and nothing is concluded from them. */
        AWAITED
    }

    public static Token of(Asset asset) {
        return new Token(asset.name(), Standing.KNOWN, Asset.DECIMALS, asset.label());
    }

    /** @param symbol empty if it has none */
    public static Token known(String contractId, int decimals, String symbol) {
        return new Token(contractId, Standing.KNOWN, decimals, symbol.isEmpty() ? StrKeys.shorten(contractId) : symbol);
    }

    /** Whatever it calls itself is left out. */
    public static Token unverified(String contractId) {
        return new Token(
                contractId,
                Standing.UNVERIFIED,
                0,
                "base units of the unverified token " + StrKeys.shorten(contractId));
    }

    /** @param id empty if not even that is known */
    public static Token awaited(String id) {
        return new Token(id, Standing.AWAITED, 0, "base units");
    }

    public boolean isKnown() {
        return standing == Standing.KNOWN;
    }

    public boolean isAwaited() {
        return standing == Standing.AWAITED;
    }
}
