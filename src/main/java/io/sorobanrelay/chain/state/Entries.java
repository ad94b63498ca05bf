package io.sorobanrelay.chain.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrInput;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Ledger entries as they are now.
 *
 * @param ledger the RPC's latest when it answered
 * @param found by key. An archived entry is there too, and so is an expired temporary one until it is evicted
 */
public record Entries(long ledger, Map<Xdr, Entry> found) {
    public static final int MAX_KEYS = ContractReader.MAX_KEYS;

    /**
     * @param data its {@code LedgerEntryData}, in base64
     * @param liveUntil the last ledger in which it lives. It is 0 for one that is archived, and for one that pays no rent
     */
    public record Entry(String data, long liveUntil) {
        /** Of a contract's data. */
        public Xdr value() {
            return parse(in -> Xdr.of(toValue(in).taken(XdrReader::next)));
        }

        /** Of an instance. */
        public Map<Xdr, Xdr> storage() {
            return parse(in -> {
                toValue(in).int32();
                XdrReader.nextExecutable(in);
                Map<Xdr, Xdr> storage = new LinkedHashMap<>();
                if (in.flag()) {
                    in.list(same -> Optional.ofNullable(
                            storage.put(Xdr.of(in.taken(XdrReader::next)), Xdr.of(in.taken(XdrReader::next)))));
                }
                return storage;
            });
        }

        /** Of an instance, the hash of its code. A Stellar asset has none, and nor has one that runs another contract's. */
        public Optional<String> code() {
            String executable = parse(in -> {
                toValue(in).int32();
                return XdrReader.nextExecutable(in);
            });
            return Optional.of(executable)
                    .filter(text -> text.startsWith("wasm:"))
                    .map(text -> text.substring("wasm:".length()));
        }

        /** Of the entry that {@link LedgerKeys#balance} finds. */
        public BigInteger balance() {
            return parse(in -> {
                int type = in.int32();
                in.fixed(type > 1 ? 0 : 36);
                if (type == 1) {
                    in.fixed(in.int32() == 1 ? 40 : 48);
                }
                if (type <= 1) {
                    return BigInteger.valueOf(in.int64());
                }
                if (XdrReader.readContractData(data) instanceof ScMap map
                        && map.get("amount") instanceof ScInt amount) {
                    return amount.value();
                }
                throw new XdrException("it has no amount");
            });
        }

        /** Passes the type, an extension, the contract, the key and the durability. */
        private static XdrInput toValue(XdrInput in) throws XdrException {
            in.fixed(44);
            XdrReader.next(in);
            in.int32();
            return in;
        }

        private <T> T parse(XdrInput.Grammar<T> beginning) {
            try {
                return XdrInput.parse(data, XdrReader.MAX_BYTES, in -> {
                    T value = beginning.readFrom(in);
                    in.skipRest();
                    return value;
                });
            } catch (XdrException e) {
                throw RpcException.unusable("getLedgerEntries gave an entry that cannot be read: " + e.getMessage());
            }
        }
    }

    /** In one request, unless the reply is too large. It is then as of the earliest of the replies. */
    public static Entries read(RpcTransport rpc, Collection<Xdr> wanted) {
        List<Xdr> keys = wanted.stream().distinct().toList();
        ObjectNode params = Json.object();
        keys.stream().map(Xdr::base64).forEach(params.putArray("keys")::add);
        try {
            return rpc.call("getLedgerEntries", params, parser -> of(parser.readValueAsTree(), keys));
        } catch (RpcException e) {
            if (e.kind() != RpcException.Kind.TOO_LARGE || keys.size() == 1) {
                throw e;
            }
            Entries first = read(rpc, keys.subList(0, keys.size() / 2));
            Entries second = read(rpc, keys.subList(keys.size() / 2, keys.size()));
            first.found.putAll(second.found);
            return new Entries(Math.min(first.ledger, second.ledger), first.found);
        }
    }

    private static Entries of(JsonNode result, List<Xdr> keys) throws IOException {
        if (result.path("latestLedger").asLong() <= 0) {
            throw new IOException("it lacks latestLedger");
        }
        Map<String, Xdr> asked = keys.stream().collect(Collectors.toMap(Xdr::base64, key -> key));
        Map<Xdr, Entry> found = new HashMap<>();
        for (JsonNode entry : result.path("entries")) {
            Optional.ofNullable(asked.get(entry.path("key").asText()))
                    .ifPresent(key -> found.put(
                            key,
                            new Entry(
                                    entry.path("xdr").asText(),
                                    entry.path("liveUntilLedgerSeq").asLong())));
        }
        return new Entries(result.path("latestLedger").asLong(), found);
    }

    public Optional<Entry> get(Xdr key) {
        return Optional.ofNullable(found.get(key));
    }

    /** What a contract holds under a key. A temporary entry that has expired is gone, and an archived one is not. */
    public Optional<Xdr> value(String contractId, Observed.Durability durability, Xdr key) {
        return get(LedgerKeys.data(contractId, durability, key))
                .filter(entry -> durability != Observed.Durability.TEMPORARY || entry.liveUntil() >= ledger)
                .map(entry -> durability == Observed.Durability.INSTANCE
                        ? entry.storage().get(key)
                        : entry.value());
    }
}
