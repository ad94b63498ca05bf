package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A token's decimals and symbol, as the chain gives them.
 *
 * @param symbol empty if it has none
 * @param asset the Stellar asset whose contract it is. Without one, the rest is only the token's own word
 */
public record TokenUnits(
        int decimals, String symbol, @Nullable Asset asset) {
    private static final int MAX_SYMBOL_CHARS = 32;

    public static TokenUnits of(Asset asset) {
        return new TokenUnits(Asset.DECIMALS, asset.code(), asset);
    }

    /** Empty unless it is the contract of a Stellar asset. */
    public static Optional<Asset> assetOf(ContractReader chain, Network network, String id) {
        return Asset.parse(ScJson.text(chain.getter(id, "name")))
                .filter(named -> named.contractId(network).equals(id));
    }

    /** Empty for a contract that gives no usable decimals. */
    public static Optional<TokenUnits> read(ContractReader chain, Network network, String id) {
        Optional<Asset> asset = assetOf(chain, network, id);
        if (asset.isPresent()) {
            return asset.map(TokenUnits::of);
        }
        if (chain.getter(id, "decimals") instanceof ScVal.ScInt decimals
                && decimals.value().signum() >= 0
                && decimals.value().compareTo(BigInteger.valueOf(FieldTypes.MAX_DECIMALS)) <= 0) {
            String symbol = chain.getter(id, "symbol") instanceof ScVal.ScText text
                    ? Text.brief(text.value(), MAX_SYMBOL_CHARS)
                    : "";
            return Optional.of(new TokenUnits(decimals.value().intValue(), symbol, null));
        }
        return Optional.empty();
    }
}
