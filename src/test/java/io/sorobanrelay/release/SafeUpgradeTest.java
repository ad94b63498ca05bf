package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Upgrading a released database that is in use, is large, or has to be backed up and restored. */
class SafeUpgradeTest {
    private static final String NOW = "cast(extract(epoch from now()) * 1000 as bigint)";

    @TempDir
    Path dir;

    private World released() throws Exception {
        World world = new World(dir, Dialect.POSTGRESQL, new MovableClock());
        world.set("WEBHOOK_URL=http://127.0.0.1:9", "WEBHOOK_SECRET=" + Receiver.SECRET);
        Release.V0_1_0.load(world, Dialect.POSTGRESQL);
        return world;
    }

    @Test
    void nothingIsMigratedUnderALeaderAndNoOldInstanceLeadsAfterwards() throws Exception {
        try (World world = released()) {
            // The first release's own statements.
            String take = "update control set epoch = epoch + 1, lease_until = " + NOW + " + 6000 where lease_until < "
                    + NOW + " returning epoch";
            String renew = "update control set lease_until = " + NOW + " + 6000 where epoch = "
                    + Jdbc.rows(world, take).get(0).get("epoch") + " returning epoch";
            CompletableFuture<Cli> migration = CompletableFuture.supplyAsync(() -> Cli.run(world, "migrate"));
            await().atMost(World.PATIENCE).until(() -> Jdbc.rows(world, renew).isEmpty() || migration.isDone());
            migration.join().assertFailed(1, "an instance of an earlier release is leading");
            assertThat(Jdbc.count(world, "flyway_schema_history where version is not null"))
                    .isOne();

            Jdbc.execute(world, "update control set lease_until = 0");
            Cli.run(world, "migrate").succeeded();
            assertThat(Jdbc.rows(world, renew)).isEmpty();
            assertThat(Jdbc.rows(world, take)).isEmpty();
        }
    }

    @Test
    void aMigrationMayOutlastTheServicesSocketTimeout() throws Exception {
        try (World world = released()) {
            Jdbc.execute(world, """
                    create function slowly() returns trigger as $$ begin perform pg_sleep(1.5); return null; end $$ language plpgsql;
                    create trigger slow after update on failed_events execute function slowly()""");
            world.set("DATABASE_URL=" + world.env.get("DATABASE_URL") + "&socket_timeout=1");
            Databases.forService(world.config(), new LogUpgrade(ServiceClock.system()))
                    .close();
            assertThat(Databases.awaitsMigration(world.config())).isFalse();
        }
    }

    @Test
    void theNewReleaseBacksUpAnOldDatabaseWithoutUpgradingIt() throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            world.set("WEBHOOK_URL=http://127.0.0.1:9", "WEBHOOK_SECRET=" + Receiver.SECRET);
            Files.createDirectories(dir.resolve("data"));
            Release.V0_1_0.load(world, Dialect.SQLITE);
            int events = Jdbc.count(world, "events");
            Cli.run(world, "backup", dir.resolve("copy/relay.db").toString()).succeeded();
            world.set("DATA_DIR=" + dir.resolve("copy"));
            assertThat(Jdbc.count(world, "events")).isPositive().isEqualTo(events);
            assertThat(Jdbc.count(world, "flyway_schema_history")).isOne();
        }
    }

    @Test
    void tablesThatARollbackLeftBehindDoNotBlockTheNextUpgrade() throws Exception {
        try (World world = released()) {
            Jdbc.execute(
                    world,
                    "create table lease (id int); create table gaps (id int); create table pruned_events (id int)");
            Cli.run(world, "migrate").succeeded();
        }
    }
}
