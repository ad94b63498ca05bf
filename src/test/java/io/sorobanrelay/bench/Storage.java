package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The room that transfers take, what their view costs, and what it takes to bring them over from an earlier release. */
record Storage(World world, Dialect dialect, EmbeddedPostgres postgres, Transfers transfers, Figures figures) {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
    private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(20);
    private static final Duration AT_MOST = Duration.ofHours(1);

    /** The API answers for the newest events before they are in an index, so an index gets this long to take them. */
    private static final Duration UNTIL_IDLE = Duration.ofSeconds(10);

    /** Loads the transfers with today's jar. */
    void measure() throws Exception {
        transfers.setUp(world);
        transfers.pages().close(world, transfers.events());
        var unused = transfers.pages().serve(world, Duration.ZERO);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            String url = relay.url();
            until(relay::isAlive, () -> transfers.isServed(world, url));
            checkAndStop(relay);
        }
        weigh(dialect + ", storage");
        if (dialect == Dialect.POSTGRESQL) {
            try (Disk disk = new Disk(world, dialect, postgres)) {
                new HandWritten(disk.connection(), figures).measure(transfers.baseline());
            }
        }
    }

    /** Loads them with the earlier release, and upgrades. */
    void upgradeFrom(Release earlier) throws Exception {
        String name = dialect + ", upgrade";
        try (JarProcess relay = earlier.load(world, transfers)) {
            relay.terminate();
            assertThat(relay.exitCode()).isZero();
        }
        migrate(name);
        long start = System.nanoTime();
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            String url = relay.url();
            Map<String, BooleanSupplier> awaited = new TreeMap<>(Map.of(
                    "the view is whole",
                    this::isViewWhole,
                    "events are searchable",
                    () -> transfers.isServed(world, url)));
            until(relay::isAlive, () -> {
                for (String what : List.copyOf(awaited.keySet())) {
                    if (awaited.get(what).getAsBoolean()) {
                        figures.add(name + ", seconds from the start until " + what, secondsSince(start));
                        awaited.remove(what);
                    }
                }
                return awaited.isEmpty();
            });
            checkAndStop(relay);
        }
        weigh(name + ", once the service has run");
    }

    private void migrate(String name) throws Exception {
        Map<String, String> env = new HashMap<>(world.env);
        env.merge("JAVA_OPTS", " -Xmx128m", String::concat);
        long before;
        try (Disk disk = new Disk(world, dialect, postgres)) {
            figures.add(name + ", MB before", (double) disk.bytes() / 1e6);
            before = disk.bytesWithLog();
        }
        long peak = before;
        long start = System.nanoTime();
        // This connection reads nothing of SQLite's file until the migration has ended, so it is in no one's way.
        try (Disk disk = new Disk(world, dialect, postgres);
                JarProcess migration = JarProcess.launcher(world.dir, env, "migrate")) {
            while (migration.isAlive()) {
                peak = Math.max(peak, disk.bytesWithLog() + Disk.temporaryBytes(migration));
                TimeUnit.MILLISECONDS.sleep(BETWEEN_SAMPLES.toMillis());
            }
            assertThat(migration.exitCode())
                    .as(migration.out() + migration.err())
                    .isZero();
            figures.add(name + ", seconds to migrate in a heap of 128 MB", secondsSince(start));
            figures.add(name + ", MB after", (double) disk.bytes() / 1e6);
        }
        figures.add(name + ", peak MB on disk with the log", (double) peak / 1e6);
        figures.add(name + ", free MB that it needed", (double) (peak - before) / 1e6);
    }

    private void checkAndStop(JarProcess relay) throws InterruptedException {
        until(relay::isAlive, this::isViewWhole);
        TimeUnit.SECONDS.sleep(UNTIL_IDLE.toSeconds());
        transfers.check(world, relay.url());
        relay.terminate();
        assertThat(relay.exitCode()).isZero();
        world.closeDatabase();
    }

    /** Relations of less than a byte for each event are in the total, and are not listed. */
    private void weigh(String name) throws SQLException, IOException {
        double events = transfers.events();
        try (Disk disk = new Disk(world, dialect, postgres)) {
            figures.add(name + ", bytes for each", (double) disk.bytes() / events);
            disk.relations().entrySet().stream()
                    .filter(size -> (double) size.getValue() / events >= 1)
                    .forEach(size ->
                            Benchmark.report("    %8.1f  %s", (double) size.getValue() / events, size.getKey()));
        }
    }

    private boolean isViewWhole() {
        try {
            // After an upgrade it stands on a copy of its old rows until its new ones are built.
            return world.count("table_versions where not ready") == 0
                    && world.count("sql_views where relation not in (select relation from table_versions)") == 0
                    && world.count("usdc_transfer") == transfers.events();
        } catch (StoreException notMadeYet) {
            return false;
        }
    }

    private void until(BooleanSupplier alive, BooleanSupplier done) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(BETWEEN_LOOKS)
                .atMost(AT_MOST)
                .until(() -> {
                    assertThat(alive.getAsBoolean())
                            .as("the service runs; its log is in %s", world.dir)
                            .isTrue();
                    return done.getAsBoolean();
                });
    }

    private static double secondsSince(long nanos) {
        return (double) (System.nanoTime() - nanos) / 1e9;
    }
}
