package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Measures the packaged jar through its launcher. It checks results, but passes no judgement on times. Linux only. */
public final class Benchmark {
    private static final Path ROOT = Path.of("target/benchmark").toAbsolutePath();

    private static final List<Dialect> DIALECTS = Stream.of(
                    System.getProperty("relay.databases", "postgresql,sqlite").split(",", -1))
            .map(name -> Dialect.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList();

    private static final Set<String> QUICK = Set.of("streams", "transfers", "reads", "webhooks");

    private final Predicate<String> wanted;
    private final int events;
    private final int runs;
    private final EmbeddedPostgres postgres;
    private final Figures figures = new Figures();

    private Benchmark(Set<String> parts, EmbeddedPostgres postgres) {
        boolean quick = parts.contains("quick");
        this.wanted = part -> parts.contains("all") || parts.contains(part) || (quick && QUICK.contains(part));
        this.events = Integer.getInteger("relay.events", quick ? 300_000 : 1_000_000);
        this.runs = Integer.getInteger("relay.runs", quick ? 1 : 3);
        this.postgres = postgres;
    }

    /** Takes {@code all}, {@code quick}, or a comma list of the parts that docs/reference/performance.md names. */
    public static void main(String[] args) throws Exception {
        Set<String> parts = Set.of(args[0].split(",", -1));
        Files.createDirectories(ROOT);
        try (EmbeddedPostgres postgres = EmbeddedPostgres.builder()
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .start()) {
            try (Connection connection = postgres.getPostgresDatabase().getConnection();
                    ResultSet durable = connection
                            .createStatement()
                            .executeQuery(
                                    "select count(*) from pg_settings where name in ('fsync', 'synchronous_commit') and setting = 'on'")) {
                assertThat(durable.next() && durable.getInt(1) == 2)
                        .as("commits are durable")
                        .isTrue();
            }
            report("%d cores, Java %s", Runtime.getRuntime().availableProcessors(), Runtime.version());
            new Benchmark(parts, postgres).run();
        }
        TextFiles.deleteFolder(ROOT);
        System.exit(0);
    }

    private void run() throws Exception {
        if (wanted.test("start")) {
            Timeliness.starts(folder());
        }
        if (wanted.test("quiet")) {
            Timeliness.quietContracts(folder());
        }
        if (wanted.test("wallets")) {
            Custodian.measure(folder());
        }
        if (wanted.test("window")) {
            AlertLoad.window(folder());
        }
        if (wanted.test("followers")) {
            AlertLoad.followers(folder());
        }
        for (Dialect dialect : wanted.test("search") ? DIALECTS : List.<Dialect>of()) {
            in(dialect, world -> Searches.measure(world, dialect.name()));
        }
        if (System.getProperty("relay.captures", "").isBlank()) {
            Stream.of("history", "state-history", "ledgers", "large-ledgers")
                    .filter(wanted)
                    .forEach(part -> report("%s is left out: it needs -Drelay.captures", part));
        } else {
            recorded();
        }
        for (Dialect dialect : wanted.test("table-feed") ? DIALECTS : List.<Dialect>of()) {
            in(dialect, world -> TableFeeds.measure(world, dialect.name()));
        }
        for (Dialect dialect : wanted.test("lists") ? DIALECTS : List.<Dialect>of()) {
            in(dialect, world -> ListChanges.measure(world, dialect.name()));
        }
        if (wanted.test("balances")) {
            ManyBalances.measure(folder());
        }
        if (wanted.test("announce")) {
            Timeliness.announcements(folder());
        }
        for (Dialect dialect : wanted.test("interfaces") ? DIALECTS : List.<Dialect>of()) {
            for (int swaps : List.of(2000, events / 5)) {
                in(
                        dialect,
                        world -> new Interfaces(world, swaps, figures, dialect + ", " + swaps + " swaps").measure());
            }
        }
        if (wanted.test("storage")) {
            storage();
        }
        for (Dialect dialect : wanted.test("refreshing") ? DIALECTS : List.<Dialect>of()) {
            in(dialect, world -> new Formulas(world, figures, dialect.name()).refreshing());
        }
        if (wanted.test("computed")) {
            computed();
        }
        throughput();
        figures.reportMedians();
    }

    private void recorded() throws Exception {
        if (wanted.test("history")) {
            new LakeReading(folder(), postgres).measure();
        }
        if (wanted.test("state-history")) {
            new LakeReading(folder(), postgres).withState(figures);
        }
        if (wanted.test("ledgers")) {
            new WholeLedgers().follow(folder());
        }
        if (wanted.test("large-ledgers")) {
            new WholeLedgers().large(folder());
        }
    }

    private void computed() throws Exception {
        Transfers transfers = new Transfers(folder(), events);
        for (int run = 0; run < runs; run++) {
            for (Dialect dialect : DIALECTS) {
                List<Double> seconds = new ArrayList<>();
                for (boolean computing : List.of(false, true)) {
                    in(
                            dialect,
                            world -> seconds.add(
                                    new Formulas(world, figures, dialect.name()).backfill(transfers, computing)));
                }
                figures.add(dialect + ", a computed field, times as long", seconds.get(1) / seconds.get(0));
            }
        }
    }

    private void storage() throws Exception {
        Transfers transfers = new Transfers(folder(), events);

        for (Dialect dialect : DIALECTS) {
            in(dialect, world -> new Storage(world, dialect, postgres, transfers, figures).measure());
            in(
                    dialect,
                    world -> new Storage(world, dialect, postgres, transfers, figures).upgradeFrom(Release.built()));
        }
    }

    private void throughput() throws Exception {

        List<History> histories = new ArrayList<>();
        if (Stream.of("streams", "busy-reads", "slow-rpc").anyMatch(wanted)) {
            histories.add(new Streams(folder(), events, wanted.test("busy-reads") ? events / 2 : 0));
        }
        if (wanted.test("transfers")) {
            histories.add(new Transfers(folder(), events));
        }
        for (int run = 0; run < runs; run++) {
            for (History history : histories) {
                double copy = history.baseline().seconds(postgres);
                figures.add("COPY of " + history.name() + ", seconds", copy);
                for (Dialect dialect : DIALECTS) {
                    backfill(dialect, history, Duration.ZERO, copy);
                    if (wanted.test("slow-rpc") && history instanceof Streams) {
                        backfill(dialect, history, Duration.ofMillis(150), copy);
                    }
                }
            }
            for (Dialect dialect : DIALECTS) {
                if (wanted.test("webhooks")) {
                    webhooks(dialect);
                }
                if (wanted.test("kafka")) {
                    in(dialect, world -> new Deliveries(world, figures).kafka());
                }
            }
        }
    }

    private void backfill(Dialect dialect, History history, Duration latency, double copy) throws Exception {
        in(dialect, world -> {
            history.setUp(world);
            history.pages().close(world, history.events());
            CompletableFuture<Long> firstRequest = history.pages().serve(world, latency);
            String name = dialect + ", " + history.name() + (latency.isZero() ? "" : " from a slow RPC");
            Backfill backfill = new Backfill(world, history, figures, name);
            try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
                figures.add(name + ", times COPY", backfill.read(relay, firstRequest) / copy);
                backfill.weigh(relay);
                history.check(world, relay.url());
                if (wanted.test("reads") && latency.isZero()) {
                    in(dialect, other -> {
                        try (JarProcess earlier = Release.built().load(other, history)) {
                            // Otherwise only the database that was filled first would have had autovacuum's visit.
                            for (World each :
                                    dialect == Dialect.POSTGRESQL ? List.of(world, other) : List.<World>of()) {
                                vacuum(each);
                            }
                            new Reads(world, history, figures, relay).compareWith(earlier);
                        }
                    });
                }
                if (wanted.test("busy-reads") && latency.isZero() && history instanceof Streams streams) {
                    new BusyReads(world, streams, figures, relay.url()).measure();
                }
                figures.add(name + ", peak MB at the end", (double) megabytes(relay, "VmHWM"));
                relay.terminate();
                assertThat(relay.exitCode()).isZero();
            }
        });
    }

    private void vacuum(World world) throws SQLException {
        try (Connection connection = postgres.getDatabase("postgres", TestPostgres.name(world.env.get("DATABASE_URL")))
                        .getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("vacuum analyze");
            statement.execute("checkpoint");
        }
    }

    private void webhooks(Dialect dialect) throws Exception {
        in(dialect, other -> {
            double before = new Deliveries(other, figures).webhooks(Release.built()::run);
            in(dialect, world -> {
                Deliveries deliveries = new Deliveries(world, figures);
                double now = deliveries.webhooks(its -> JarProcess.launcher(its.dir, its.env, "run"));
                figures.add(dialect + ", webhooks before, a second", before);
                figures.add(dialect + ", webhooks, a second", now);
                figures.add(dialect + ", webhooks, times before", now / before);
                figures.add(dialect + ", bare commits, a second", deliveries.commits());
            });
        });
    }

    private interface Trial {
        void run(World world) throws Exception;
    }

    /** With the service's defaults, and nothing left for the disk to do during the next one. */
    private void in(Dialect dialect, Trial trial) throws Exception {
        String database = dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase(postgres);
        Path dir = folder();
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.withoutMimir();
            world.set(
                    "BOT_TOKEN=",
                    "POLL_INTERVAL_MS=",
                    "INTER_SEND_DELAY_MS=",
                    "DATABASE_URL=" + database,
                    "JAVA_OPTS=" + System.getenv().getOrDefault("JAVA_OPTS", ""));
            trial.run(world);
            if (dialect == Dialect.POSTGRESQL) {
                world.closeDatabase();
                try (Connection connection = postgres.getPostgresDatabase().getConnection();
                        Statement statement = connection.createStatement()) {
                    statement.execute("drop database " + TestPostgres.name(database) + " with (force)");
                    statement.execute("checkpoint");
                }
            }
        }
        TextFiles.deleteFolder(dir);
    }

    private static Path folder() throws IOException {
        return Files.createTempDirectory(ROOT, "run");
    }

    /** @param field of /proc/PID/status */
    static long megabytes(JarProcess process, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000)
                .sum();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
