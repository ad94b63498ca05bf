package io.sorobanrelay.ingest.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** History as the service reads it. */
@Tag("long")
class HistoryTest {
    private static final long FIRST = World.START + 1;
    private static final int KEPT = 200;

    @TempDir
    Path dir;

    private Rig rig;
    private Market market;
    private MockLake files;
    private LakeServer lake;

    private void open(Dialect dialect) {
        rig = new Rig(dir.resolve("a"), dialect);
        rig.withoutMimir();
        rig.chain.retain(KEPT);
        market = new Market(rig.chain, 1);
        files = new MockLake(rig.chain, 10, 50);
        lake = new LakeServer(files::file);
        rig.set("HISTORY_URL=" + lake.url());
    }

    @AfterEach
    void close() {
        rig.close();
        lake.close();
    }

    /** Moves the tip on, so that all before it is history. */
    private void pass(int ledgers) {
        rig.chain.close(rig.chain.window().latest() + ledgers, List.of());
    }

    private static void untilWhole(Rig rig) {
        rig.settle();
        rig.until(() -> assertThat(rig.getJson("/contracts").path("contracts"))
                .allMatch(one ->
                        one.path("missing").isEmpty() && one.path("history").isNull()));
        rig.until(() -> assertThat(rig.getJson("/tables").path("tables"))
                .allMatch(one -> one.path("state").asText().equals("live")));
    }

    private void untilTrue() {
        untilWhole(rig);
        rig.until(() -> assertThat(
                        catchThrowable(() -> assertThat(market.faults(rig)).isEmpty()))
                .isNull());
    }

    private long times() {
        return rig.getJson("/tables/coin/received")
                .path("rows")
                .valueStream()
                .mapToLong(row -> row.path("times").asLong())
                .sum();
    }

    @ParameterizedTest
    @EachDialect
    void aServiceThatWasDownPastRetentionEndsAsOneThatNeverStoppedAndAnnouncesNoneOfIt(Dialect dialect) {
        open(dialect);
        try (Rig steady = new Rig(dir.resolve("b"), Dialect.SQLITE)) {
            for (Rig one : List.of(rig, steady)) {
                Market.define(one, World.START);
                one.start("STELLAR_RPC_URL=" + rig.rpc.url());
            }
            Runnable keepUp =
                    () -> steady.until(() -> assertThat(steady.count("watches where rpc_cursor is distinct from '"
                                    + EventId.endOf(rig.chain.window().latest()) + "'"))
                            .isZero());
            List<Long> news = new ArrayList<>(market.trade(5, 1));
            rig.settle();
            rig.stop();
            for (int i = 0; i < 12; i++) {
                keepUp.run();
                market.trade(2, 90);
            }
            for (int i = 0; i < 2; i++) {
                keepUp.run();
                pass(150);
            }

            rig.start();
            untilTrue();
            news.addAll(market.trade(3, 1));
            untilTrue();
            assertThat(rig.claims()).containsExactlyInAnyOrderElementsOf(news);
            assertThat(rig.poller().at("/lastRestartGap/missedLedgers").asLong())
                    .isGreaterThan(2160);
            steady.until(() -> assertThat(steady.claims()).containsExactlyInAnyOrderElementsOf(World.ids(1, 32)));
            for (String path : List.of(
                    "/events?limit=1000",
                    "/events?limit=1000&contract=purse",
                    "/events?limit=1000&contract=pools",
                    "/tables/pools/sums",
                    "/tables/coin/received")) {
                JsonNode expected = rig.getJson(path);
                assertThat(expected.path(path.startsWith("/tables") ? "rows" : "events"))
                        .isNotEmpty();
                steady.until(() -> assertThat(steady.getJson(path)).isEqualTo(expected));
            }
        }
    }

    @ParameterizedTest
    @EachDialect
    void withNoLakeTheRangeStaysListedAndOnePassThenFillsItForEveryWatch(Dialect dialect) {
        open(dialect);
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        rig.write("contracts/purse.yaml", "wallets: " + Market.PAYEE + "\nstartLedger: " + (FIRST + 500));
        try (Receiver sink = new Receiver()) {
            rig.write(
                    "contracts/factory.yaml",
                    "id: " + Market.FACTORY + "\nstartLedger: " + FIRST + "\nsink: {webhook: '" + sink.url() + "'}");
            market.trade(50, 50);
            pass(KEPT + 1);
            long floor = rig.chain.window().oldest();
            rig.start("HISTORY_URL=", "WEBHOOK_SECRET=" + Receiver.SECRET);
            rig.until(() -> assertThat(
                            rig.poller().at("/targets/0/history/problem").asText())
                    .contains("set HISTORY_URL"));
            assertThat(rig.contract("coin").path("missing"))
                    .isEqualTo(World.json(Ranges.of(FIRST, floor - 1).toJson().toString()));
            assertThat(rig.contract("coin").at("/history/doneAt").isNull()).isTrue();
            assertThat(rig.getJson("/tables/coin/received").path("missing")).hasSize(1);
            assertThat(rig.get("/metrics").body()).contains("relay_missing_ledgers{contract=\"coin\"} 2500");
            rig.untilHealth(200);

            rig.restart("HISTORY_URL=" + lake.url());
            untilWhole(rig);
            assertThat(rig.log()).contains("reading history from HISTORY_URL: 2500 ledgers, about 0.35 GB");
            assertThat(times()).isEqualTo(50);
            assertThat(rig.getJson("/tables/coin/received").path("fromLedger").asLong())
                    .isEqualTo(FIRST);
            assertThat(lake.reads())
                    .as("the missing ledgers' files, and one to compare with the RPC")
                    .hasSize(252)
                    .containsOnly(1);
            rig.until(() -> assertThat(sink.calls).isNotEmpty().hasSameSizeAs(rig.events("contract=factory")));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aLoweredStartIsReadFromEitherSourceAndCountsWhatAWalletHadStored(Dialect dialect) {
        open(dialect);
        market.trade(40, 10);
        long tip = rig.chain.window().latest();
        rig.write("contracts/coin.yaml", Market.coin(tip - 5));
        rig.start();
        rig.until(() -> assertThat(times()).isOne());

        rig.edit("coin.yaml", Market.coin(tip - 95), "coin");
        rig.until(() -> assertThat(times()).isEqualTo(10));
        assertThat(lake.reads()).as("the RPC still has them").isEmpty();

        rig.edit("purse.yaml", "wallets: " + Market.PAYEE + "\nstartLedger: " + FIRST, "purse");
        untilWhole(rig);
        assertThat(rig.count("events where ledger < " + (tip - KEPT))).isPositive();
        assertThat(times()).isEqualTo(10);

        rig.edit("coin.yaml", Market.coin(FIRST), "coin");
        untilWhole(rig);
        assertThat(times()).isEqualTo(40);
        assertThat(rig.count("coin_transfer")).isEqualTo(40);
    }

    @Test
    void aMistypedStartThatIsRaisedAgainLeavesNothingMissingAndNoStrayEventInTheSums() {
        open(Dialect.SQLITE);
        market.trade(30, 100);
        lake.status = name -> name.contains("--2009") ? 404 : 200;
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        rig.start().until(() -> assertThat(times()).isEqualTo(29));
        rig.edit("coin.yaml", Market.coin(FIRST + 950), "coin");
        lake.status = name -> 200;
        untilWhole(rig);
        assertThat(times()).isEqualTo(21);
        JsonNode table = rig.getJson("/tables/coin/received");
        assertThat(table.path("fromLedger").asLong()).isEqualTo(FIRST + 950);
        assertThat(table.path("missing")).isEmpty();
    }

    @Test
    void withALakeTheTipDoesNotWaitForWhatTheRpcHasOfAStartBelowItsFloor() {
        open(Dialect.SQLITE);
        pass(1000);
        rig.rpc.intercept(
                (method, params, exchange) -> params.path("startLedger").asLong(Long.MAX_VALUE) < World.START + 900
                        && World.stall(new CountDownLatch(1)));
        Market.define(rig, FIRST);
        rig.start();
        List<Long> news = market.trade(1, 1);
        rig.until(() -> assertThat(rig.claims()).isEqualTo(news));
        assertThat(rig.contract("coin").path("missing")).isNotEmpty();
    }

    @Test
    void aFloorThatMovesDuringEveryRequestIsOvertakenAndWhatItPassedIsRead() {
        open(Dialect.SQLITE);
        Market.define(rig, World.START);
        rig.start().settle();
        rig.stop();
        market.trade(10, 40);
        rig.rpc.intercept((method, params, exchange) -> {
            if (method.equals("getEvents")
                    && params.path("startLedger").asLong(Long.MAX_VALUE)
                            <= rig.chain.window().oldest()) {
                rig.emit();
            }
            return false;
        });
        rig.start()
                .until(() -> assertThat(rig.count("watches where rewound or chain_ledger < " + (World.START + 400))
                                + rig.count("missing"))
                        .isZero());
        untilTrue();
        rig.untilHealth(200);
    }

    @ParameterizedTest
    @EachDialect
    void aContractThatHistoryNamesEarlierIsReadFromThere(Dialect dialect) {
        open(dialect);
        Market.define(rig, FIRST);
        market.trade(30, 100);
        pass(KEPT + 1);
        lake.status = name -> name.contains(".xdr.") ? 404 : 200;
        rig.start();
        market.emitted.addAll(rig.emit(Market.newPair(Vals.contract("pool0"))));
        rig.until(() ->
                assertThat(rig.contract("pools").path("discovered").asInt()).isOne());
        rig.until(() -> assertThat(rig.contract("pools").path("missing"))
                .as("its factory's")
                .isEqualTo(rig.contract("factory").path("missing"))
                .isNotEmpty());
        lake.status = name -> 200;
        untilTrue();
        assertThat(rig.claims()).isEmpty();
        assertThat(rig.getJson("/tables/pools/sums").path("fromLedger").asLong())
                .isEqualTo(FIRST);
    }

    @Test
    void aDamagedFileIsNamedAndTriedAgainWhileTheRestAndTheTipGoOn() {
        open(Dialect.SQLITE);
        Market.define(rig, FIRST);
        market.trade(20, 100);
        pass(KEPT + 1);
        String name = files.nameOf(FIRST + 1500);
        lake.replaced.put(name, Arrays.copyOf(files.file(name).orElseThrow(), 50));
        rig.start().untilHealth(503, "some history cannot be read", name, "cut short");
        rig.until(() -> assertThat(rig.contract("coin").path("missing").toString())
                .isEqualTo("[{\"from\":201500,\"to\":201509}]"));
        assertThat(rig.contract("coin").at("/history/problem").asText()).contains(name);
        List<Long> news = market.trade(2, 1);
        rig.until(() -> assertThat(rig.claims()).contains(news.get(0)));
        lake.replaced.clear();
        untilTrue();
        rig.untilHealth(200);
    }

    @Test
    void aLakeThatFailsEarlyInALongReadDegradesHealthAndIsReadOnFromWhereItFailed() {
        open(Dialect.SQLITE);
        rig.write("contracts/coin.yaml", Market.coin(1000));
        lake.status = name -> lake.reads().size() > 20 ? 502 : 200;
        rig.start().untilHealth(503, "some history cannot be read", "does not answer");
        assertThat(rig.count("stretches where error is not null")).isLessThan(20);
        // The later ones never come, so the early ones cannot have waited for them.
        lake.status = name -> name.matches(".*-\\d{5,}\\.xdr.*") && World.stall(new CountDownLatch(1)) ? 500 : 200;
        rig.until(() ->
                assertThat(rig.contract("coin").at("/missing/0/from").asLong()).isGreaterThan(4000));
        rig.untilHealth(200);
    }

    @Test
    void poolsWantNoLedgersBeforeTheirFactorysStart() {
        open(Dialect.SQLITE);
        Market.define(rig, FIRST);
        market.trade(5, 100);
        untilWhole(rig.start("INDEXER_START_LEDGER=1"));
        assertThat(lake.reads()).hasSizeLessThan(200);
    }

    @Test
    void whileItIsReadEveryReportSaysWhenItWillBeDone() {
        open(Dialect.SQLITE);
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        pass(5000);
        CountDownLatch held = new CountDownLatch(1);
        lake.status = name -> {
            if (name.contains("--203500-203509.")) {
                World.stall(held);
            }
            return 200;
        };
        rig.start();
        rig.untilStill(
                () -> assertThat(rig.poller().at("/targets/0/history/ledgers").asLong())
                        .isBetween(1L, 2000L));
        JsonNode history = rig.contract("coin").path("history");
        assertThat(Instant.parse(history.path("doneAt").asText())).isAfter(rig.clock.instant());
        assertThat(history.path("ledgersPerSecond").asLong()).isPositive();
        assertThat(rig.get("/health/diag").body())
                .containsPattern("history: \\d+ ledgers missing \\(20.*\\): done in about");
        held.countDown();
        untilWhole(rig);
    }

    @Test
    void aLakeOfAnotherNetworkIsRefusedBeforeAnythingIsRead() {
        open(Dialect.SQLITE);
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        pass(1000);
        lake.replaced.put(
                ".config.json",
                new MockLake(new MockChain(Network.MAINNET, rig.clock))
                        .file(".config.json")
                        .orElseThrow());
        rig.start().untilHealth(503, "HISTORY_URL", "holds the network");
        rig.until(() ->
                assertThat(rig.contract("coin").at("/history/problem").asText()).contains("holds the network"));
        assertThat(lake.reads()).isEmpty();
    }

    @ParameterizedTest
    @EachDialect
    void historyPastRetentionIsNotWantedUntilThatIsTurnedOffAndThenCountsOnce(Dialect dialect) {
        open(dialect);
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        lake.close();
        lake = new LakeServer(new MockLake(rig.chain, 500, 1)::file);
        market.trade(20, 1000);
        pass(500);
        rig.start("HISTORY_URL=" + lake.url(), "EVENT_RETENTION_DAYS=1");
        untilWhole(rig);
        assertThat(times()).isEqualTo(17);
        assertThat(rig.getJson("/tables/coin/received").path("fromLedger").asLong())
                .isEqualTo(rig.chain.window().latest() - 17_280);
        rig.clock.advance(Duration.ofDays(2));
        rig.until(() -> assertThat(rig.count("events")).isZero());

        rig.restart("EVENT_RETENTION_DAYS=0");
        untilWhole(rig);
        assertThat(times()).isEqualTo(20);
        assertThat(rig.getJson("/tables/coin/received").path("missing")).isEmpty();

        // As after a cursor was restored to before them all.
        rig.stop();
        rig.execute("update watches set rpc_cursor = '" + EventId.endOf(FIRST) + "'");
        untilWhole(rig.start());
        assertThat(rig.count("events")).isEqualTo(20);
        assertThat(times()).isEqualTo(20);
        assertThat(rig.getJson("/tables/coin/received").path("missing"))
                .hasToString("[{\"from\":204000,\"to\":220000}]");
    }

    @Test
    void historyIsServedForAStreamAndLeavesTheMirrorEqualToTheContract() {
        open(Dialect.SQLITE);
        StreamHistory streams = new StreamHistory(rig.chain, 3);
        for (int i = 0; i < 20; i++) {
            rig.chain.run(rig.chain.window().latest() + 100, time -> streams.calls(5, time));
        }
        rig.start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT, "INDEXER_START_LEDGER=" + FIRST);
        untilWhole(rig);
        assertThat(rig.count("events")).isEqualTo(100);
        rig.until(() -> assertThat(StreamHistory.stored(StreamHistory.listAll(rig, rig.url() + "/streams?limit=100")))
                .isEqualTo(StreamHistory.stored(streams.expected(0))));
    }

    @Test
    void anEventOfHistoryThatDoesNotFitIsListedOnceAndNeverAnnouncedWhenItIsMended() {
        open(Dialect.SQLITE);
        String file = "id: " + Market.TOKEN + "\nstartLedger: " + FIRST + "\ndestinations: {chat: '" + World.CHAT
                + "'}\nevents: {ping: {value: bare, fields: {n: TYPE}}}";
        rig.write("contracts/pings.yaml", file.replace("TYPE", "address"));
        rig.emit(MockEvent.of(Market.TOKEN, "ping", List.of(), Vals.u32(1)));
        pass(1000);
        untilWhole(rig.start());
        assertThat(rig.contract("pings").path("failedEventCount").asInt()).isOne();
        rig.edit("pings.yaml", file.replace("TYPE", "u32"), "pings");
        rig.until(() -> assertThat(rig.count("failed_events")).isZero());
        rig.settle();
        assertThat(rig.posts).isEmpty();
    }
}
