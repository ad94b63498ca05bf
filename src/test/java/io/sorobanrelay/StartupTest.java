package io.sorobanrelay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StartupTest {
    @TempDir
    Path dir;

    private static void assertEnds(RelayService relay, String cause) {
        assertThatThrownBy(() -> relay.ended().get(1, TimeUnit.MINUTES))
                .cause()
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(World.RPC_KEY);
    }

    @Test
    void aBriefRpcOutageIsWaitedOutAndALongOneIsAnError() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.rpc.fail("getHealth", RpcFault.ERROR, 3);
            rig.start("STARTUP_HEALTH_RETRY_MS=10").settle();
            assertThat(rig.get("/health").statusCode()).isEqualTo(200);
            assertThat(rig.getJson("/livez").path("status").asText()).isEqualTo("live");
            rig.stop();

            rig.rpc.fail("getHealth", RpcFault.HTTP_500, Integer.MAX_VALUE);
            assertEnds(rig.launch("STARTUP_HEALTH_DEADLINE_MS=100"), "HTTP 500");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPassphraseIsRefusedAndNotRecordedButARightOneIs(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            assertEnds(
                    rig.launch("NETWORK=mainnet"),
                    "\"Test SDF Network ; September 2015\", but the settings name \"Public Global");
            assertThat(rig.count("watches")).isZero();
            rig.restart("NETWORK=testnet").stop();
            assertThatThrownBy(() -> rig.launch("NETWORK=mainnet"))
                    .hasMessageContaining("the database holds data of the network \"Test SDF");
        }
    }

    @Test
    void aStartAboveTheTipIsAnError() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            assertEnds(
                    rig.launch("WATCH_CONTRACT_IDS=" + Vals.contract("x"), "INDEXER_START_LEDGER=200001"),
                    "the chain's tip is 200000");
        }
    }

    @Test
    void aBusyPortIsAnErrorAndReleasesTheLock() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                LoopbackServer busy = new LoopbackServer(0, exchange -> {})) {
            assertThatThrownBy(() -> rig.launch("PORT=" + URI.create(busy.url()).getPort()))
                    .isInstanceOf(OperatorError.class)
                    .hasMessageContaining("cannot listen");
            assertThat(dir.resolve("data/poller.lock")).doesNotExist();
        }
    }

    @Test
    void unusableStorageIsAnError() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            Files.writeString(
                    Files.createDirectory(dir.resolve("data")).resolve("relay.db"), "not a database ".repeat(100));
            assertThatThrownBy(rig::launch)
                    .isInstanceOf(OperatorError.class)
                    .hasMessageContainingAll("relay.db", "not a database");
            assertThatThrownBy(() -> rig.launch("DATA_DIR=" + dir.resolve("data/relay.db")))
                    .isInstanceOf(OperatorError.class)
                    .hasMessageContaining("a file is in the way");
            assertThatThrownBy(() -> rig.launch("DATABASE_URL=postgresql://me:hunter22@127.0.0.1:9/app"))
                    .isInstanceOf(OperatorError.class)
                    .hasMessageContaining("postgresql://127.0.0.1:9/app")
                    .hasMessageNotContaining("hunter22");
        }
    }

    @Test
    void aSecondInstanceOnSqliteIsRefused() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            assertThatThrownBy(() -> RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock))
                    .hasMessageContaining("another instance is already running");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theOldBotsLockCountsOnlyWhileItsProcessLives(Dialect dialect) throws IOException {
        Path lock = Files.createDirectory(dir.resolve("data")).resolve("poller.lock");
        Process bot = new ProcessBuilder("cat").start();
        Files.writeString(
                lock,
                "{\"version\": 1, \"pid\": " + bot.pid()
                        + ", \"hostname\": \"h\", \"acquiredAt\": \"2026-08-21T10:00:00.000Z\"}");
        try (Rig rig = new Rig(dir, dialect)) {
            assertThatThrownBy(rig::launch).hasMessageContaining("(pid " + bot.pid() + ")");
            bot.destroyForcibly().onExit().join();
            rig.start();
            assertThat(World.json(Files.readString(lock)).path("pid").asLong())
                    .isEqualTo(ProcessHandle.current().pid());
        }
    }

    @Test
    void onPostgresEveryTableIsInItsOwnSchema() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).start()) {
            assertThat(
                            rig.rows(
                                    "select distinct cast(schemaname as text) as name from pg_tables where schemaname not in ('pg_catalog', 'information_schema')"))
                    .extracting(row -> row.text("name"))
                    .containsExactly("soroban_relay");
        }
    }
}
