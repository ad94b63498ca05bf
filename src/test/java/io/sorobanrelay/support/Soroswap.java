package io.sorobanrelay.support;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** A Soroswap factory's pairs and their tokens, on a mock chain. */
public final class Soroswap {
    public static final String FACTORY = Vals.contract("factory");
    public static final String FACTORY_FILE =
            "extends: soroswap-factory\nid: " + FACTORY + "\nstartLedger: " + World.START;

    private Soroswap() {}

    /** Has a token answer from now on, and gives its id. */
    public static String deployToken(MockChain chain, String seed, int decimals, String symbol) {
        chain.storage()
                .deploy(
                        Vals.contract(seed),
                        MockWasm.withSpec(MockWasm.functions("decimals", "symbol")),
                        Map.of("decimals", Vals.u32(decimals), "symbol", Vals.text(symbol)));
        return Vals.contract(seed);
    }

    public static MockEvent newPair(String pair, String token0, String token1) {
        return TeamScenario.newPair(FACTORY, pair, token0, token1);
    }

    /** In base units. */
    public static MockEvent sync(String pair, long reserve0, long reserve1) {
        return MockEvent.of(
                pair,
                "SoroswapPair",
                List.of(Scv.toSymbol("sync")),
                Vals.struct(Map.of("new_reserve_0", Vals.i128(reserve0), "new_reserve_1", Vals.i128(reserve1))));
    }

    /** A Reflector update, with each price in cents. An asset is a contract's id or a ticker. */
    public static MockEvent quotes(String oracle, Map<String, Long> cents) {
        List<SCVal> quotes = new TreeMap<>(cents)
                .entrySet().stream()
                        .map(quote -> Scv.toVec(List.of(
                                StrKeys.isContract(quote.getKey())
                                        ? Vals.address(quote.getKey())
                                        : Scv.toSymbol(quote.getKey()),
                                Vals.i128(quote.getValue() * 1_000_000_000_000L))))
                        .toList();
        return MockEvent.of(
                oracle,
                "REFLECTOR",
                List.of(Scv.toSymbol("update"), Vals.u64(1)),
                Vals.struct(Map.of("update_data", Scv.toVec(quotes))));
    }
}
