package io.sorobanrelay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class BackfillTest {
    private static final long FIRST = World.START + 1;
    private static final int KEPT = 300;

    @TempDir
    Path dir;

    private Rig rig;
    private Market market;
    private MockLake files;
    private LakeServer lake;

    /** 3,000 ledgers of trade, of which the RPC has the last few hundred. */
    private void open(Dialect dialect) {
        rig = new Rig(dir, dialect);
        rig.chain.retain(KEPT);
        market = new Market(rig.chain, 2);
        files = new MockLake(rig.chain, 10, 50);
        lake = new LakeServer(files::file);
        rig.set("HISTORY_URL=" + lake.url());
        Market.define(rig, FIRST);
        market.trade(30, 100);
    }

    @AfterEach
    void close() {
        rig.close();
        lake.close();
    }

    @ParameterizedTest
    @EnumSource
    void aloneItMakesTheDatabaseStoresAllUpToTheTipAndLeavesTheNewsToTheService(Dialect dialect) {
        open(dialect);
        rig.set("BOT_TOKEN=");
        assertThat(Cli.run(rig, "backfill").succeeded().out())
                .containsSubsequence(
                        "To read from HISTORY_URL: 2699 ledgers, about 0.38 GB",
                        "To read from the RPC: 301 ledgers",
                        "Nothing is missing.");
        assertThat(market.faults(rig)).isEmpty();
        assertThat(rig.count("stretches") + rig.count("outbox")).isZero();
        assertThat(Cli.run(rig, "backfill").succeeded().out()).contains("Read 0 ledgers");

        rig.start("BOT_TOKEN=" + World.TOKEN).settle();
        assertThat(rig.claims()).as("what START_LOOKBACK_LEDGERS reaches").containsExactly(30L);
        assertThat(market.faults(rig)).isEmpty();
    }

    @Test
    void aSessionThatIsEndedAsItPreparesIsReplacedAndALastingFaultIsNamed() {
        open(Dialect.POSTGRESQL);
        Cli.run(rig, "migrate").succeeded();
        Runnable mend = rig.refuse("insert", "watches");
        Cli.run(rig, "backfill").assertFailed(1, "planted fault");
        mend.run();

        rig.execute("create sequence inserts");
        rig.execute("""
    create function end_once() returns trigger as $$ begin
    if nextval('inserts') = 1 then perform pg_terminate_backend(pg_backend_pid()); end if; return new; end $$ language plpgsql""");
        rig.execute("create trigger ending before insert on watches for each row execute function end_once()");
        assertThat(Cli.run(rig, "backfill").succeeded().out()).contains("Nothing is missing.");
        assertThat(market.faults(rig)).isEmpty();
    }

    @Test
    void itReadsTheRestAndNamesTheFilesThatItCannot() {
        open(Dialect.SQLITE);
        lake.status = name -> name.startsWith(files.nameOf(FIRST + 250)) ? 404 : 200;
        lake.replaced.put(files.nameOf(FIRST + 1250), "<html>".getBytes(UTF_8));
        Cli run = Cli.run(rig, "backfill");
        run.assertFailed(1, "coin lacks 20 ledgers: 200250 to 200259, 201250 to 201259");
        assertThat(run.err())
                .contains(files.nameOf(FIRST + 250) + " is not there", files.nameOf(FIRST + 1250) + " cannot be read");
        assertThat(rig.count("coin_transfer")).isEqualTo(30);
        assertThat(Cli.run(rig, "doctor").out())
                .contains(
                        "note  history of coin: 20 ledgers missing (200250 to 200259, 201250 to 201259): the lake's file");

        lake.status = name -> 200;
        lake.replaced.clear();
        Cli.run(rig, "backfill").succeeded();
    }

    @Test
    void withNoLakeEachToolSaysHowToFillIt() {
        open(Dialect.SQLITE);
        rig.set("HISTORY_URL=");
        String advice = "ledgers 200001 to 202699 cannot be read: they are older than the RPC keeps; set HISTORY_URL";
        assertThat(Cli.run(rig, "doctor").succeeded().out()).contains("note  history of coin: " + advice);
        assertThat(Cli.run(rig, "check", dir.resolve("data/contracts/coin.yaml").toString())
                        .succeeded()
                        .out())
                .contains(advice);
        Cli.run(rig, "backfill").assertFailed(1, advice);
        assertThat(rig.count("coin_transfer")).isEqualTo(4);
    }

    @Test
    void theToolsSayWhatRetentionLeavesUnwanted() {
        open(Dialect.SQLITE);
        rig.set("EVENT_RETENTION_DAYS=1");
        String file = rig.write("contracts/coin.yaml", Market.coin(100)).toString();
        for (String[] command : List.of(new String[] {"doctor"}, new String[] {"check", file})) {
            assertThat(Cli.run(rig, command).succeeded().out())
                    .contains("its history before about ledger 185720 is not wanted");
        }
        assertThat(Cli.run(rig, "check", file, "--show", "0").succeeded().out()).contains("EVENT_RETENTION_DAYS is 1");
    }

    @Test
    void aLakeOfAnotherNetworkIsRefusedBeforeTheDatabaseIsMade() {
        open(Dialect.SQLITE);
        lake.replaced.put(
                ".config.json",
                new MockLake(new MockChain(Network.MAINNET, rig.clock))
                        .file(".config.json")
                        .orElseThrow());
        Cli.run(rig, "backfill").assertFailed(1, "holds the network \"Public");
        assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  history: HISTORY_URL");
        assertThat(lake.reads()).isEmpty();
        assertThat(dir.resolve("data/relay.db")).doesNotExist();
    }

    @ParameterizedTest
    @EachDialect
    void itWorksBesideAServiceThatHasNoLakeAndMendsTheOutageOfOneThatIsStopped(Dialect dialect) {
        open(dialect);
        rig.start("HISTORY_URL=").settle();
        rig.set("HISTORY_URL=" + lake.url());
        assertThat(Cli.run(rig, "backfill").succeeded().out()).contains("To read from HISTORY_URL: 2699 ledgers");
        List<Long> news = market.trade(5, 1);
        rig.until(() -> assertThat(rig.claims()).containsAll(news));
        rig.until(() -> assertThat(
                        catchThrowable(() -> assertThat(market.faults(rig)).isEmpty()))
                .isNull());
        List<Long> heard = rig.claims();

        rig.stop();
        market.trade(10, 100);
        rig.chain.close(rig.chain.window().latest() + KEPT + 1, List.of());
        Cli.run(rig, "backfill").succeeded();
        assertThat(market.faults(rig)).isEmpty();
        rig.start().settle();
        assertThat(rig.claims()).isEqualTo(heard);
    }

    @Test
    void lateNewsThatHasExpiredIsReadAsHistory() throws IOException {
        open(Dialect.SQLITE);
        rig.start().settle();
        rig.until(() -> assertThat(rig.count("missing")).isZero());
        String pool = Vals.contract("late");
        MockEvent ping = MockEvent.of(pool, "ping", List.of(), Vals.u32(7));
        market.sums.put(pool, 7L);
        market.emitted.addAll(rig.emit(ping));
        rig.settle();
        // The group has passed the ledger of the ping, and cannot read it again for the pool that an edit then adds.
        rig.rpc.intercept((method, params, exchange) -> {
            boolean refused = params.toString().contains(pool);
            if (refused) {
                LoopbackServer.reply(exchange, 500, "");
            }
            return refused;
        });
        rig.edit(
                "pools.yaml",
                Files.readString(dir.resolve("data/contracts/pools.yaml")) + "ids: [" + pool + "]",
                "pools");
        assertThat(rig.count("missing where purpose in ('LATE', 'RECENT')")).isOne();
        rig.stop();
        rig.rpc.intercept(Interceptor.NONE);
        rig.chain.close(rig.chain.window().latest() + KEPT + 1, List.of());
        Cli.run(rig, "backfill").succeeded();
        assertThat(market.faults(rig)).isEmpty();
    }

    @Test
    void aCursorThatIsRestoredForwardsLeavesWhatItSkipsMissing() throws IOException {
        open(Dialect.SQLITE);
        Cli.run(rig, "backfill").succeeded();
        market.trade(2, 100);
        Path file = Files.writeString(
                dir.resolve("later.json"),
                "{\"version\":1,\"targets\":{\"coin\":{\"cursor\":\""
                        + EventId.endOf(rig.chain.window().latest()) + "\"}}}");
        Cli.run(rig, "cursor", "restore", "--from", file.toString(), "--force").succeeded();
        assertThat(rig.count("coin_transfer")).isEqualTo(30);
        Cli.run(rig, "backfill").succeeded();
        assertThat(rig.count("coin_transfer")).isEqualTo(32);
    }
}
