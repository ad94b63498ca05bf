package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.stellar.StrKeys;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.ContractDataEntry;
import org.stellar.sdk.xdr.ContractExecutable;
import org.stellar.sdk.xdr.ContractExecutableType;
import org.stellar.sdk.xdr.ExtensionPoint;
import org.stellar.sdk.xdr.Hash;
import org.stellar.sdk.xdr.InvokeContractArgs;
import org.stellar.sdk.xdr.LedgerEntry;
import org.stellar.sdk.xdr.LedgerEntryType;
import org.stellar.sdk.xdr.LedgerKey;
import org.stellar.sdk.xdr.SCAddress;
import org.stellar.sdk.xdr.SCContractInstance;
import org.stellar.sdk.xdr.SCVal;
import org.stellar.sdk.xdr.TransactionEnvelope;

/** Contract state on a mock chain: getLedgerEntries, and simulation of getters. Its chain's lock guards it. */
public final class MockStorage {
    private final Map<String, Contract> contracts = new ConcurrentHashMap<>();

    /** A contract's state, as of the chain's tip. */
    public interface Contract {
        /** A persistent entry, or null. */
        @Nullable
        SCVal entry(SCVal key);
        /** What a getter returns, or null for a contract error. */
        default @Nullable SCVal call(String function, List<SCVal> arguments) {
            return null;
        }
    }

    public void deploy(String contractId, Contract contract) {
        contracts.put(contractId, contract);
    }

    /** Makes a contract exist, with no state, unless it does already. */
    public void deployEmpty(String contractId) {
        contracts.putIfAbsent(
                contractId, key -> key.equals(Scv.toLedgerKeyContractInstance()) ? instance(Map.of()) : null);
    }

    /** The value of a contract's own entry. */
    public static SCVal instance(Map<SCVal, SCVal> storage) {
        ContractExecutable code = new ContractExecutable.Builder()
                .discriminant(ContractExecutableType.CONTRACT_EXECUTABLE_WASM)
                .wasm_hash(new Hash(new byte[32]))
                .build();
        return Scv.toContractInstance(new SCContractInstance.Builder()
                .executable(code)
                .storage(Scv.toMap(new LinkedHashMap<>(storage)).getMap())
                .build());
    }

    ObjectNode ledgerEntries(JsonNode params, long tip) throws IOException {
        if (params.path("keys").size() > ContractReader.MAX_KEYS) {
            throw RpcRefusal.badParameters("key count exceeds maximum supported (" + ContractReader.MAX_KEYS + ")");
        }
        ObjectNode result = Json.object().put("latestLedger", tip);
        ArrayNode entries = result.putArray("entries");
        for (JsonNode text : params.path("keys")) {
            LedgerKey.LedgerKeyContractData key =
                    LedgerKey.fromXdrBase64(text.asText()).getContractData();
            Contract contract = key == null ? null : contracts.get(idOf(key.getContract()));
            SCVal value = key == null || contract == null ? null : contract.entry(key.getKey());
            if (key != null && value != null) {
                ContractDataEntry entry = new ContractDataEntry.Builder()
                        .ext(new ExtensionPoint.Builder().discriminant(0).build())
                        .contract(key.getContract())
                        .key(key.getKey())
                        .durability(key.getDurability())
                        .val(value)
                        .build();
                var data = new LedgerEntry.LedgerEntryData.Builder().discriminant(LedgerEntryType.CONTRACT_DATA);
                entries.addObject()
                        .put("key", text.asText())
                        .put("xdr", data.contractData(entry).build().toXdrBase64())
                        .put("lastModifiedLedgerSeq", tip)
                        .put("liveUntilLedgerSeq", tip + MockChain.RETENTION_LEDGERS);
            }
        }
        return result;
    }

    ObjectNode simulate(JsonNode params, long tip) throws IOException {
        var envelope =
                TransactionEnvelope.fromXdrBase64(params.path("transaction").asText());
        var operation = envelope.getV1().getTx().getOperations()[0].getBody().getInvokeHostFunctionOp();
        InvokeContractArgs call = operation.getHostFunction().getInvokeContract();
        Contract contract = contracts.get(idOf(call.getContractAddress()));
        ObjectNode result = Json.object().put("latestLedger", tip);
        if (contract == null) {
            return result.put("error", "HostError: Error(Storage, MissingValue)");
        }
        SCVal value = contract.call(call.getFunctionName().getSCSymbol().toString(), List.of(call.getArgs()));
        if (value == null) {
            return result.put("error", "HostError: Error(Contract, #1)");
        }
        result.put("minResourceFee", "0").putArray("results").addObject().put("xdr", value.toXdrBase64());
        return result;
    }

    private static String idOf(SCAddress address) {
        return StrKeys.contract(address.getContractId().getHash());
    }
}
