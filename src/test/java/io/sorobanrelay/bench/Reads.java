package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The API under load, on a full database. */
final class Reads {
    private static final int CONNECTIONS = 16;
    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final Duration LENGTH = Duration.ofSeconds(5);

    private Reads() {}

    static void measure(World world, History history) throws Exception {
        int streams = history.contract.streams().size();
        List<String> accounts =
                IntStream.range(0, History.ACCOUNTS).mapToObj(History::account).toList();
        Function<Random, String> byId = random -> "/streams/" + random.nextInt(streams);
        List<Map.Entry<String, Function<Random, String>>> plain = List.of(
                Map.entry("/streams?limit=50", random -> "/streams?limit=50"),
                Map.entry(
                        "/streams by sender",
                        random -> "/streams?limit=50&sender=" + accounts.get(random.nextInt(accounts.size()))),
                Map.entry("/streams/:id", byId),
                Map.entry("/events", random -> "/events"));
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            for (int i = 0; i < plain.size(); i++) {
                Path bytes = world.write(
                        "baseline-" + i + ".json",
                        world.request(
                                        "GET",
                                        relay.url() + plain.get(i).getValue().apply(new Random(1)))
                                .body());
                world.write(
                        "routes/baseline-" + i + ".yaml",
                        "- from: {uri: 'platform-http:/baseline/" + i
                                + "', steps: [{setBody: {constant: 'resource:file:" + bytes + "'}}]}");
            }
            relay.terminate();
            assertThat(relay.exitCode()).isZero();
        }
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            String url = relay.url();
            // Long enough for the JIT compiler, which otherwise takes one of two cores.
            Load.run(
                    url,
                    CONNECTIONS,
                    WARM_UP.multipliedBy(8),
                    random -> random.nextInt(4) == 0
                            ? "/baseline/" + random.nextInt(plain.size())
                            : plain.get(random.nextInt(plain.size())).getValue().apply(random));
            for (int i = 0; i < plain.size(); i++) {
                String baseline = "/baseline/" + i;
                Load real = warmed(url, plain.get(i).getValue());
                Load memory = Load.run(url, CONNECTIONS, LENGTH, random -> baseline);
                Benchmark.report(
                        "  %s: %s; the same bytes from memory %s; ratio %.2f",
                        plain.get(i).getKey(), real, memory, real.perSecond() / memory.perSecond());
            }
            List<String> statuses = List.of("pending", "streaming", "completed", "cancelled");
            Benchmark.report("  /streams/summary: %s", warmed(url, random -> "/streams/summary"));
            Function<Random, String> totals =
                    random -> "/streams?includeTotal=true&status=" + statuses.get(random.nextInt(4));
            Benchmark.report("  status= with includeTotal: %s", warmed(url, totals));
            Benchmark.report(
                    "  deep cursors: %s",
                    warmed(
                            url,
                            random -> "/streams?cursor="
                                    + Base64.getUrlEncoder()
                                            .withoutPadding()
                                            .encodeToString(("{\"streamId\":\"" + random.nextInt(streams) + "\"}")
                                                    .getBytes(UTF_8))));
            CompletableFuture<Load> beside = CompletableFuture.supplyAsync(() -> Load.run(url, 1, LENGTH, byId));
            Load uncached = Load.run(
                    url,
                    CONNECTIONS,
                    LENGTH,
                    random -> "/streams?includeTotal=true&minAmount=" + random.nextInt(1 << 30));
            Benchmark.report(
                    "  includeTotal with a new minAmount each time: %s; one reader of /streams/:id meanwhile %s",
                    uncached, beside.join());
            JsonNode summary =
                    World.json(world.request("GET", url + "/streams/summary").body());
            assertThat(StreamHistory.sum(summary.valueStream().toList(), "withdrawn"))
                    .isEqualTo(history.contract.streams().values().stream()
                            .map(stream -> stream.withdrawn)
                            .reduce(BigInteger.ZERO, BigInteger::add)
                            .toString());
        }
    }

    private static Load warmed(String url, Function<Random, String> paths) {
        Load.run(url, CONNECTIONS, WARM_UP, paths);
        return Load.run(url, CONNECTIONS, LENGTH, paths);
    }
}
