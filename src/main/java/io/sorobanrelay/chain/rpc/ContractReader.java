package io.sorobanrelay.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.Account;
import org.stellar.sdk.InvokeHostFunctionOperation;
import org.stellar.sdk.TransactionBuilder;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.ContractDataDurability;
import org.stellar.sdk.xdr.LedgerEntryType;
import org.stellar.sdk.xdr.LedgerKey;
import org.stellar.sdk.xdr.SCVal;

/** Reads a contract's present state. Every answer is as of the RPC's latest ledger, never as of an event. */
public record ContractReader(RpcTransport transport) {
    /** The RPC's limit for one getLedgerEntries call. */
    public static final int MAX_KEYS = 200;

    /** A simulation needs a source account, but not one that exists. */
    private static final String NOBODY = StrKeys.account(new byte[32]);

    /** @param found base64 LedgerEntryData, by the index of its key */
    public record Entries(long ledger, Map<Integer, String> found) {}

    /** @param value base64 ScVal; null when the contract itself answered with an error */
    public record Returned(long ledger, @Nullable String value) {}

    /** Persistent entries. An archived one is given too: nothing can have changed it since it was archived. */
    public Entries entries(String contractId, List<SCVal> keys) {
        return entries(keys.stream().map(key -> ledgerKey(contractId, key)).toList());
    }

    /** Those of the contracts that the network does not have. */
    public List<String> undeployed(List<String> contractIds) {
        List<String> absent = new ArrayList<>();
        for (List<String> some : Lists.batches(contractIds, MAX_KEYS)) {
            Entries entries = entries(some.stream()
                    .map(id -> ledgerKey(id, Scv.toLedgerKeyContractInstance()))
                    .toList());
            IntStream.range(0, some.size())
                    .filter(i -> !entries.found().containsKey(i))
                    .forEach(i -> absent.add(some.get(i)));
        }
        return absent;
    }

    /** The entry that holds some Wasm. */
    public Entries code(String hash) {
        byte[] key = ByteBuffer.allocate(36)
                .putInt(LedgerEntryType.CONTRACT_CODE.getValue())
                .put(HexFormat.of().parseHex(hash))
                .array();
        return entries(List.of(Base64.getEncoder().encodeToString(key)));
    }

    private Entries entries(List<String> encoded) {
        ObjectNode params = Json.object();
        encoded.forEach(params.putArray("keys")::add);
        return transport.call("getLedgerEntries", params, parser -> {
            JsonNode result = parser.readValueAsTree();
            Map<Integer, String> found = new HashMap<>();
            // Missing keys are skipped without a word, so positions mean nothing.
            result.path("entries")
                    .forEach(entry -> found.put(
                            encoded.indexOf(entry.path("key").asText()),
                            entry.path("xdr").asText()));
            found.remove(-1);
            return new Entries(latestLedger(result), found);
        });
    }

    /** The contract's own entry, which holds its instance storage. */
    public Entries instance(String contractId) {
        return entries(contractId, List.of(Scv.toLedgerKeyContractInstance()));
    }

    /** Simulates a call. A failure of the node's own, such as a full queue, is thrown; the contract's is an answer. */
    public Returned call(String contractId, String function, List<SCVal> arguments) {
        return simulate(contractId, function, arguments, true);
    }

    /** The same, but the contract's own failure is thrown too. */
    public Returned result(String contractId, String function, List<SCVal> arguments) {
        return simulate(contractId, function, arguments, false);
    }

    private Returned simulate(String contractId, String function, List<SCVal> arguments, boolean mayRefuse) {
        var call = InvokeHostFunctionOperation.invokeContractFunctionOperationBuilder(contractId, function, arguments);
        String envelope = new TransactionBuilder(new Account(NOBODY, 0L), org.stellar.sdk.Network.TESTNET)
                .addOperation(call.build())
                .setBaseFee(100)
                .setTimeout(0)
                .build()
                .toEnvelopeXdrBase64();
        return transport.call("simulateTransaction", Json.object().put("transaction", envelope), parser -> {
            JsonNode result = parser.readValueAsTree();
            String error = result.path("error").asText("");
            if (mayRefuse && error.contains("Error(Contract,")) {
                return new Returned(latestLedger(result), null);
            }
            if (!error.isEmpty() || !result.at("/results/0/xdr").isTextual()) {
                throw new IOException(error.isEmpty() ? "it has no return value" : error);
            }
            return new Returned(
                    latestLedger(result), result.at("/results/0/xdr").asText());
        });
    }

    /** Void if the contract has no such function, or fails in it. A failure of the RPC must not pass for that. */
    public ScVal getter(String contractId, String function) {
        try {
            String value = call(contractId, function, List.of()).value();
            return value == null ? ScVal.ScVoid.VOID : XdrReader.read(value);
        } catch (XdrException e) {
            return ScVal.ScVoid.VOID;
        } catch (RpcException e) {
            if (String.valueOf(e.getMessage()).contains("HostError")) {
                return ScVal.ScVoid.VOID;
            }
            throw e;
        }
    }

    public static String ledgerKey(String contractId, SCVal key) {
        try {
            return new LedgerKey.Builder()
                    .discriminant(LedgerEntryType.CONTRACT_DATA)
                    .contractData(new LedgerKey.LedgerKeyContractData.Builder()
                            .contract(StrKeys.toXdr(contractId))
                            .key(key)
                            .durability(ContractDataDurability.PERSISTENT)
                            .build())
                    .build()
                    .toXdrBase64();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long latestLedger(JsonNode result) throws IOException {
        long ledger = result.path("latestLedger").asLong();
        if (ledger <= 0) {
            throw new IOException("it lacks latestLedger");
        }
        return ledger;
    }
}
