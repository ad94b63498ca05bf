package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** How fast history is read from a lake. Each time is that of the whole process, with its start. */
final class LakeReading {
    private static final long LAST = World.START - 1;
    private static final String XLM = "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA";

    private final Path dir;
    private final EmbeddedPostgres postgres;
    private final RecordedLake lake = new RecordedLake();

    LakeReading(Path dir, EmbeddedPostgres postgres) throws IOException {
        this.dir = dir;
        this.postgres = postgres;
    }

    void measure() throws Exception {
        Path folder = dir.resolve("lake");
        List<Path> files = lake.write(folder, LAST - 100_000 + 1, LAST);
        JarProcess.run("sync");
        String quiet = lake.rareContract();
        for (int ledgers : List.of(10_000, 30_000, 100_000)) {
            double baseline = zstd(files.subList(files.size() - ledgers, files.size()));
            double seconds = backfill("from a folder", folder.toString(), quiet, "", ledgers, Dialect.SQLITE, 1);
            Benchmark.report(
                    "  zstd -t on the same files and cores: %.1f s; the backfill took %.2f times that",
                    baseline, seconds / baseline);
        }
        // Like the folder, it ends before the RPC's ledgers, whose hashes the recorded ones do not have.
        try (LakeServer server =
                new LakeServer(name -> lake.file(name).filter(any -> Files.exists(folder.resolve(name))))) {
            server.status = name -> {
                LockSupport.parkNanos(100_000_000);
                return 200;
            };
            for (int ledgers : List.of(10_000, 100_000)) {
                backfill("over HTTP with 100 ms of latency", server.url(), quiet, "", ledgers, Dialect.SQLITE, 1);
            }
        }
        backfill("from a folder", folder.toString(), quiet, "", 50_000, Dialect.POSTGRESQL, 2);
        String table =
                "\nextends: sep41-token\ntables: {received: {event: transfer, key: {holder: to}, add: {total: amount}}}";
        backfill("from a folder, with a table", folder.toString(), XLM, table, 2000, Dialect.POSTGRESQL, 1);
        for (String contract : List.of(quiet, XLM)) {
            try (World world =
                    world(folder.toString(), contract, contract.equals(XLM) ? table : "", 100_000, Dialect.SQLITE)) {
                Timeliness.announcements(
                        world,
                        contract.equals(XLM) ? 20 : 10,
                        "while the history of a " + (contract.equals(XLM) ? "busy" : "quiet") + " contract is read");
                Benchmark.report(
                        "  %,d ledgers were still missing",
                        Need.ledgers(MissingTable.wanted(world.database())).size());
            }
        }
        TextFiles.deleteFolder(folder);
    }

    /** The same ledgers for a quiet contract's events alone, and for its storage and calls too. */
    void withState(Figures figures) throws Exception {
        int ledgers = 30_000;
        Path folder = dir.resolve("lake");
        lake.write(folder, LAST - ledgers + 1, LAST);
        JarProcess.run("sync");
        String quiet = Vals.contract("quiet");
        for (int run = 0; run < 3; run++) {
            double events = backfill("for events", folder.toString(), quiet, "", ledgers, Dialect.SQLITE, 1);
            double state = backfill(
                    "for storage and calls too",
                    folder.toString(),
                    quiet,
                    WholeLedgers.PARTS,
                    ledgers,
                    Dialect.SQLITE,
                    1);
            figures.add("history of storage and calls, times that of events", state / events);
        }
        TextFiles.deleteFolder(folder);
    }

    /** The better of two runs, with a process on each core. */
    private double zstd(List<Path> files) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        Path list = Files.write(
                dir.resolve("files.txt"), files.stream().map(Path::toString).toList());
        return IntStream.range(0, 2)
                .mapToDouble(run -> {
                    long start = System.nanoTime();
                    JarProcess.run("xargs", "-a", list.toString(), "-P", "" + cores, "-n", "500", "zstd", "-tq");
                    return (double) (System.nanoTime() - start) / 1e9;
                })
                .min()
                .orElseThrow();
    }

    private World world(String address, String contract, String more, int ledgers, Dialect dialect) throws IOException {
        World world =
                new World(Files.createTempDirectory(dir, "run"), Dialect.SQLITE, Clock.systemUTC(), Network.MAINNET);
        world.chain.close(World.START + 100, List.of());
        world.chain.retain(100);
        world.set(
                "HISTORY_URL=" + address,
                "HISTORY_TRUSTED=true",
                "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase(postgres)));
        world.write("contracts/past.yaml", "id: " + contract + "\nstartLedger: " + (LAST - ledgers + 1) + more);
        return world;
    }

    private double backfill(
            String how, String address, String contract, String more, int ledgers, Dialect dialect, int processes)
            throws Exception {
        try (World world = world(address, contract, more, ledgers, dialect)) {
            world.withoutMimir();
            long start = System.nanoTime();
            List<JarProcess> all = new ArrayList<>();
            for (int i = 0; i < processes; i++) {
                all.add(JarProcess.launcher(world.dir, world.env, "backfill"));
            }
            long peak = 0;
            while (all.stream().anyMatch(JarProcess::isAlive)) {
                try {
                    peak = Math.max(peak, Benchmark.megabytes(all.get(0), "VmHWM"));
                } catch (IOException ended) {
                    assertThat(peak).isPositive();
                }
                TimeUnit.MILLISECONDS.sleep(50);
            }
            double seconds = (double) (System.nanoTime() - start) / 1e9;
            for (JarProcess process : all) {
                assertThat(process.exitCode()).as(process.err()).isZero();
            }
            long events = lake.events(contract, LAST - ledgers + 1, LAST);
            assertThat(world.count("events")).isEqualTo(events);
            Benchmark.report(
                    "%,d ledgers %s into %s, %d at once, %,d events: %.1f s, %,.0f ledgers/s, %,.0f events/s; peak %d MB",
                    ledgers,
                    how,
                    dialect,
                    processes,
                    events,
                    seconds,
                    ledgers / seconds,
                    (double) events / seconds,
                    peak);
            return seconds;
        }
    }
}
