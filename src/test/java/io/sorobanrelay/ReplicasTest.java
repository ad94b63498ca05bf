package io.sorobanrelay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class ReplicasTest {
    @TempDir
    Path dir;

    private static JsonNode health(Rig rig, RelayService relay) {
        return World.json(
                rig.request("GET", relay.url().orElseThrow() + "/health").body());
    }

    @Test
    void instancesThatStartTogetherMigrateOnce() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withBot()) {
            Stream.generate(() -> CompletableFuture.runAsync(
                            () -> Stored.migrate(rig.config()).close(), task -> new Thread(task).start()))
                    .limit(4)
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(rig.count("flyway_schema_history where version = '1'")).isOne();
        }
    }

    @Test
    void aStandbyWhoseFirstClaimFailedSaysWhenItStandsBy() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).start()) {
            rig.stop();
            rig.execute("alter table lease rename to away");
            rig.launch();
            rig.untilStill(() -> assertThat(rig.log()).contains("waiting for the database"));
            // With no row to take, every claim is refused as if another instance led.
            rig.execute("create table lease (like away)");
            rig.execute("create sequence claims");
            rig.execute(
                    "create function tally() returns trigger as $$ begin perform nextval('claims'); return null; end $$ language plpgsql");
            rig.execute("create trigger tally before update on lease execute function tally()");
            rig.untilStill(
                    () -> assertThat(rig.count("claims where last_value > 3")).isOne());
            assertThat(rig.log()).containsOnlyOnce("standing by");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "api"})
    void aReplicaIsDegradedWhileTheLeaderReadsNothing(String role) {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).start()) {
            rig.untilCaughtUp();
            rig.set("RELAY_ROLE=" + role);
            try (RelayService replica = RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock)) {
                rig.until(() ->
                        assertThat(health(rig, replica).path("status").asText()).isEqualTo("ok"));
                AtomicBoolean down = new AtomicBoolean(true);
                rig.rpc.intercept((method, request, exchange) -> {
                    if (down.get()) {
                        LoopbackServer.reply(exchange, 503, "");
                    }
                    return down.get();
                });
                rig.until(() -> assertThat(health(rig, replica).path("problems").toString())
                        .contains("mimir-market, mimir-squad: the leader has read nothing new for"));
                down.set(false);
                rig.until(() ->
                        assertThat(health(rig, replica).path("status").asText()).isEqualTo("ok"));
            }
        }
    }

    @Test
    void aStandbyServesTheTruthAndTakesOverWhenTheLeaderStops() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withBot().start();
                RelayService standby = RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock);
                Feed feed = new Feed(standby.url().orElseThrow() + "/events/stream")) {
            String url = standby.url().orElseThrow();
            rig.emitClaims(1, 2);
            rig.settle();
            rig.until(() -> assertThat(Stream.of("/role", "/status", "/poller/targets/0/lastEventLedger")
                            .map(health(rig, standby)::at)
                            .map(JsonNode::asText))
                    .containsExactly("standby", "ok", "200001"));
            assertThat(World.json(rig.request("GET", url + "/status").body())
                            .at("/chain/latestLedger")
                            .asLong())
                    .isEqualTo(200_001);
            assertThat(rig.request("GET", url + "/ready").statusCode()).isEqualTo(200);
            assertThat(rig.request("GET", url + "/metrics").body())
                    .contains("relay_leader 0", "last_success_timestamp_seconds 1.7");
            rig.stop();
            rig.emitClaims(3, 4);
            rig.settle();
            assertThat(health(rig, standby).path("role").asText()).isEqualTo("leader");
            assertThat(rig.claims()).isEqualTo(World.ids(1, 4));
            rig.until(() -> assertThat(dir.resolve("data/poller.lock"))
                    .as("which keeps the Mimir bot out")
                    .exists());
            rig.until(() -> assertThat(feed.events()).hasSize(4));
        }
    }

    @Test
    void aLeaderFrozenInMidTransactionIsReplacedAndCanThenWriteNothing() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withBot();
                Database frozen = Stored.migrate(rig.config())) {
            Lease old = new Lease(frozen);
            assertThat(old.claim()).isTrue();
            rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            assertThatThrownBy(() -> frozen.transaction(sql -> {
                        ControlTable.lockAsLeader(sql, old.epoch());
                        rig.start().emitClaims(1, 1);
                        rig.untilCaughtUp();
                        return sql.write(Query.of("update control set last_seq = 999"));
                    }))
                    .isInstanceOf(StoreException.class);
            long id = rig.rows("select id from outbox").get(0).number("id");
            frozen.write(OutboxTable.delivered(old.epoch(), List.of(id)));
            assertThat(frozen.read(OutboxTable.front(old.epoch(), "telegram:" + World.CHAT, Instant.EPOCH, 9, 9)))
                    .isEmpty();
            assertThat(frozen.write(new Writer(frozen, old::epoch).lock())).isEmpty();
            assertThat(old.claim()).isFalse();
            assertThat(rig.count("outbox")).isOne();
        }
    }

    @Test
    void aReadOnlyDatabaseIsReportedAndClearsByItselfWhileAnApiInstanceDoesNotMind() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withBot()) {
            Config api = rig.config().with(OpsSettings.ROLE, "api").with(TelegramSettings.BOT_TOKEN, "");
            assertThatThrownBy(() -> RelayService.start(Main.ASSEMBLY, api, rig.clock))
                    .hasMessageContaining("./relay migrate");
            rig.start().emitClaims(1, 1);
            rig.until(() ->
                    assertThat(rig.poller().path("notificationsSent").asInt()).isOne());
            Runnable mend = TestPostgres.readOnly(rig.env.get("DATABASE_URL"));
            rig.emitClaims(2, 2);
            try (RelayService reader = RelayService.start(Main.ASSEMBLY, api, rig.clock)) {
                rig.untilHealth(503, "read-only");
                rig.until(() -> assertThat(health(rig, reader).path("role").asText()
                                + health(rig, reader).path("problems"))
                        .isEqualTo("api[]"));
                assertThat(World.json(rig.request("GET", reader.url().orElseThrow() + "/events")
                                        .body())
                                .path("events"))
                        .hasSize(1);
                mend.run();
                rig.settle();
                rig.untilHealth(200);
                assertThat(rig.claims()).containsExactly(1L, 2L);
            }
        }
    }
}
