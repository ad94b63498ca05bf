package io.sorobanrelay.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Vert.x times its event loop by the machine's clock, which a test cannot move. */
@Tag("long")
class StalledServerTest {
    @Test
    void aLongStallIsLoggedWithoutAStackTrace(@TempDir Path dir) {
        MovableClock clock = new MovableClock();
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        CountDownLatch wake = new CountDownLatch(1);
        try (World world = new World(dir, Dialect.SQLITE, clock);
                WebServer server = new WebServer(
                        world.config(), new HttpSettings.Binding("127.0.0.1", 0), Ops.of(world.config(), clock))) {
            world.set("LOG_FORMAT=json");
            Logs.forService(world.config(), new PrintStream(log, true, UTF_8));
            server.serveFeeds(Map.of("/stall", request -> request.end("woke " + World.stall(wake))), () -> {});
            server.listen();
            CompletableFuture<String> reply = CompletableFuture.supplyAsync(
                    () -> world.request("GET", server.url() + "/stall").body());
            try {
                // By default a stack trace comes with the warning from five seconds on.
                await().atMost(World.PATIENCE)
                        .untilAsserted(() ->
                                assertThat(log.toString(UTF_8)).containsPattern("blocked for ([6-9]|\\d\\d)\\d{3} ms"));
            } finally {
                wake.countDown();
            }
            assertThat(reply.join()).isEqualTo("woke true");
            assertThat(log.toString(UTF_8)).doesNotContain("\\tat ");
        }
    }
}
