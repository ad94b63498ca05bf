package io.sorobanrelay.mock.state;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.state.LedgerKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCContractInstance;

/** The ledger entries that a mock chain's calls have written, and its balances. Its chain's lock guards it. */
public final class MockEntries {
    /** How many ledgers a new temporary entry lives for. */
    public static final int TEMPORARY_LEDGERS = 100;

    private static final int CREATED = 0;
    private static final int UPDATED = 1;
    private static final int REMOVED = 2;
    private static final int STATE = 3;

    private final Function<String, SCContractInstance> deployed;

    /** By its ledger key, each entry's {@code LedgerEntryData}. */
    private final Map<Xdr, Xdr> data = new ConcurrentHashMap<>();

    private final Map<Xdr, Long> liveUntil = new ConcurrentHashMap<>();
    private final Map<String, Map<Xdr, Xdr>> instances = new HashMap<>();

    /** @param deployed gives a contract's instance as it was before any call */
    public MockEntries(Function<String, SCContractInstance> deployed) {
        this.deployed = deployed;
    }

    public Optional<Xdr> data(Xdr key) {
        return Optional.ofNullable(data.get(key));
    }

    public Optional<Long> liveUntil(Xdr key) {
        return Optional.ofNullable(liveUntil.get(key));
    }

    /** Of any entry, such as {@link LedgerKeys#instance}. */
    public void liveUntil(Xdr key, long ledger) {
        liveUntil.put(key, ledger);
    }

    /** In an account, a trustline or the asset's contract, as the network keeps it. */
    public void hold(String wallet, Asset asset, Network network, long balance) {
        Xdr key = LedgerKeys.balance(wallet, asset, network);
        Xdr amount = Xdr.ints(balance >>> 32, balance);
        data.put(
                key,
                wallet.startsWith("C")
                        ? entryData(
                                key,
                                Xdr.struct(Map.of(
                                        "amount",
                                        Xdr.of(Scv.toInt128(BigInteger.valueOf(balance))),
                                        "authorized",
                                        Xdr.bool(true),
                                        "clawback",
                                        Xdr.bool(false))))
                        : Xdr.join(key, amount, Xdr.of(new byte[asset.issuer() == null ? 36 : 16])));
    }

    /** It is its key with an extension after the type, and then its value. */
    private static Xdr entryData(Xdr key, Xdr value) {
        return Xdr.join(Xdr.ints(6, 0), Xdr.of(Arrays.copyOfRange(key.bytes(), 4, key.size())), value);
    }

    /** Gives the {@code LedgerEntryChange}s of one operation. Like the network's, they include writes that change nothing. */
    List<Xdr> apply(List<MockCall.Write> writes, long ledger) {
        Map<Xdr, Optional<Xdr>> before = new LinkedHashMap<>();
        for (MockCall.Write write : writes) {
            Xdr key = LedgerKeys.data(write.contractId(), write.durability(), Xdr.of(write.key()));
            Xdr value = write.value() == null ? null : Xdr.of(write.value());
            if (write.durability() == Observed.Durability.INSTANCE) {
                data.putIfAbsent(key, entryData(key, instance(write.contractId())));
                before.putIfAbsent(key, data(key));
                requireNonNull(instances.get(write.contractId())).compute(Xdr.of(write.key()), (same, old) -> value);
                data.put(key, entryData(key, instance(write.contractId())));
                continue;
            }
            if (write.durability() == Observed.Durability.TEMPORARY
                    && (!data.containsKey(key) || liveUntil.getOrDefault(key, 0L) < ledger)) {
                data.remove(key);
                liveUntil.put(key, ledger + TEMPORARY_LEDGERS);
            }
            before.putIfAbsent(key, data(key));
            data.compute(key, (same, old) -> value == null ? null : entryData(key, value));
        }
        List<Xdr> changes = new ArrayList<>();
        before.forEach((key, old) -> {
            old.ifPresent(entry -> changes.add(change(STATE, ledger, entry)));
            data(key)
                    .map(entry -> change(old.isPresent() ? UPDATED : CREATED, ledger, entry))
                    .or(() -> old.map(any -> Xdr.join(Xdr.ints(REMOVED), key)))
                    .ifPresent(changes::add);
        });
        return changes;
    }

    private static Xdr change(int kind, long ledger, Xdr entry) {
        return Xdr.join(Xdr.ints(kind, ledger), entry, Xdr.ints(0));
    }

    private Xdr instance(String contractId) {
        SCContractInstance first = deployed.apply(contractId);
        Map<Xdr, Xdr> storage = instances.computeIfAbsent(
                contractId,
                any -> Stream.of(first.getStorage().getSCMap())
                        .collect(Collectors.toMap(
                                entry -> Xdr.of(entry.getKey()),
                                entry -> Xdr.of(entry.getVal()),
                                (one, same) -> one,
                                TreeMap::new)));
        Xdr executable = first.getExecutable().getWasm_hash() == null
                ? Xdr.ints(1)
                : Xdr.join(
                        Xdr.ints(0), Xdr.of(first.getExecutable().getWasm_hash().getHash()));
        return Xdr.join(
                Xdr.ints(19),
                executable,
                Xdr.ints(1),
                Xdr.list(storage.entrySet().stream()
                        .map(entry -> Xdr.join(entry.getKey(), entry.getValue()))
                        .toList()));
    }
}
