package io.sorobanrelay.chain.state;

import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.chain.spec.SpecReader;
import io.sorobanrelay.chain.spec.Wasm;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The spec of a contract as it is deployed now. */
public final class DeployedSpec {
    private DeployedSpec() {}

    /** Empty for a contract that has no code of its own, or whose spec cannot be read. */
    public static Optional<Spec> of(RpcTransport rpc, String contractId) {
        Function<Xdr, Optional<Entries.Entry>> read =
                key -> Entries.read(rpc, List.of(key)).get(key);
        return read.apply(LedgerKeys.instance(contractId))
                .flatMap(Entries.Entry::code)
                .map(LedgerKeys::code)
                .flatMap(read)
                .flatMap(code -> {
                    try {
                        return Optional.of(SpecReader.read(Wasm.spec(Wasm.inEntry(code.data()))));
                    } catch (XdrException e) {
                        return Optional.empty();
                    }
                });
    }
}
