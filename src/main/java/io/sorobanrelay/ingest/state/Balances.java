package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.TokenUnits;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.table.source.DueBalances;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Asks the chain for wallets' balances. */
final class Balances {
    private final RpcPool rpc;
    private final Map<String, Optional<Asset>> assets = new HashMap<>();

    Balances(RpcPool rpc) {
        this.rpc = rpc;
    }

    /** The Stellar asset that a file names, by its code or by its contract. Its balances are ledger entries, so 200 take one request. */
    Optional<Asset> asset(String name) {
        return assets.computeIfAbsent(
                name,
                any -> StrKeys.isContract(name)
                        ? TokenUnits.assetOf(new ContractReader(rpc), rpc.network(), name)
                        : Asset.parse(name));
    }

    /** @param ledger as of which it is known */
    record Balance(String wallet, String asset, BigInteger amount, long ledger) {
        /** As the table {@code balances} has it. */
        ObjectNode row() {
            return Json.object()
                    .put("wallet", wallet)
                    .put("asset", asset)
                    .put("balance", amount.toString())
                    .put("ledger", ledger);
        }
    }

    /** Those of Stellar assets, in one request. A wallet that has no account or no trustline has none of the asset. */
    List<Balance> ofAssets(List<DueBalances.Due> wanted) {
        Function<DueBalances.Due, Xdr> key =
                one -> LedgerKeys.balance(one.wallet(), asset(one.asset()).orElseThrow(), rpc.network());
        List<Xdr> keys = wanted.stream().map(key).toList();
        Entries entries = keys.isEmpty() ? new Entries(0, Map.of()) : Entries.read(rpc, keys);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Balance(
                        wanted.get(i).wallet(),
                        wanted.get(i).asset(),
                        entries.get(keys.get(i)).map(Entries.Entry::balance).orElse(BigInteger.ZERO),
                        entries.ledger()))
                .toList();
    }

    /** Any other token must be asked once for each wallet. */
    Balance ofToken(String wallet, String token) {
        ContractReader.Returned result =
                new ContractReader(rpc).result(token, "balance", List.of(StrKeys.toValue(wallet)));
        try {
            if (XdrReader.read(requireNonNull(result.value())) instanceof ScInt balance) {
                return new Balance(wallet, token, balance.value(), result.ledger());
            }
            throw new XdrException("it is no number");
        } catch (XdrException e) {
            throw RpcException.unusable("its `balance` cannot be read: " + e.getMessage());
        }
    }
}
