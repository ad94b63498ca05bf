package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What alerts and followers cost at their stated sizes. */
final class AlertLoad {
    private static final String CONTRACT = Vals.contract("pays");
    private static final String HEAD = "id: " + CONTRACT
            + "\nevents: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}, subject: who}}\n";
    private static final int KEYS = 1_000_000;
    private static final int FOLLOWERS = 10_000;
    private static final int BURST = 50;
    private static final int LEDGER = 5000;
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private AlertLoad() {}

    private static World world(Path dir, String rest) {
        World world = new World(dir, Dialect.SQLITE, Clock.systemUTC());
        world.withoutMimir();
        world.set("POLL_INTERVAL_MS=", "INTER_SEND_DELAY_MS=");
        world.write("contracts/pays.yaml", HEAD + rest);
        return world;
    }

    private static void pay(World world, int first, int count) {
        for (int from = first; from < first + count; from += LEDGER) {
            world.chain.close(IntStream.range(from, Math.min(first + count, from + LEDGER))
                    .mapToObj(who -> new AlertModel.Pay(0, who, 1).event(CONTRACT))
                    .toList());
        }
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(200)).until(condition);
    }

    static void window(Path dir) throws Exception {
        try (World world = world(dir, "alerts: {drain: {over: {window: 1d, by: who, sum: {amount: {atLeast: 2}}}}}");
                JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
            relay.awaitOut("following");
            List<Long> live = new ArrayList<>();
            long seconds = 0;
            int sent = 0;
            for (int keys : List.of(KEYS / 10, KEYS)) {
                long start = System.nanoTime();
                pay(world, sent, keys - sent);
                until(() -> world.count("alert_states where heard = " + keys) == 1);
                seconds += (System.nanoTime() - start) / 1_000_000_000;
                live.add(liveMegabytes(relay));
                sent = keys;
            }
            pay(world, 0, 1);
            until(() -> world.count("alert_states where fired = 1") == 1);
            assertThat(world.count("alert_buckets")).isEqualTo(KEYS);
            Benchmark.report(
                    "a window over %,d values of `by`: %d s; live heap %d MB at a tenth of them and %d MB at all; peak memory %d MB",
                    KEYS, seconds, live.get(0), live.get(1), Benchmark.megabytes(relay, "VmHWM"));
        }
    }

    /** The histogram collects first. */
    private static long liveMegabytes(JarProcess relay) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(relay.pid()), "GC.class_histogram").start();
        return Long.parseLong(new String(histogram.getInputStream().readAllBytes(), UTF_8)
                        .strip()
                        .replaceFirst("(?s).*\\s", ""))
                >> 20;
    }

    static void followers(Path dir) throws Exception {
        try (World world = world(dir, "destinations: {chat: '" + World.CHAT + "'}")) {
            world.set("FOLLOW_ENABLED=true");
            List<Long> sends = Collections.synchronizedList(new ArrayList<>());
            BlockingQueue<Long> inChannel = new LinkedBlockingQueue<>();
            world.telegram.intercept((method, request, exchange) -> {
                if (method.equals("sendMessage")) {
                    (request.path("chat_id").asText().equals(World.CHAT) ? inChannel : sends).add(System.nanoTime());
                }
                return false;
            });
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                relay.awaitOut("following");
                // The first event is the only one that they follow, so that every message can be waited for.
                world.execute("with recursive n(i) as (select 1 union all select i + 1 from n where i < " + FOLLOWERS
                        + ") insert into follows select 'pays:0', i, '', 'follower:' || i, 'pays:0' from n");
                long start = System.nanoTime();
                List<Long> delays = new ArrayList<>();
                List<Long> all = new ArrayList<>();
                long threads = 0;
                for (int who = 0; sends.size() < FOLLOWERS; who++) {
                    long closed = System.nanoTime();
                    pay(world, who, 1);
                    all.add(inChannel.take());
                    delays.add((all.get(who) - closed) / 1_000_000);
                    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + relay.pid() + "/task"))) {
                        threads = Math.max(threads, tasks.count());
                    }
                    TimeUnit.NANOSECONDS.sleep(closed + 5_000_000_000L - System.nanoTime());
                }
                all.addAll(sends);
                Collections.sort(all);
                Collections.sort(delays);
                long most = IntStream.range(0, all.size())
                        .mapToLong(i -> all.subList(i, all.size()).stream()
                                .takeWhile(at -> at - all.get(i) < 1_000_000_000)
                                .count())
                        .max()
                        .orElseThrow();
                assertThat(world.posts.stream().map(ChatPost::chat).distinct()).hasSize(FOLLOWERS + 1);
                Benchmark.report(
                        "%,d followers of one event: %d s, at most %d messages in any second and %d threads, peak %d MB; RPC to the channel meanwhile: median %d ms, slowest %d ms",
                        FOLLOWERS,
                        (Collections.max(sends) - start) / 1_000_000_000,
                        most,
                        threads,
                        Benchmark.megabytes(relay, "VmHWM"),
                        delays.get(delays.size() / 2),
                        delays.get(delays.size() - 1));

                inChannel.clear();
                world.chain.close(Collections.nCopies(BURST, new AlertModel.Pay(0, 0, 1).event(CONTRACT)));
                long closed = System.nanoTime();
                long first = inChannel.take() - closed;
                until(() -> world.count("outbox where destination = 'telegram:" + World.CHAT + "'") == 0
                        && world.count("follower_mail") == 0);
                Benchmark.report(
                        "%d followed events in one ledger: the channel's first message after %d ms",
                        BURST, first / 1_000_000);
            }
        }
    }
}
