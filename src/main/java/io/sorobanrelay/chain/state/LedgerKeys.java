package io.sorobanrelay.chain.state;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import java.util.HexFormat;
import java.util.List;
import org.stellar.sdk.StrKey;

/** The keys by which getLedgerEntries finds entries. */
public final class LedgerKeys {
    private LedgerKeys() {}

    /** For an instance's storage, it is the key of the instance. */
    public static Xdr data(String contractId, Observed.Durability durability, Xdr key) {
        return Xdr.join(
                Xdr.ints(6, 1),
                Xdr.of(StrKey.decodeContract(contractId)),
                durability == Observed.Durability.INSTANCE ? Xdr.INSTANCE_KEY : key,
                Xdr.ints(durability == Observed.Durability.TEMPORARY ? 0 : 1));
    }

    public static Xdr instance(String contractId) {
        return data(contractId, Observed.Durability.INSTANCE, Xdr.INSTANCE_KEY);
    }

    public static Xdr code(String hash) {
        return Xdr.join(Xdr.ints(7), Xdr.of(HexFormat.of().parseHex(hash)));
    }

    /** An account has its lumens in its own entry, and any other asset in a trustline. A contract has both in the asset's contract. */
    public static Xdr balance(String wallet, Asset asset, Network network) {
        if (wallet.startsWith("C")) {
            Xdr key = Xdr.vector(List.of(Xdr.symbol("Balance"), Xdr.contract(Xdr.of(StrKey.decodeContract(wallet)))));
            return data(asset.contractId(network), Observed.Durability.PERSISTENT, key);
        }
        Xdr account = Xdr.of(StrKey.decodeEd25519PublicKey(wallet));
        return asset.issuer() == null
                ? Xdr.join(Xdr.ints(0, 0), account)
                : Xdr.join(Xdr.ints(1, 0), account, Xdr.of(asset.xdr()));
    }
}
