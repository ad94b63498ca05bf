package io.sorobanrelay.ingest.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What is asked of the chain: readings, balances and lifetimes. */
class PolledTest {
    private static final String FEED = Vals.contract("feed");
    private static final String KEEPER = Vals.account("keeper");
    private static final String SAFE = Vals.contract("safe");
    private static final long UNIT = 10_000_000;

    @TempDir
    Path dir;

    /** What the contract's getters answer; null for an error. */
    private volatile SCVal answer;

    private Rig rig(Dialect dialect, String file) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/own.yaml", file + "\ndestinations: {chat: '@owners'}");
        rig.chain.storage().deploy(FEED, new MockStorage.Contract() {
            @Override
            public SCVal entry(SCVal key) {
                return key.equals(Scv.toLedgerKeyContractInstance()) ? MockStorage.instance(Map.of()) : null;
            }

            @Override
            public SCVal call(String function, List<SCVal> arguments) {
                return switch (function) {
                    case "decimals" -> Vals.u32(2);
                    case "symbol" -> Vals.text("OWN");
                    case "lastprice" ->
                        arguments.equals(List.of(Calls.key("Other", Scv.toSymbol("BTC")))) ? answer : null;
                    default -> answer;
                };
            }
        });
        return rig;
    }

    private Cli check(Rig rig) {
        return Cli.run(rig, "check", dir.resolve("data/contracts/own.yaml").toString());
    }

    @ParameterizedTest
    @EachDialect
    void aReadingIsAnEventWhenItDiffersAndAFailureIsNeverAValue(Dialect dialect) {
        answer = Vals.i128(100);
        try (Rig rig = rig(dialect, "id: " + FEED + """

    reads:
      price: {call: lastprice, args: [{vec: [{symbol: Other}, {symbol: BTC}]}], every: 5s, value: bare, fields: {price: {type: i128, decimals: 2}}}
    alerts: {moved: {events: read.price}}""")) {
            Map<String, Integer> asked = Calls.counted(rig);
            rig.start().until(() -> assertThat(rig.table("own/price")).containsExactly("live", "100 " + World.START));
            assertThat(check(rig).succeeded().out()).contains("read.price: price 1.00");
            answer = null;
            rig.emit();
            rig.untilHealth(503, "own: read.price cannot be read", "Error(Contract, #1)");
            assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  read.price of own");
            check(rig).assertFailed(1, "read.price cannot be read");
            answer = Scv.toSymbol("none");
            rig.untilHealth(503, "own: read.price cannot be read: its answer does not fit");
            answer = Vals.i128(100);
            rig.untilHealth(200);
            rig.stop();
            answer = Vals.i128(250);
            rig.emit();
            rig.start()
                    .until(() -> assertThat(rig.chat("@owners"))
                            .singleElement()
                            .asString()
                            .contains("price: 2.50\nprice before: 1.00"));
            assertThat(rig.events("name=read.price"))
                    .map(event -> event.at("/previous/price").asText("-"))
                    .containsExactly("-", "100");
            assertThat(rig.table("own/price")).containsExactly("live", "250 " + (World.START + 2));
            assertThat(asked).doesNotContainKey("getLedgers");
        }
    }

    private static MockEvent paid(Rig rig, Asset asset, String from, String to) {
        return MockEvent.of(
                asset.contractId(rig.chain.network()),
                "transfer",
                List.of(Vals.address(from), Vals.address(to), Vals.text(asset.name())),
                Vals.i128(1));
    }

    private static List<String> balances(Rig rig) {
        return rig.table("own/balances").stream()
                .map(row -> row.replaceFirst(" \\d+ ?$", ""))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void balancesAreTheChainsOwnAndAnIdleWalletCostsNothing(Dialect dialect) {
        Asset usdc = TokenScenario.USDC;
        Function<String, String> file = wallets ->
                "wallets: [%s]\nbalances: [XLM, '%s', %s]\nalerts: {low: {table: balances, when: {asset: %3$s, balance: {below: 1}}}}"
                        .formatted(wallets, usdc.name(), FEED);
        answer = Vals.i128(700);
        try (Rig rig = rig(dialect, file.apply(KEEPER))) {
            MockEntries chain = rig.chain.storage().entries();
            chain.hold(KEEPER, Asset.NATIVE, Network.TESTNET, 150 * UNIT);
            chain.hold(SAFE, usdc, Network.TESTNET, 9);
            rig.start()
                    .until(() -> assertThat(balances(rig))
                            .containsExactlyInAnyOrder(
                                    "live",
                                    KEEPER + " native 1500000000",
                                    KEEPER + " " + usdc.name() + " 0",
                                    KEEPER + " " + FEED + " 700"));

            Map<String, Integer> asked = Calls.counted(rig);
            rig.emit(paid(rig, usdc, SAFE, Calls.SENDER));
            rig.settle();
            assertThat(asked).doesNotContainKeys("getLedgerEntries", "simulateTransaction", "getLedgers");

            chain.hold(KEEPER, usdc, Network.TESTNET, 4);
            answer = Vals.i128(99);
            rig.emit(
                    paid(rig, usdc, SAFE, KEEPER),
                    MockEvent.of(FEED, "burn", List.of(Vals.address(KEEPER)), Vals.i128(601)));
            rig.until(() ->
                    assertThat(balances(rig)).contains(KEEPER + " " + usdc.name() + " 4", KEEPER + " " + FEED + " 99"));
            rig.until(() ->
                    assertThat(rig.chat("@owners")).singleElement().asString().contains("balance: 0.99 OWN"));
            new OpenApi(rig).check("/tables/{contract}/{table}", "/tables/own/balances", 200);

            rig.edit("own.yaml", file.apply(SAFE), "own");
            rig.until(() -> assertThat(balances(rig))
                    .containsExactlyInAnyOrder(
                            "live", SAFE + " native 0", SAFE + " " + usdc.name() + " 9", SAFE + " " + FEED + " 99"));

            rig.until(() -> assertThat(rig.count("due_balances")).isZero());
            rig.stop();
            chain.hold(SAFE, usdc, Network.TESTNET, 2);
            answer = null;
            rig.emit(paid(rig, usdc, SAFE, KEEPER));
            rig.chain.close(World.START + 50, List.of());
            rig.chain.retain(10);
            rig.start()
                    .until(() -> assertThat(balances(rig))
                            .as("after a gap")
                            .contains(SAFE + " " + usdc.name() + " 2", SAFE + " " + FEED + " 99"));
            rig.untilHealth(503, "its balances in " + FEED + " cannot be read");
            rig.chain.retain(100);
            rig.chain.close(World.START + 55, List.of());
            rig.until(() -> assertThat(
                            rig.getJson("/tables/own/balances").path("warning").asText())
                    .contains("yet to be read"));
            answer = Vals.i128(5);
            assertThat(check(rig).succeeded().out())
                    .contains("XLM | 0.0000000 XLM", "OWN | 0.05 OWN", "low would fire for 1 of the 3 rows");
        }
    }

    @Test
    void aContractThatIsAboutToBeArchivedIsToldOfOnceAndAgainWhenExtended() {
        try (Rig rig = rig(Dialect.SQLITE, "id: " + FEED + "\nalerts: {archival: {expires: 14d}}")) {
            Xdr instance = LedgerKeys.instance(FEED);
            rig.chain.storage().entries().liveUntil(instance, World.START + 17_280);
            assertThat(Cli.run(rig, "doctor").succeeded().out())
                    .contains("warn  lifetime of own: the instance of " + FEED + " will be archived in about 1d")
                    .doesNotContain("All is well");
            assertThat(check(rig).succeeded().out()).contains("archival would fire for 1 of the 1 row");
            rig.start()
                    .until(() -> assertThat(rig.chat("@owners"))
                            .singleElement()
                            .asString()
                            .contains("🚨 archival on own", "entry: instance", "days_left: 1.00"));
            rig.chain.storage().entries().liveUntil(instance, World.START + 30 * 17_280);
            rig.restart()
                    .until(() -> assertThat(rig.chat("@owners"))
                            .hasSize(2)
                            .last()
                            .asString()
                            .contains("✅ archival on own: resolved", "days_left: 30.00"));
        }
    }

    @Test
    void aStellarAssetThatIsGivenByItsContractNeedsNoTrustline() {
        String usdc = TokenScenario.USDC.contractId(Network.TESTNET);
        try (Rig rig = rig(Dialect.SQLITE, "wallets: [" + KEEPER + ", " + SAFE + "]\nbalances: " + usdc)) {
            rig.chain.storage().deploy(TokenScenario.USDC, Network.TESTNET);
            rig.chain.storage().entries().hold(SAFE, TokenScenario.USDC, Network.TESTNET, 9);
            rig.start()
                    .until(() -> assertThat(balances(rig))
                            .containsExactlyInAnyOrder("live", KEEPER + " " + usdc + " 0", SAFE + " " + usdc + " 9"));
        }
    }

    @Test
    void readingsGoOnWhileTheCursorIsStuckAndMoveNoOtherAlertsClock() {
        answer = Vals.u32(1);
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        "id: " + FEED
                                + "\nreads: {n: {call: n, every: 1s}}\ncalls: {f: {}}\nalerts: {read: {events: read.n}, quiet: {events: call.f, absent: 1h}}")
                .start()) {
            rig.until(() -> assertThat(rig.table("own/n")).hasSize(2));
            Calls.withoutGetLedgers(rig);
            rig.clock.advance(Duration.ofHours(2));
            answer = Vals.u32(2);
            rig.chain.close(World.START + 100, List.of());
            rig.until(() ->
                    assertThat(rig.chat("@owners")).singleElement().asString().contains("value: 2"));
        }
    }

    @Test
    void aRuleOnFeesThatIsAddedLaterCountsThemFromTheStart() {
        String head = "wallets: " + KEEPER + "\nstartLedger: " + World.START + "\n";
        try (Rig rig = rig(Dialect.SQLITE, head).start()) {
            rig.emit(new MockEvent(
                    Asset.NATIVE.contractId(Network.TESTNET),
                    List.of(Selection.FEE_TOPIC, ScEncoder.base64(Vals.address(KEEPER))),
                    ScEncoder.base64(Vals.i128(7)),
                    null,
                    false));
            rig.settle();
            assertThat(rig.events("contract=own")).isEmpty();
            rig.edit(
                    "own.yaml", head + "tables: {fees: {event: fee, key: {asset: asset}, add: {paid: amount}}}", "own");
            rig.until(() -> assertThat(rig.table("own/fees")).last().asString().startsWith("native 7"));
        }
    }
}
