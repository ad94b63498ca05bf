package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Drelay.seeds} runs more seeds, from {@code -Drelay.firstSeed}. A failed seed's files stay in target/simulation. */
@Tag("long")
class SimulationIT {
    private static final Path ROOT = Path.of("target/simulation").toAbsolutePath();
    private static final List<String> JVM = List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private static List<String> flags;

    /** Shared class data halves the cost of each of the hundreds of starts. */
    @BeforeAll
    static void archiveClasses() throws Exception {
        Path archive = Files.createTempDirectory(Files.createDirectories(ROOT), "classes")
                .resolve("relay.jsa");
        try (JarProcess demo = JarProcess.java(
                ROOT,
                Map.of(),
                Stream.concat(JVM.stream(), Stream.of("-XX:ArchiveClassesAtExit=" + archive))
                        .toList(),
                "demo",
                "--once")) {
            assertThat(demo.exitCode()).isZero();
        }
        flags = Stream.concat(JVM.stream(), Stream.of("-XX:SharedArchiveFile=" + archive))
                .toList();
    }

    @Test
    void thePromiseHoldsForEverySeed() throws Exception {
        int first = Integer.getInteger("relay.firstSeed", 1);
        int seeds = Integer.getInteger("relay.seeds", 3);
        int kills = seeds > 3 ? 5 : 2;
        Map<String, Long> totals = new ConcurrentSkipListMap<>();
        List<Duration> takeovers = new CopyOnWriteArrayList<>();
        List<String> faults = new CopyOnWriteArrayList<>();
        Queue<EmbeddedPostgres> servers = new ConcurrentLinkedQueue<>();
        ExecutorService pool = Executors.newFixedThreadPool(Integer.getInteger("relay.parallel", 3));
        List<Callable<Boolean>> runs = LongStream.range(first, first + seeds)
                .<Callable<Boolean>>mapToObj(seed -> () -> {
                    EmbeddedPostgres server = Objects.requireNonNullElseGet(servers.poll(), TestPostgres::start);
                    Path dir = Files.createTempDirectory(ROOT, "seed-" + seed + "-");
                    List<String> found;
                    try (Simulation simulation = new Simulation(dir, seed, () -> server, flags)) {
                        found = simulation.audience.faults(simulation.run(kills));
                        simulation.weather.dealt.forEach((kind, count) -> totals.merge(kind, (long) count, Long::sum));
                        Map.of(
                                        "events",
                                        (long) simulation.audience.emitted().size(),
                                        "messages",
                                        simulation.audience.messages(),
                                        "repeats",
                                        simulation.audience.repeats(),
                                        "alerts fired",
                                        simulation
                                                .world
                                                .rows("select sum(fired) as n from alert_states")
                                                .get(0)
                                                .number("n"))
                                .forEach((kind, count) -> totals.merge(kind, count, Long::sum));
                        takeovers.addAll(simulation.takeovers);
                    } catch (Exception | AssertionError e) {
                        found = List.of(e.toString());
                    } finally {
                        servers.add(server);
                    }
                    System.out.println("seed " + seed + ": " + (found.isEmpty() ? "kept" : found));
                    found.forEach(fault -> faults.add("seed " + seed + ": " + fault));
                    if (found.isEmpty()) {
                        TextFiles.deleteFolder(dir);
                    }
                    return found.isEmpty();
                })
                .toList();
        for (Future<Boolean> run : pool.invokeAll(runs)) {
            run.get();
        }
        pool.shutdown();
        for (EmbeddedPostgres server : servers) {
            server.close();
        }
        String report = seeds + " seeds: " + totals + "\nfrom SIGSTOP to the standby's first commit, ms: "
                + takeovers.stream().map(Duration::toMillis).sorted().toList() + "\nfaults: " + faults + "\n";
        Files.writeString(ROOT.resolve("report.txt"), report);
        assertThat(faults).as(report).isEmpty();
        assertThat(totals.get("kill -9")).isEqualTo((long) seeds * kills);
    }

    @Test
    void backfillsThatAreKilledOrFrozenLoseAndDoubleNothing() throws Exception {
        int first = Integer.getInteger("relay.firstSeed", 1);
        int seeds = Integer.getInteger("relay.backfillSeeds", 1);
        Map<String, Integer> totals = new TreeMap<>();
        try (EmbeddedPostgres server = TestPostgres.start()) {
            for (int seed = first; seed < first + seeds; seed++) {
                Path dir = Files.createTempDirectory(ROOT, "backfill-" + seed + "-");
                try (BackfillSimulation simulation = new BackfillSimulation(dir, seed, server, flags)) {
                    simulation.run();
                    assertThat(simulation.faults()).as("seed %d", seed).isEmpty();
                    simulation.dealt.forEach((kind, count) -> totals.merge(kind, count, Integer::sum));
                    totals.merge("events", simulation.market.emitted.size(), Integer::sum);

                    // The same check must see a batch that was lost, and one that was folded twice.
                    simulation.world.execute(
                            "delete from events where seq = (select min(seq) from events where name = 'ping')");
                    simulation.market.sums.compute(Vals.contract("pool0"), (pool, sum) -> sum - 1);
                    assertThat(simulation.faults()).hasSize(2);
                }
                TextFiles.deleteFolder(dir);
                Files.writeString(ROOT.resolve("backfill-report.txt"), (seed - first + 1) + " seeds: " + totals + "\n");
            }
        }
    }

    @Test
    void aRunWithPlantedLossesFailsTheSameCheck(@TempDir Path dir) throws Exception {
        try (Simulation simulation = new Simulation(dir, 0, TestPostgres::start, flags)) {
            simulation.weather.plantLoss.set(true);
            String url = simulation.run(0);
            simulation.world.execute("delete from events where event_id = (select min(event_id) from events)");
            simulation.world.execute("update streams set cancelled = not cancelled");
            simulation.world.execute("delete from table_rows where row_key = (select min(row_key) from table_rows)");
            simulation.world.execute("update tokens set decimals = 0");
            simulation.audience.onlooker().fed.remove(0);
            simulation.world.execute("update events set value_json = '\"" + StreamHistory.ACCOUNTS.get(0)
                    + "\"' where event_id = (select min(event_id) from events)");
            simulation
                    .audience
                    .receiver()
                    .calls
                    .removeIf(call -> call.event().has("window") || call.event().has("kind"));
            assertThat(simulation.audience.faults(url))
                    .satisfiesExactly(
                            fault -> assertThat(fault).startsWith("the events table differs"),
                            fault -> assertThat(fault).isEqualTo("the mirror differs"),
                            fault -> assertThat(fault).isEqualTo("the table differs"),
                            fault -> assertThat(fault).contains("or not in order"),
                            fault -> assertThat(fault).startsWith("the alerts differ"),
                            fault -> assertThat(fault).startsWith("the feed differs"),
                            fault -> assertThat(fault).startsWith("a search does not find"),
                            fault -> assertThat(fault).isEqualTo("a search by address differs"),
                            fault -> assertThat(fault).startsWith("the units differ"));
        }
    }
}
