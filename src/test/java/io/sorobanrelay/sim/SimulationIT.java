package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code -Drelay.seeds} runs more seeds, from {@code -Drelay.firstSeed}, each with {@code -Drelay.kills}.
 * {@code -Drelay.edits} is a pattern that keeps the edits to
 * those in whose names it is found, so {@code none} deals no edit. A failed seed's files stay in target/simulation, and each seed's
 * timeline there has the ledger of each blow and edit.
 */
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
        int kills = Integer.getInteger("relay.kills", seeds > 3 ? 5 : 2);
        Predicate<String> edits =
                Pattern.compile(System.getProperty("relay.edits", "")).asPredicate();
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
                    long began = System.nanoTime();
                    try (Simulation simulation = new Simulation(dir, seed, () -> server, flags, edits)) {
                        try {
                            simulation.run(kills, true);
                        } finally {
                            Files.write(ROOT.resolve("timeline-" + seed + ".txt"), simulation.stage.weather().timeline);
                        }
                        found = simulation.faults();
                        figures(simulation).forEach((kind, count) -> totals.merge(kind, count, Long::sum));
                        takeovers.addAll(simulation.blows.takeovers);
                    } catch (Exception | AssertionError e) {
                        found = List.of(e.toString());
                    } finally {
                        servers.add(server);
                    }
                    System.out.println("seed " + seed + ", in "
                            + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s: "
                            + (found.isEmpty() ? "kept" : String.join("\n  ", found)));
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

    private static Map<String, Long> figures(Simulation simulation) {
        Stage stage = simulation.stage;
        Map<String, Long> figures = new TreeMap<>(Map.of(
                "events",
                (long) stage.world().chain.size(),
                "messages",
                (long) stage.receiver().calls.size() + stage.world().posts.size(),
                "repeats",
                simulation.audience.repeats(),
                "alerts fired",
                stage.api().get("/alerts").findValues("firedCount").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum()));
        stage.weather().dealt.forEach((kind, count) -> figures.put(kind, (long) count));
        return figures;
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

                    // The same check must see a batch that was folded twice, and a ledger that was never stored.
                    simulation.market.sums.compute(Vals.contract("pool0"), (pool, sum) -> sum - 1);
                    assertThat(failed(simulation.faults())).containsExactly("pools table");
                    simulation.loseALedger();
                    assertThat(failed(simulation.faults())).contains("events", "chat", "sink");
                }
                TextFiles.deleteFolder(dir);
                Files.writeString(ROOT.resolve("backfill-report.txt"), (seed - first + 1) + " seeds: " + totals + "\n");
            }
        }
    }

    /** The names of the checks that found something. */
    private static List<String> failed(List<String> faults) {
        return faults.stream()
                .map(fault -> fault.substring(0, fault.indexOf(':')))
                .toList();
    }

    @Test
    void aRunWithPlantedLossesFailsTheSameCheck(@TempDir Path dir) throws Exception {
        try (Simulation simulation = new Simulation(dir, 0, TestPostgres::start, flags, edit -> false)) {
            Stage stage = simulation.stage;
            stage.weather().plantLoss.set(true);
            simulation.run(1, false);
            assertThat(failed(simulation.faults())).containsExactly(World.CHAT);

            List<Receiver.Call> calls = stage.receiver().calls;
            List<Receiver.Call> real = List.copyOf(calls);
            Collections.reverse(calls);
            assertThat(failed(simulation.faults().stream()
                            .filter(fault -> fault.contains("out of order"))
                            .toList()))
                    .contains(
                            "webhook",
                            "purse announcements",
                            "purse sink",
                            "vault announcements",
                            "vault sink",
                            "pools announcements");
            calls.clear();
            calls.addAll(real);
            calls.addAll(real);
            assertThat(failed(simulation.faults().stream()
                            .filter(fault -> fault.contains("repeats"))
                            .toList()))
                    .contains(
                            "webhook",
                            "payments alerts",
                            "payments sink",
                            "purse announcements",
                            "purse sink",
                            "vault sink");
            calls.clear();
            calls.addAll(real);
            calls.removeIf(call -> call.event().path("alert").asText().equals("third"));
            assertThat(failed(simulation.faults())).containsExactly(World.CHAT, "vault window");

            // A ledger that the relay never reads is, to every check, a ledger that it has lost.
            stage.weather().rpcIsDown = true;
            simulation.traffic.closeOneMore();
            simulation.audience.onlooker().decimals.replaceAll((token, decimals) -> 0);
            assertThat(failed(simulation.faults()))
                    .contains(
                            "events",
                            "mirror",
                            "webhook",
                            Audience.STREAM_CHAT,
                            "feed",
                            "search by hash",
                            "search by address",
                            "units")
                    .contains("payments table", "payments alerts", "payments sink")
                    .contains("purse events", "purse announcements", "purse sink", "purse table", "purse view")
                    .contains(
                            "vault events",
                            "vault announcements",
                            "vault sink",
                            "vault table",
                            "vault view",
                            "vault chat")
                    .contains("pools events", "pools announcements", "pools table", "pools view");
        }
    }
}
