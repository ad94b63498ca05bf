package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The tip, for definitions that have storage and calls. The RPC gives recorded Mainnet ledgers under new numbers, with gzip. */
final class WholeLedgers {
    static final String PARTS = """

    storage:
      admin: {instance: Admin}
      lasting: {persistent: {key: any}}
      passing: {temporary: {key: any}}
    calls: {"*": {}}
    """;

    private static final int DEFINITIONS = 100;
    private static final int LEDGERS = 60;
    private static final int SECONDS_TO_MAKE_VIEWS = 30;
    private static final int LARGE_BYTES = 10_000_000;

    private final RecordedLake lake = new RecordedLake();
    private final Map<Long, byte[]> metas = new ConcurrentHashMap<>();
    private final Map<String, Integer> asked = new ConcurrentHashMap<>();
    private final AtomicLong sent = new AtomicLong();
    private final List<JsonNode> calls = new ArrayList<>();

    WholeLedgers() throws IOException {
        for (long ledger = 0; ledger < 2; ledger++) {
            calls.addAll(Captures.state(lake.source(ledger), "calls"));
        }
    }

    /** The contracts that the recorded ledgers call, and then quiet ones. One alert tells of the first call in each ledger. */
    private World world(Path dir) throws IOException {
        World world = new World(dir, Dialect.SQLITE, Clock.systemUTC(), Network.MAINNET);
        world.withoutMimir();
        world.set("POLL_INTERVAL_MS=", "INTER_SEND_DELAY_MS=", "START_LOOKBACK_LEDGERS=0");
        List<JsonNode> firsts = List.of(
                Captures.state(lake.source(0), "calls").get(0),
                Captures.state(lake.source(1), "calls").get(0));
        Stream.concat(
                        calls.stream()
                                .map(call -> call.path("contractId").asText())
                                .distinct(),
                        IntStream.range(0, DEFINITIONS).mapToObj(n -> Vals.contract("quiet" + n)))
                .limit(DEFINITIONS)
                .forEach(id -> world.write(
                        "contracts/c" + id.substring(0, 12) + ".yaml",
                        "id: " + id + PARTS
                                + firsts.stream()
                                        .filter(call ->
                                                call.path("contractId").asText().equals(id))
                                        .findFirst()
                                        .map(call -> "destinations: {chat: '" + World.CHAT
                                                + "'}\nalerts: {first: {events: call.*, when: {call.failed: [true, false], event.txHash: '"
                                                + call.path("txHash").asText() + "'}}}")
                                        .orElse("")));
        world.rpc.intercept((method, parameters, exchange) -> {
            asked.merge(method, 1, Integer::sum);
            if (!method.equals("getLedgers")) {
                return false;
            }
            ObjectNode reply = world.rpc.reply(method, parameters);
            reply.at("/result/ledgers")
                    .valueStream()
                    .forEach(one -> Optional.ofNullable(
                                    metas.get(one.path("sequence").asLong()))
                            .ifPresent(meta -> {
                                asked.merge("ledgers", 1, Integer::sum);
                                ((ObjectNode) one).put("metadataXdr", meta);
                            }));
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(Json.bytes(reply));
            }
            sent.addAndGet(packed.size());
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            LoopbackServer.reply(exchange, 200, "application/json", packed.toByteArray());
            return true;
        });
        return world;
    }

    void follow(Path dir) throws Exception {
        try (World world = world(dir);
                JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
            relay.awaitOut("following");
            TimeUnit.SECONDS.sleep(SECONDS_TO_MAKE_VIEWS);
            asked.clear();
            Random random = new Random(1);
            List<Long> millis = new ArrayList<>();
            List<Duration> spent = new ArrayList<>(List.of(relay.processorTime()));
            long start = System.nanoTime();
            for (int n = 1; n <= LEDGERS; n++) {
                metas.put(World.START + n, lake.meta(World.START + n));
                long closed = System.nanoTime();
                world.emit();
                world.telegram.received(n).get(1, TimeUnit.MINUTES);
                millis.add((System.nanoTime() - closed) / 1_000_000);
                TimeUnit.NANOSECONDS.sleep(closed + (4700 + random.nextLong(600)) * 1_000_000 - System.nanoTime());
                spent.add(relay.processorTime());
            }
            double half = (double) (System.nanoTime() - start) / 2;
            assertThat(world.posts).hasSize(LEDGERS);
            assertThat(world.count("events where name like 'call.%'")).isEqualTo(calls.size() * LEDGERS / 2);
            Collections.sort(millis);
            Benchmark.report(
                    "%d definitions with storage and calls, %d ledgers: median %d ms to the message, slowest %d ms; %.3f of a core in the first half and %.3f in the second; %.2f MB a ledger; requests %s; peak %d MB",
                    DEFINITIONS,
                    LEDGERS,
                    millis.get(LEDGERS / 2),
                    millis.get(LEDGERS - 1),
                    (double) spent.get(LEDGERS / 2).minus(spent.get(0)).toNanos() / half,
                    (double) spent.get(LEDGERS).minus(spent.get(LEDGERS / 2)).toNanos() / half,
                    (double) sent.get() / 1e6 / LEDGERS,
                    new TreeMap<>(asked),
                    Benchmark.megabytes(relay, "VmHWM"));
        }
    }

    /** A recorded ledger with all but the last of its transactions repeated, until it is large. */
    private byte[] large(long ledger) throws IOException {
        byte[] meta = lake.meta(ledger);
        String text = new String(meta, ISO_8859_1);
        // Every transaction has a fee. Its result begins with an extension and its hash, and the first comes after
        // their count.
        LongSummaryStatistics results = Captures.ledgerEvents().stream()
                .filter(event -> event.path("ledger").asLong() == lake.source(ledger))
                .map(event -> event.path("txHash").asText())
                .distinct()
                .mapToLong(hash -> text.indexOf(new String(HexFormat.of().parseHex(hash), ISO_8859_1)) - 4)
                .summaryStatistics();
        int first = (int) results.getMin();
        int length = (int) results.getMax() - first;
        int more = (LARGE_BYTES - meta.length) / length + 1;
        ByteBuffer all = ByteBuffer.allocate(meta.length + more * length)
                .put(meta, 0, first)
                .putInt(first - 4, (int) (results.getCount() + more * (results.getCount() - 1)));
        IntStream.range(0, more).forEach(any -> all.put(meta, first, length));
        return all.put(meta, first, meta.length - first).array();
    }

    /** Twenty close at once, so that whole pages of them are read. */
    void large(Path dir) throws Exception {
        int ledgers = 20;
        try (World world = world(dir)) {
            world.set("JAVA_OPTS=-Xmx128m", "INTER_SEND_DELAY_MS=0");
            for (long ledger = World.START + 1; ledger <= World.START + ledgers; ledger++) {
                metas.put(ledger, large(ledger));
            }
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                relay.awaitOut("following");
                TimeUnit.SECONDS.sleep(SECONDS_TO_MAKE_VIEWS);
                long start = System.nanoTime();
                world.chain.close(World.START + ledgers, List.of());
                await().atMost(Duration.ofMinutes(5))
                        .until(() -> !relay.isAlive()
                                || world.count("watches where rpc_cursor = '" + EventId.endOf(World.START + ledgers)
                                                + "'")
                                        == DEFINITIONS);
                assertThat(relay.out()).doesNotContain("\"level\":50", "OutOfMemory", "poll failed");
                Benchmark.report(
                        "%d ledgers of %.1f MB with a heap of 128 MB: %,d events in %.1f s, %d downloads; peak %d MB",
                        ledgers,
                        metas.get(World.START + 1).length / 1e6,
                        world.count("events"),
                        (double) (System.nanoTime() - start) / 1e9,
                        asked.get("ledgers"),
                        Benchmark.megabytes(relay, "VmHWM"));
            }
        }
    }
}
