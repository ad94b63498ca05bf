package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScInstance;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.ops.Redactor;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Reads streams from the contract itself. */
public record ChainStreams(ContractReader chain, String contractId, Redactor redactor) {
    /** Each simulation is a call of its own, so one read makes no more than this. */
    private static final int MAX_SIMULATIONS = ContractReader.MAX_KEYS;

    /** How many streams the contract had made by a ledger. Their ids count from 0. */
    record Count(long streams, long ledger) {}

    /** An answer for every id. After one failed call it makes no more, so that an outage costs one deadline. */
    public Map<BigInteger, Snapshot> read(Collection<BigInteger> streamIds) {
        List<BigInteger> ids = List.copyOf(streamIds);
        Map<BigInteger, Snapshot> snapshots = new HashMap<>();
        String excuse = "it is left for a later read";
        try {
            for (List<BigInteger> batch : Lists.batches(ids, ContractReader.MAX_KEYS)) {
                ContractReader.Entries entries = chain.entries(
                        contractId, batch.stream().map(ChainStreams::key).toList());
                entries.found()
                        .forEach((index, xdr) -> snapshots.put(
                                batch.get(index), snapshot(() -> XdrReader.readContractData(xdr), entries.ledger())));
            }
            ids.stream()
                    .filter(id -> !snapshots.containsKey(id))
                    .limit(MAX_SIMULATIONS)
                    .toList()
                    .forEach(id -> snapshots.put(id, getStream(id)));
        } catch (RpcException e) {
            excuse = redactor.describe(e);
        }
        for (BigInteger id : ids) {
            snapshots.putIfAbsent(id, new Snapshot.Unreadable(excuse));
        }
        return snapshots;
    }

    Count count() {
        ContractReader.Entries entries = chain.instance(contractId);
        String xdr = entries.found().get(0);
        try {
            if (xdr == null || !(XdrReader.readContractData(xdr) instanceof ScInstance instance)) {
                throw new OperatorError(
                        "this network has no contract " + contractId + "; check STREAM_CONTRACT_ID and NETWORK");
            }
            ScVal countKey = new ScVec(List.of(new ScText(true, "StreamCount")));
            for (ScEntry entry : instance.storage().entries()) {
                if (entry.key().equals(countKey) && entry.value() instanceof ScInt count) {
                    BigInteger bounded = count.value().min(BigInteger.valueOf(Long.MAX_VALUE));
                    return new Count(bounded.longValue(), entries.ledger());
                }
            }
            return new Count(0, entries.ledger());
        } catch (XdrException e) {
            throw new OperatorError("the stream contract's instance cannot be read: " + e.getMessage());
        }
    }

    private Snapshot getStream(BigInteger id) {
        ContractReader.Returned returned = chain.call(contractId, "get_stream", List.of(Scv.toUint64(id)));
        String xdr = returned.value();
        return xdr == null
                ? new Snapshot.Missing(returned.ledger())
                : snapshot(() -> XdrReader.read(xdr), returned.ledger());
    }

    private interface Encoded {
        ScVal decode() throws XdrException;
    }

    private static Snapshot snapshot(Encoded value, long ledger) {
        try {
            StreamFields fields =
                    new StreamFields((value.decode() instanceof ScMap map ? map : new ScMap(List.of()))::get);
            return new Snapshot.Found(fields.state(fields.number("withdrawn"), fields.flag("cancelled")), ledger);
        } catch (XdrException | StreamFields.Absent e) {
            return new Snapshot.Unreadable("its entry is not a stream: " + e.getMessage());
        }
    }

    private static SCVal key(BigInteger id) {
        return Scv.toVec(List.of(Scv.toSymbol("Stream"), Scv.toUint64(id)));
    }
}
