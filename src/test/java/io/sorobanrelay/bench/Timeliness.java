package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How soon the service starts and announces, and how little it asks of the RPC. */
final class Timeliness {
    private static final int LEDGERS = 30;

    private Timeliness() {}

    static void announcements(Path dir) throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            announcements(world, LEDGERS, "with nothing else to do");
        }
    }

    static void announcements(World world, int ledgers, String when) throws Exception {
        world.set("POLL_INTERVAL_MS=", "INTER_SEND_DELAY_MS=");
        AtomicInteger calls = countPolls(world);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            relay.awaitOut("following");
            Random random = new Random(1);
            List<Long> millis = new ArrayList<>();
            calls.set(0);
            for (int claim = 1; claim <= ledgers; claim++) {
                long closed = System.nanoTime();
                world.emitClaims(claim, claim);
                world.telegram.received(claim).get(1, TimeUnit.MINUTES);
                millis.add((System.nanoTime() - closed) / 1_000_000);
                TimeUnit.NANOSECONDS.sleep(closed + (4700 + random.nextLong(600)) * 1_000_000 - System.nanoTime());
            }
            assertThat(world.claims()).isEqualTo(World.ids(1, ledgers));
            Collections.sort(millis);
            Benchmark.report(
                    "RPC to Telegram %s, %d ledgers 4.7 to 5.3 s apart: median %d ms, slowest %d ms, %.2f getEvents calls a ledger; memory %d MB, peak %d MB",
                    when,
                    ledgers,
                    millis.get(ledgers / 2),
                    millis.get(ledgers - 1),
                    (double) calls.get() / ledgers,
                    Benchmark.megabytes(relay, "VmRSS"),
                    Benchmark.megabytes(relay, "VmHWM"));
        }
    }

    static void quietContracts(Path dir) throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.withoutMimir();
            world.set(
                    "POLL_INTERVAL_MS=",
                    "WATCH_CONTRACT_IDS="
                            + IntStream.range(0, 100)
                                    .mapToObj(n -> Vals.contract("quiet" + n))
                                    .collect(Collectors.joining(",")));
            AtomicInteger calls = countPolls(world);
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                relay.awaitOut("following");
                TimeUnit.MILLISECONDS.sleep(2500);
                calls.set(0);
                Random random = new Random(1);
                for (int i = 0; i < LEDGERS; i++) {
                    world.emit();
                    TimeUnit.MILLISECONDS.sleep(4700 + random.nextLong(600));
                }
                Benchmark.report(
                        "100 quiet contracts, the most that are asked for by id: %.2f getEvents calls a ledger",
                        (double) calls.get() / LEDGERS);
            }
        }
    }

    static void starts(Path dir) throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.set("PORT=" + World.freePort(), "STREAM_CONTRACT_ID=" + Streams.CONTRACT);
            Map<String, List<Long>> millis = new TreeMap<>();
            for (int i = 0; i < 5; i++) {
                long start = System.nanoTime();
                try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                    assertThat(world.request("GET", relay.url() + "/streams").statusCode())
                            .isEqualTo(200);
                    millis.computeIfAbsent("start to first answer", key -> new ArrayList<>())
                            .add((System.nanoTime() - start) / 1_000_000);
                    TimeUnit.SECONDS.sleep(2);
                    for (String tool : List.of("status", "healthcheck")) {
                        start = System.nanoTime();
                        try (JarProcess probe = JarProcess.launcher(dir, world.env, tool)) {
                            assertThat(probe.exitCode()).as(probe.err()).isZero();
                        }
                        millis.computeIfAbsent(tool, key -> new ArrayList<>())
                                .add((System.nanoTime() - start) / 1_000_000);
                    }
                }
            }
            millis.forEach((what, times) -> Benchmark.report("%s, ms, the first on an empty folder: %s", what, times));
        }
    }

    static AtomicInteger countPolls(World world) {
        AtomicInteger calls = new AtomicInteger();
        world.rpc.intercept((method, params, exchange) -> {
            calls.addAndGet(method.equals("getEvents") ? 1 : 0);
            return false;
        });
        return calls;
    }
}
