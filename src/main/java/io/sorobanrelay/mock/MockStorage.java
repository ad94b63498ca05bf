package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.ContractDataDurability;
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
    /** About four months. */
    private static final int LIFETIME_LEDGERS = 2_073_600;

    private final Map<String, Contract> contracts = new ConcurrentHashMap<>();

    private final Map<String, byte[]> code = new ConcurrentHashMap<>();
    private final Set<String> archived = ConcurrentHashMap.newKeySet();

    private final MockEntries entries = new MockEntries(id -> Optional.ofNullable(contracts.get(id))
            .map(contract -> contract.entry(Scv.toLedgerKeyContractInstance()))
            .orElse(instance(Map.of()))
            .getInstance());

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

    /** These come before what a {@link Contract} gives. */
    public MockEntries entries() {
        return entries;
    }

    public void deploy(String contractId, Contract contract) {
        contracts.put(contractId, contract);
    }

    /** Makes a contract exist, with no state, unless it does already. */
    public void deployEmpty(String contractId) {
        contracts.computeIfAbsent(contractId, id -> new Fixed(instance(Map.of()), Map.of()));
    }

    /** Makes a contract that runs this code, and whose getters give these answers. */
    public void deploy(String contractId, byte[] wasm, Map<String, SCVal> answers) {
        byte[] hash = DigestUtils.sha256(wasm);
        code.put(HexFormat.of().formatHex(hash), wasm);
        deploy(contractId, new Fixed(instance(running(hash), Map.of()), answers));
    }

    /** Makes the contract of a Stellar asset, and gives its id. */
    public String deploy(Asset asset, Network network) {
        SCVal name = Vals.text(asset.name());
        SCVal symbol = Vals.text(asset.issuer() == null ? asset.name() : asset.code());
        SCVal decimals = Vals.u32(Asset.DECIMALS);
        ContractExecutable builtIn = new ContractExecutable.Builder()
                .discriminant(ContractExecutableType.CONTRACT_EXECUTABLE_STELLAR_ASSET)
                .build();
        SCVal metadata = Vals.struct(Map.of("decimal", decimals, "name", name, "symbol", symbol));
        deploy(
                asset.contractId(network),
                new Fixed(
                        instance(builtIn, Map.of(Scv.toSymbol("METADATA"), metadata)),
                        Map.of("decimals", decimals, "name", name, "symbol", symbol)));
        return asset.contractId(network);
    }

    /** Lets the rent of a contract's entries run out, or given a hash, that of some code. */
    public void archive(String contractIdOrHash) {
        archived.add(contractIdOrHash);
    }

    private record Fixed(SCVal instance, Map<String, SCVal> answers) implements Contract {
        @Override
        public @Nullable SCVal entry(SCVal key) {
            return key.equals(Scv.toLedgerKeyContractInstance()) ? instance : null;
        }

        @Override
        public @Nullable SCVal call(String function, List<SCVal> arguments) {
            return answers.get(function);
        }
    }

    /** The value of a contract's own entry. */
    public static SCVal instance(Map<SCVal, SCVal> storage) {
        return instance(running(new byte[32]), storage);
    }

    private static ContractExecutable running(byte[] hash) {
        return new ContractExecutable.Builder()
                .discriminant(ContractExecutableType.CONTRACT_EXECUTABLE_WASM)
                .wasm_hash(new Hash(hash))
                .build();
    }

    private static SCVal instance(ContractExecutable code, Map<SCVal, SCVal> storage) {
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
        ArrayNode found = result.putArray("entries");
        for (JsonNode text : params.path("keys")) {
            LedgerKey key = LedgerKey.fromXdrBase64(text.asText());
            String owner = key.getContractCode() != null
                    ? HexFormat.of().formatHex(key.getContractCode().getHash().getHash())
                    : key.getContractData() != null ? idOf(key.getContractData().getContract()) : "";
            Xdr asked = Xdr.ofBase64(text.asText());
            String xdr = entries.data(asked)
                    .map(Xdr::base64)
                    .orElse(key.getContractCode() != null ? codeEntry(owner) : dataEntry(owner, key.getContractData()));
            if (xdr != null) {
                ObjectNode entry = found.addObject()
                        .put("key", text.asText())
                        .put("xdr", xdr)
                        .put("lastModifiedLedgerSeq", tip);
                long liveUntil =
                        archived.contains(owner) ? 0 : entries.liveUntil(asked).orElse(tip + LIFETIME_LEDGERS);
                if (!owner.isEmpty()) {
                    entry.put("liveUntilLedgerSeq", liveUntil < tip ? 0 : liveUntil);
                }
            }
        }
        return result;
    }

    /** With the cost inputs that every entry has had since protocol 21, which the SDK does not know. */
    private @Nullable String codeEntry(String hash) {
        byte[] wasm = code.get(hash);
        if (wasm == null) {
            return null;
        }
        ByteBuffer entry = ByteBuffer.allocate(92 + wasm.length + (-wasm.length & 3))
                .putInt(LedgerEntryType.CONTRACT_CODE.getValue())
                .putInt(1)
                .put(new byte[48])
                .put(HexFormat.of().parseHex(hash))
                .putInt(wasm.length)
                .put(wasm);
        return Base64.getEncoder().encodeToString(entry.array());
    }

    private @Nullable String dataEntry(String contractId, LedgerKey.LedgerKeyContractData key) throws IOException {
        Contract contract = contracts.get(contractId);
        SCVal value = contract == null || key.getDurability() != ContractDataDurability.PERSISTENT
                ? null
                : contract.entry(key.getKey());
        if (value == null) {
            return null;
        }
        ContractDataEntry entry = new ContractDataEntry.Builder()
                .ext(new ExtensionPoint.Builder().discriminant(0).build())
                .contract(key.getContract())
                .key(key.getKey())
                .durability(key.getDurability())
                .val(value)
                .build();
        return new LedgerEntry.LedgerEntryData.Builder()
                .discriminant(LedgerEntryType.CONTRACT_DATA)
                .contractData(entry)
                .build()
                .toXdrBase64();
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
