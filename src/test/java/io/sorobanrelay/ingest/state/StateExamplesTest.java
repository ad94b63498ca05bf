package io.sorobanrelay.ingest.state;

import static io.sorobanrelay.chain.observed.Observed.Durability.PERSISTENT;
import static io.sorobanrelay.chain.observed.Observed.Durability.TEMPORARY;
import static io.sorobanrelay.support.Calls.key;
import static io.sorobanrelay.support.Calls.run;
import static io.sorobanrelay.support.Calls.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Soroswap;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** The Blend pool, the guard and the treasury's balances of data/examples, as they are written. */
class StateExamplesTest {
    private static final String POOL = Vals.contract("pool");
    private static final String ORACLE = Vals.contract("oracle");
    private static final String XLM = Vals.contract("xlm");
    private static final String USD = Vals.contract("usd");
    private static final String TEAM = "GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6";
    private static final String ALICE = Vals.account("alice");
    private static final String BOB = Vals.account("bob");
    private static final long UNIT = 10_000_000;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String... files) throws IOException {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        for (String file : files) {
            rig.write("contracts/" + file, Files.readString(Path.of("data/examples", file)));
        }
        rig.set(
                "BLEND_POOL_ID=" + POOL,
                "GUARDED_POOL_ID=" + POOL,
                "BLEND_START_LEDGER=" + World.START,
                "PRICES_CONTRACT_ID=" + ORACLE);
        return rig;
    }

    private static MockCall settings(String asset, int index, int decimals, int percent) {
        return write(
                POOL,
                PERSISTENT,
                key("ResConfig", Vals.address(asset)),
                Vals.struct(Map.of(
                        "index",
                        Vals.u32(index),
                        "decimals",
                        Vals.u32(decimals),
                        "c_factor",
                        Vals.u32(percent * 100_000L),
                        "l_factor",
                        Vals.u32(percent * 100_000L),
                        "enabled",
                        Scv.toBoolean(true))));
    }

    /** A share of the supply is worth 1, and a share of the debt 1.25. */
    private static MockCall reserve(String asset, long supplied, long borrowed) {
        return write(
                POOL,
                PERSISTENT,
                key("ResData", Vals.address(asset)),
                Vals.struct(Map.of(
                        "b_rate",
                        Vals.i128(1_000_000_000_000L),
                        "d_rate",
                        Vals.i128(1_250_000_000_000L),
                        "b_supply",
                        Vals.i128(supplied),
                        "d_supply",
                        Vals.i128(borrowed))));
    }

    private static SCVal shares(Map<Integer, Long> byIndex) {
        LinkedHashMap<SCVal, SCVal> entries = new LinkedHashMap<>();
        new TreeMap<>(byIndex).forEach((index, amount) -> entries.put(Vals.u32(index), Vals.i128(amount)));
        return Scv.toMap(entries);
    }

    private static MockCall position(String owner, Map<Integer, Long> collateral, Map<Integer, Long> debt) {
        return write(
                POOL,
                PERSISTENT,
                key("Positions", Vals.address(owner)),
                Vals.struct(Map.of(
                        "collateral", shares(collateral), "liabilities", shares(debt), "supply", shares(Map.of()))));
    }

    @ParameterizedTest
    @EnumSource
    void theBlendPoolTellsOfAPositionNearLiquidation(Dialect dialect) throws IOException {
        try (Rig rig = rig(dialect, "blend.yaml", "exchange-prices.yaml").start()) {
            rig.emit(Soroswap.quotes(ORACLE, Map.of(XLM, 20L, USD, 100L)));
            run(rig, settings(XLM, 0, 7, 75), settings(USD, 1, 6, 80), reserve(XLM, 1000, 0), reserve(USD, 1000, 400));
            // She pledges 1,000 XLM, which count as 150 dollars. Her 64 shares of debt count as 64 × 1.25 / 0.8, or
            // 100.
            run(
                    rig,
                    position(ALICE, Map.of(0, 1000 * UNIT), Map.of(1, 64_000_000L)),
                    position(BOB, Map.of(0, UNIT), Map.of(1, 1L, 2, 1L)));
            rig.until(() -> assertThat(rig.table("blend/health"))
                    .containsExactlyInAnyOrder("live", ALICE + " 1.5", BOB + " null"));
            assertThat(rig.getJson("/tables/blend/reserves?asset=" + USD)
                            .at("/rows/0/utilisation")
                            .asText())
                    .isEqualTo("5000");
            rig.emit(Soroswap.quotes(ORACLE, Map.of(XLM, 14L)));
            rig.until(() -> assertThat(rig.chat("@blend_risk"))
                    .containsExactly("⚠️ " + StrKeys.shorten(ALICE)
                            + " is near liquidation on blend, with a health factor of 1.05"));
            assertThat(Cli.run(
                                    rig,
                                    "check",
                                    dir.resolve("data/contracts/blend.yaml").toString())
                            .succeeded()
                            .out())
                    .contains("risky would fire for 1 of the 2 rows");
            run(rig, position(ALICE, Map.of(0, 1000 * UNIT), Map.of()), reserve(USD, 1000, 768));
            rig.until(() -> assertThat(rig.chat("@blend_risk"))
                    .hasSize(3)
                    .anyMatch(text -> text.startsWith("✅ risky on blend"))
                    .anyMatch(text -> text.contains("utilisation: 96.00 %")));
            assertThat(rig.table("blend/owed")).hasSize(3).noneMatch(row -> row.contains(ALICE));
            rig.untilHealth(200);
        }
    }

    @Test
    void theGuardTellsOfASilentProposalAndOfWhoMadeIt() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE, "guard.yaml")) {
            run(rig, write(POOL, Observed.Durability.INSTANCE, Scv.toSymbol("Admin"), Vals.address(TEAM)));
            rig.chain.close(World.START + 100, List.of());
            rig.start().until(() -> assertThat(rig.table("guard/admin")).hasSize(2));
            rig.chain.call(TEAM, List.of(MockCall.of(POOL, "set_status", Vals.u32(1))), List.of());
            run(
                    rig,
                    MockCall.of(POOL, "propose_admin", Vals.address(BOB))
                            .writing(TEMPORARY, Scv.toSymbol("PropAdmin"), Vals.address(BOB)));
            run(
                    rig,
                    Collections.nCopies(10, MockCall.of(POOL, "submit").failing(1205))
                            .toArray(MockCall[]::new));
            rig.settle();
            assertThat(rig.chat("@pool_guard"))
                    .map(text -> text.lines().findFirst().orElseThrow())
                    .containsExactly(
                            "🔔 call.propose_admin on guard",
                            "🔔 storage.proposed was created on guard",
                            "🚨 failing on guard: 10 events within 5m");
        }
    }

    @Test
    void theTreasurysKeeperIsDownToWhatTheChainSaysAfterItsFees() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE, "treasury-balances.yaml", "treasury.csv")) {
            MockEntries chain = rig.chain.storage().entries();
            chain.hold(TEAM, Asset.NATIVE, Network.TESTNET, 150 * UNIT);
            rig.start()
                    .until(() -> assertThat(rig.table("treasury-balances/balances?asset=native&wallet=" + TEAM))
                            .last()
                            .asString()
                            .contains(" 1500000000 "));
            chain.hold(TEAM, Asset.NATIVE, Network.TESTNET, 90 * UNIT);
            Function<Long, MockEvent> fee = amount -> new MockEvent(
                    Asset.NATIVE.contractId(Network.TESTNET),
                    List.of(Selection.FEE_TOPIC, ScEncoder.base64(Vals.address(TEAM))),
                    ScEncoder.base64(Vals.i128(amount * UNIT)),
                    null,
                    false);
            rig.emit(fee.apply(61L), fee.apply(-1L));
            rig.until(() -> assertThat(rig.chat("@treasury_alerts"))
                    .containsExactly("⛽ The keeper " + StrKeys.shorten(TEAM) + " is down to 90.0000000 XLM"));
            assertThat(rig.table("treasury-balances/fees").get(1)).startsWith(TEAM + " native 600000000");
        }
    }
}
