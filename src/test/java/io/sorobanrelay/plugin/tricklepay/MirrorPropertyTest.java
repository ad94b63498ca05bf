package io.sorobanrelay.plugin.tricklepay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MirrorPropertyTest {
    @TempDir
    Path dir;

    static Stream<Arguments> histories() {
        return Stream.of(Dialect.values())
                .flatMap(dialect -> LongStream.range(
                                0, Long.getLong("relay.seeds", Boolean.getBoolean("relay.long") ? 3 : 1))
                        .mapToObj(seed -> Arguments.of(dialect, seed)));
    }

    @ParameterizedTest
    @MethodSource("histories")
    void theApiEqualsTheContract(Dialect dialect, long seed) {
        try (Rig rig = new Rig(dir, dialect)) {
            Random random = new Random(seed);
            StreamHistory history = new StreamHistory(rig.chain, seed);
            Runnable ledger = () -> {
                rig.clock.advance(Duration.ofSeconds(random.nextInt(20)));
                rig.chain.run(time -> history.calls(random.nextInt(15), time));
            };
            IntStream.range(0, 10).forEach(i -> ledger.run());
            // Pages of seven split ledgers. A state read sometimes fails, and the chain is usually ahead of the page.
            AtomicInteger reads = new AtomicInteger();
            rig.rpc.intercept((method, params, exchange) -> {
                boolean tooLarge = params.at("/pagination/limit").asInt() > 7;
                if (!tooLarge && !(method.equals("getLedgerEntries") && reads.incrementAndGet() % 5 == 0)) {
                    return false;
                }
                LoopbackServer.reply(
                        exchange,
                        200,
                        "{\"error\":{\"code\":-32602,\"message\":\"" + (tooLarge ? "limit must not exceed 7" : "busy")
                                + "\"}}");
                return true;
            });
            rig.withoutMimir();
            rig.start(
                    "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                    "INDEXER_START_LEDGER=" + (World.START + seed % 3 * 5));

            for (int round = 0; round < 4; round++) {
                CompletableFuture<Cli> tool = CompletableFuture.supplyAsync(
                        () -> Cli.run(rig, reads.get() % 2 == 0 ? "reconcile" : "replay-failed-events"));
                IntStream.range(0, 8).forEach(i -> ledger.run());
                rig.until(() -> assertThat(tool).isCompleted());
                if (round == 1) {
                    ledger.run();
                    rig.restart();
                }
            }
            rig.untilCaughtUp();
            rig.until(() -> assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=100"))
                    .isEqualTo(history.expected(rig.now())));
            rig.until(() -> assertThat(rig.count("failed_events")).isZero());
            assertThat(rig.count("events")).isGreaterThan(150);

            for (int moment = 0; moment < 3; moment++) {
                assertAllViews(rig, history.expected(rig.now()));
                rig.clock.advance(Duration.ofSeconds(60));
            }
        }
    }

    private static void assertAllViews(Rig rig, List<JsonNode> all) {
        for (String status : List.of("pending", "streaming", "completed", "cancelled")) {
            List<JsonNode> some = assertFilter(rig, all, "status=" + status, has("status", status));
            assertThat(rig.getJson("/streams/summary").path(status).toString())
                    .isEqualTo(Json.object()
                            .put("count", some.size())
                            .put("totalAmount", StreamHistory.sum(some, "totalAmount"))
                            .put("withdrawn", StreamHistory.sum(some, "withdrawn"))
                            .toString());
        }
        String account = StreamHistory.ACCOUNTS.get(3);
        Map.of("incoming", "recipient", "outgoing", "sender").forEach((direction, side) -> {
            List<JsonNode> some = assertFilter(rig, all, side + "=" + account, has(side, account));
            JsonNode sums = rig.getJson("/accounts/" + account + "/summary").path(direction);
            assertThat(sums.path("count").asInt()).isEqualTo(some.size());
            List.of("totalAmount", "withdrawn", "vested", "withdrawable")
                    .forEach(key -> assertThat(sums.path(key).asText()).isEqualTo(StreamHistory.sum(some, key)));
        });
        String token = StreamHistory.TOKENS.get(0);
        assertFilter(
                rig, all, "cancelled=false&token=" + token, has("token", token).and(has("cancelled", "false")));
        assertFilter(rig, all, "ids=3,1,999", has("id", "1").or(has("id", "3")));
        assertFilter(
                rig,
                all,
                "minAmount=" + BigInteger.TWO.pow(63),
                stream -> new BigInteger(stream.path("totalAmount").asText()).bitLength() > 63);
        assertFilter(
                rig,
                all,
                "maxAmount=" + Long.MAX_VALUE,
                stream -> new BigInteger(stream.path("totalAmount").asText()).bitLength() <= 63);
    }

    private static Predicate<JsonNode> has(String key, String value) {
        return stream -> stream.path(key).asText().equals(value);
    }

    private static List<JsonNode> assertFilter(Rig rig, List<JsonNode> all, String query, Predicate<JsonNode> filter) {
        List<JsonNode> some = all.stream().filter(filter).toList();
        assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=9&" + query))
                .as(query)
                .isEqualTo(some);
        assertThat(rig.getJson("/streams?limit=1&offset=1&includeTotal=true&" + query)
                        .path("total")
                        .asInt(-1))
                .as(query)
                .isEqualTo(some.size());
        return some;
    }
}
