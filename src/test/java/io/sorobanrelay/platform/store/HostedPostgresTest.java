package io.sorobanrelay.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TcpRelay;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL as hosts provide it. */
class HostedPostgresTest {
    private static final String ENDLESS =
            "with recursive n(i) as (select 1 union all select i + 1 from n where i < 1e12) select max(i) from n";

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"transaction", "session"})
    @Tag("long")
    void itRunsBehindPgBouncerAndLeavesTheSessionsAsItFoundThem(String poolMode) throws Exception {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL);
                PgBouncer pooler = new PgBouncer(dir, rig.env.get("DATABASE_URL"), poolMode)) {
            rig.set("DATABASE_URL=" + pooler.url("sslmode=no-verify"));
            assertThatThrownBy(rig::launch).hasMessageContaining("add pgbouncer=true");

            StreamHistory history = new StreamHistory(rig.chain, 1);
            rig.start(
                    "DATABASE_URL=" + pooler.url("sslmode=no-verify&pgbouncer=true"),
                    "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
            rig.emitClaims(1, 30);
            rig.chain.run(time -> history.calls(30, time));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 30));
            assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=2"))
                    .isEqualTo(history.expected(rig.now()));
            rig.write("contracts/mimir-market.yaml", "events: {claim_created: {subject: creator}}");
            rig.restart()
                    .until(() -> assertThat(
                                    rig.count("events where subject = " + StoredEvent.subjectOf(MimirScenario.CREATOR)))
                            .isEqualTo(30));
            assertThat(rig.count("pg_settings where name = 'jit' and setting = 'off'"))
                    .isOne();
            assertThat(rig.log()).doesNotContain("database error");
            rig.stop();
            Cli.run(rig, "cursor", "reset", "--force").succeeded();

            try (Connection other = DriverManager.getConnection("jdbc:"
                    + pooler.url("user=postgres&sslmode=require&prepareThreshold=0")
                            .replace("postgres@", ""))) {
                for (int session = 0; session < 12; session++) {
                    assertThat(new Database.Within(Dialect.POSTGRESQL, other)
                                    .read(Query.of("show search_path"))
                                    .get(0)
                                    .text("search_path"))
                            .isEqualTo("\"$user\", public");
                }
            }
        }
    }

    @Test
    @Tag("long")
    void verifyingModesTrustWhatJavaTrustsAndNothingElse() throws Exception {
        SSLContext usual = SSLContext.getDefault();
        try (World world = new World(dir, Dialect.POSTGRESQL, new MovableClock());
                PgBouncer server = new PgBouncer(dir, world.env.get("DATABASE_URL"), "session")) {
            Function<String, Cli> migrate = query -> {
                world.set("DATABASE_URL=" + server.url("pgbouncer=true&" + query));
                return Cli.run(world, "migrate");
            };
            migrate.apply("sslmode=verify-full&sslrootcert=" + server.certificate)
                    .succeeded();
            migrate.apply("sslrootcert=system").assertFailed(1, "certification path");

            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            try (InputStream pem = Files.newInputStream(server.certificate)) {
                roots.setCertificateEntry(
                        "host", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            SSLContext trusting = SSLContext.getInstance("TLS");
            trusting.init(null, trust.getTrustManagers(), null);
            SSLContext.setDefault(trusting);
            List.of("sslmode=verify-full", "sslmode=verify-full&sslrootcert=system", "sslrootcert=system")
                    .forEach(query -> migrate.apply(query).succeeded());
        } finally {
            SSLContext.setDefault(usual);
        }
    }

    @Test
    void aRoleThatMayNotCreateTheTablesIsToldWhatToAskForAndThatIsEnough() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL)) {
            String url = rig.env.get("DATABASE_URL");
            String role = "app_" + TestPostgres.name(url);
            TestPostgres.execute("create role " + role + " login");
            rig.set("DATABASE_URL=" + url.replace("//postgres:", "//" + role + ":"));
            String grant = "CREATE SCHEMA IF NOT EXISTS soroban_relay; ALTER SCHEMA soroban_relay OWNER TO " + role;
            assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  database", grant);
            assertThatThrownBy(rig::launch).hasMessageContaining(grant);
            TestPostgres.executeIn(url, grant);
            rig.start().settle();
        }
    }

    @Test
    void theLeaseIsRenewedWhileAPageHoldsItsLockAndOutlivesNoClockStep() {
        try (Database database = Stored.migrate(Configs.of("DATABASE_URL=" + TestPostgres.newDatabase()))) {
            Lease leader = new Lease(database);
            Lease standby = new Lease(database);
            assertThat(leader.claim()).isTrue();
            database.transaction(page -> {
                ControlTable.lockAsLeader(page, leader.epoch());
                assertThat(leader.claim()).isTrue();
                assertThat(standby.claim()).isFalse();
                return page.write(Query.of("select 1"));
            });
            // As if the leader had died, and the server's clock were then set back an hour.
            database.write(Query.of("update lease set until = until + 3600000"));
            assertThat(standby.claim()).isTrue();
            assertThat(leader.claim()).isFalse();
        }
    }

    @Test
    @Tag("long")
    void aToolThatHasWaitedLongForItsTurnStillSeesTheLeader() {
        try (Database database = Stored.migrate(Configs.of("DATABASE_URL=" + TestPostgres.newDatabase()))) {
            Lease leader = new Lease(database);
            assertThatThrownBy(() -> database.transaction(tool -> {
                        tool.write(Query.of("select pg_sleep(6.5)"));
                        assertThat(leader.claim()).isTrue();
                        Lease.requireVacant(ControlTable.lock(tool));
                        return true;
                    }))
                    .hasMessageContaining("an instance is running");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aQueryIsStoppedAtItsDeadline(Dialect dialect) throws SQLException {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config());
                Connection connection = ConnectionAdapters.withDeadline(
                        database.api().getConnection(), Duration.ofMillis(200), timer)) {
            assertThatThrownBy(() -> new Database.Within(dialect, connection).read(Query.of(ENDLESS)))
                    .matches(StoreException::ranOutOfTime);
            assertThat(database.forApi().read(Query.of("select 1"))).hasSize(1);
        } finally {
            timer.shutdownNow();
        }
    }

    @Test
    void aServiceWhoseSchemaIsDroppedEndsAndItsSuccessorPostsNothingAgain() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL)) {
            rig.write("cursor.json", "{\"market\": \"" + EventId.endOf(World.START) + "\"}");
            RelayService relay = rig.launch();
            rig.emitClaims(1, 3);
            rig.chain.close(World.START + 500, List.of());
            rig.until(() -> assertThat(rig.claims()).hasSize(3));
            rig.settle();
            // It can lose a deadlock with the running service.
            await().ignoreException(StoreException.class)
                    .untilAsserted(() -> rig.execute("drop schema soroban_relay cascade"));
            Cli.run(rig, "migrate").succeeded();
            assertThatThrownBy(() -> relay.ended().get(20, TimeUnit.SECONDS))
                    .hasMessageContaining("was dropped or replaced");

            rig.restart().emitClaims(4, 4);
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 4));
            assertThat(rig.log()).contains("cursor.json is passed over").doesNotContain("IndexOutOfBounds");
        }
    }

    @Test
    @Tag("long")
    void connectionsThatFallSilentInMidPageAreGivenUpBeforeTheTestsPatienceIs() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL);
                TcpRelay network = new TcpRelay(URI.create(rig.env.get("DATABASE_URL"))::getPort)) {
            String direct = rig.env.get("DATABASE_URL");
            rig.start("DATABASE_URL=" + direct.replaceFirst(":\\d+/", ":" + network.port() + "/"))
                    .set("DATABASE_URL=" + direct);
            rig.settle();
            rig.database().transaction(sql -> {
                sql.write(Query.of("lock table watches in exclusive mode"));
                rig.emitClaims(1, 1);
                rig.until(() -> assertThat(rig.count("pg_locks where not granted and relation = 'watches'::regclass"))
                        .isPositive());
                network.silence();
                return true;
            });
            rig.until(() -> assertThat(rig.claims()).containsExactly(1L));
        }
    }

    /** Such a page holds the control row although it changed nothing, so if its process froze, the new leader waited for good. */
    @Test
    void aPageThatWaitedWhileTheEpochChangedIsStillUnderTheIdleLimit() {
        try (World world = new World(dir, Dialect.POSTGRESQL, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            long epoch = world.rows("select epoch from control").get(0).number("epoch");
            CompletableFuture<String> limit = database.transaction(takeover -> {
                takeover.write(Query.of("update control set epoch = epoch + 1"));
                CompletableFuture<String> page = CompletableFuture.supplyAsync(() -> database.transaction(sql -> {
                    assertThat(sql.write(new Writer(database, () -> epoch).lock()))
                            .isEmpty();
                    return sql.read(Query.of("select current_setting('idle_in_transaction_session_timeout') as idle"))
                            .get(0)
                            .text("idle");
                }));
                await().atMost(World.PATIENCE)
                        .until(() -> world.count(
                                        "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                                == 1);
                return page;
            });
            assertThat(limit.join()).isEqualTo("5s");
        }
    }
}
