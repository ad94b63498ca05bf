package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.config.YamlNode;

/**
 * What a movement's amount is counted in.
 *
 * @param asset {@code native} or {@code CODE:ISSUER} for a Stellar asset, and otherwise the contract's id
 * @param label as readers are shown it
 */
public record Token(String asset, boolean verified, int decimals, String label) {
    static final Token NATIVE = of(Asset.NATIVE);

    static Token of(Asset asset) {
        return new Token(asset.name(), true, Asset.DECIMALS, asset.label());
    }

    /** Whatever it calls itself is left out. */
    static Token unverified(String contractId) {
        return new Token(contractId, false, 0, "base units of the unverified token " + StrKeys.shorten(contractId));
    }

    /** One entry of a file's {@code tokens}, which vouches for it. */
    public static Token read(YamlNode node, String contractId) {
        node.allowing("decimals", "symbol");
        String label = node.find("symbol").map(YamlNode::text).orElse(StrKeys.shorten(contractId));
        return new Token(contractId, true, node.get("decimals").count(FieldTypes.MAX_DECIMALS), label);
    }
}
