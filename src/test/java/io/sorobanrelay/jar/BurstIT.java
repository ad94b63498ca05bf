package io.sorobanrelay.jar;

import static io.sorobanrelay.support.World.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** The promise, on the packaged jar under plain {@code java -jar} in the C locale. */
@Tag("long")
class BurstIT {
    @TempDir
    Path dir;

    @ParameterizedTest
    @EachDialect
    void aBurstSurvivesThrottlingAnOutageAndAKill(Dialect dialect) throws Exception {
        try (World world = new World(dir, dialect, Clock.systemUTC())) {
            CountDownLatch inFlight = new CountDownLatch(1);
            AtomicInteger sends = new AtomicInteger();
            world.telegram.intercept((method, request, exchange) -> {
                switch (method.equals("sendMessage") ? sends.incrementAndGet() : 0) {
                    case 2, 12 ->
                        MockTelegram.refuse(
                                exchange, 429, "Too Many Requests: retry after 1", Map.of("retry_after", 1));
                    case 4 -> LoopbackServer.reply(exchange, 502, "<html>" + exchange.getRequestURI() + "</html>");
                    case 5 -> exchange.close();
                    case 9 -> {
                        // Telegram has the message, and the service dies before it hears so.
                        world.telegram.post(request);
                        inFlight.countDown();
                        World.stall(new CountDownLatch(1));
                    }
                    default -> {
                        return false;
                    }
                }
                return true;
            });
            world.set("LOG_LEVEL=trace");
            world.emitClaims(1, 150);
            StringBuilder output = new StringBuilder();
            try (JarProcess first = JarProcess.jar(dir, world.env, "run")) {
                assertThat(inFlight.await(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                        .as(first.err())
                        .isTrue();
                output.append(first.out()).append(first.err());
            }
            world.emitClaims(151, 300);
            try (JarProcess second = JarProcess.jar(dir, world.env, "run")) {
                await().atMost(PATIENCE).until(() -> world.claims().contains(300L));
                HttpResponse<String> health = world.request("GET", second.url() + "/health");
                assertThat(health.statusCode()).as(health.body()).isEqualTo(200);
                output.append(health.body());
                second.terminate();
                assertThat(second.exitCode()).isZero();
                assertThat(second.err()).isEmpty();
                assertThat(second.out().lines())
                        .allMatch(line -> World.json(line).has("msg"));
                output.append(second.out());
            }

            List<Long> heard = world.claims();
            assertThat(heard.stream().distinct().toList()).isEqualTo(World.ids(1, 300));
            assertThat(world.posts.size()
                            - world.posts.stream()
                                    .map(post -> World.claimsIn(post.text()).get(0))
                                    .distinct()
                                    .count())
                    .isEqualTo(1);
            assertThat(heard).hasSizeLessThanOrEqualTo(300 + 20);
            assertThat(world.posts.get(0).text()).startsWith("🆕 New claim #1\nCategory: crypto\nCreator: GBMGZ…IR2Y");
            assertThat(world.count("outbox")).isZero();
            try (Stream<Path> files = Files.walk(dir)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    output.append(new String(Files.readAllBytes(file), UTF_8));
                }
            }
            assertThat(Stream.of(World.TOKEN, World.RPC_KEY, TestPostgres.PASSWORD))
                    .noneMatch(secret -> output.indexOf(secret) >= 0);
        }
    }

    @Test
    void aStopWaitsForTheSendInHandAndASecondSignalDoesNot() throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            BlockingQueue<CountDownLatch> held = new LinkedBlockingQueue<>();
            world.telegram.intercept((method, request, exchange) -> {
                CountDownLatch release = new CountDownLatch(1);
                return method.equals("sendMessage") && held.add(release) && !World.stall(release);
            });
            world.set("SHUTDOWN_TIMEOUT_MS=600000", "TELEGRAM_SEND_TIMEOUT_MS=0");
            world.emitClaims(1, 3);
            try (JarProcess relay = JarProcess.jar(dir, world.env, "run")) {
                CountDownLatch release = held.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
                try (JarProcess rival = JarProcess.jar(dir, world.env, "run")) {
                    assertThat(rival.exitCode()).isEqualTo(1);
                    assertThat(rival.err()).hasLineCount(1).contains("already running (pid " + relay.pid() + ")");
                }
                relay.terminate();
                relay.awaitOut("stopping");
                release.countDown();
                assertThat(relay.exitCode()).isZero();
                assertThat(world.claims()).containsExactly(1L);
                assertThat(world.count("outbox")).isEqualTo(2);
            }
            try (JarProcess relay = JarProcess.jar(dir, world.env, "run")) {
                assertThat(held.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isNotNull();
                relay.terminate();
                relay.awaitOut("stopping");
                relay.terminate();
                assertThat(relay.exitCode()).isEqualTo(143);
            }
        }
    }
}
