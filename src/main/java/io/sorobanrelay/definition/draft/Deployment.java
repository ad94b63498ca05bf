package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInstance;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.chain.spec.SpecReader;
import io.sorobanrelay.chain.spec.Wasm;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.OperatorError;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the chain holds of a contract.
 *
 * @param asset the Stellar asset whose contract it is
 * @param lack why it has no spec, if it is no asset and has none
 */
public record Deployment(String id, @Nullable Asset asset, Spec spec, String lack) {
    /**
     * @param samples its recent events. An asset has them even if nobody has deployed its contract
     * @param readsSpec false to leave its code unread
     */
    public static Deployment find(
            ContractReader chain, Network network, String id, List<DecodedEvent.Content> samples, boolean readsSpec) {
        Optional<ScInstance> instance = instance(chain, id);
        Optional<Asset> asset = Stream.concat(
                        instance.stream().map(Deployment::name),
                        samples.stream()
                                .map(sample -> new ScVec(sample.topics())
                                        .at(Math.max(0, sample.topics().size() - 1))))
                .map(ScJson::text)
                .distinct()
                .flatMap(name -> Asset.parse(name).stream())
                .filter(named -> named.contractId(network).equals(id))
                .findFirst();
        if (asset.isPresent()) {
            return new Deployment(id, asset.get(), Spec.NONE, "");
        }
        if (instance.isEmpty() && samples.isEmpty()) {
            throw notFound(id, network);
        }
        String code = instance.map(ScInstance::executable).orElse("");
        if (!readsSpec || !code.startsWith("wasm:")) {
            return new Deployment(
                    id, null, Spec.NONE, readsSpec ? "it has no code of its own" : "its spec was left unread");
        }
        String entry = chain.code(code.substring("wasm:".length())).found().get(0);
        try {
            return entry == null
                    ? new Deployment(id, null, Spec.NONE, "the RPC does not have its code")
                    : new Deployment(
                            id, null, SpecReader.read(Wasm.spec(Wasm.inEntry(entry))), "its code holds no spec");
        } catch (XdrException e) {
            throw new OperatorError(
                    "the code of " + id + " or its spec cannot be read: " + e.getMessage()
                            + ". It is damaged, or of a later protocol. --no-spec describes the contract by its recent events alone");
        }
    }

    static Optional<ScInstance> instance(ContractReader chain, String id) {
        String entry = chain.instance(id).found().get(0);
        try {
            return entry != null && XdrReader.readContractData(entry) instanceof ScInstance instance
                    ? Optional.of(instance)
                    : Optional.empty();
        } catch (XdrException e) {
            throw new OperatorError("the RPC's entry for " + id + " cannot be read: " + e.getMessage());
        }
    }

    /** Of an asset, that is {@code native} or {@code CODE:ISSUER}. */
    static ScVal name(ScInstance instance) {
        return Shape.at(Shape.at(instance.storage(), 0, "METADATA"), 0, "name");
    }

    /** An id holds no trace of its network, so only the lumen's can be placed without asking another RPC. */
    private static OperatorError notFound(String id, Network network) {
        String other = network.equals(Network.MAINNET) ? "testnet" : "mainnet";
        Network elsewhere = network.equals(Network.MAINNET) ? Network.TESTNET : Network.MAINNET;
        String move = "set NETWORK=" + other + ", and STELLAR_RPC_URL if you have set it";
        return new OperatorError(
                Asset.NATIVE.contractId(elsewhere).equals(id)
                        ? id + " is on another network: it is XLM on " + other + ", and the settings name the "
                                + network.label() + " network. To follow it, " + move
                        : id + " is not found on the " + network.label() + " network, and has no recent events there."
                                + " If it is on another network, such as " + other + ", " + move
                                + (network.equals(Network.TESTNET)
                                        ? ". A reset of Testnet also removes every contract"
                                        : ""));
    }
}
