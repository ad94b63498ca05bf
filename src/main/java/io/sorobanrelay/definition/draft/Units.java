package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.TokenUnits;
import java.util.Optional;

/**
 * A token's decimals and symbol, as the chain gives them.
 *
 * @param symbol empty if it has none
 * @param source whose word that is, for the file's reader
 */
record Units(int decimals, String symbol, String source) {
    /** @param getter the function that gives the token's id, or {@link Fit#ITSELF} */
    static Optional<Units> find(ContractReader chain, Network network, Deployment contract, String getter) {
        if (getter.equals(Fit.ITSELF) && contract.asset() != null) {
            return Optional.of(of(TokenUnits.of(contract.asset()), contract.id()));
        }
        ScVal token = getter.equals(Fit.ITSELF) ? new ScAddress(contract.id()) : chain.getter(contract.id(), getter);
        if (!(token instanceof ScAddress address && StrKeys.isContract(address.strkey()))) {
            return Optional.empty();
        }
        return TokenUnits.read(chain, network, address.strkey()).map(units -> of(units, address.strkey()));
    }

    private static Units of(TokenUnits units, String id) {
        Asset asset = units.asset();
        return new Units(
                units.decimals(),
                units.symbol(),
                asset == null
                        ? "As " + id + " says of itself."
                        : "The Stellar asset " + (asset.issuer() == null ? asset.code() : asset.name()) + ".");
    }
}
