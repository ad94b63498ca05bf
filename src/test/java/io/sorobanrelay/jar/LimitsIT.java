package io.sorobanrelay.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Tools;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hostile sizes and speeds, and a full disk, under a small heap. */
@Tag("long")
class LimitsIT {
    @TempDir
    Path dir;

    private static void untilProblems(World world, String url, String pattern) {
        await().atMost(World.PATIENCE)
                .untilAsserted(() -> assertThat(
                                World.json(world.request("GET", url + "/health").body())
                                        .path("problems")
                                        .toString())
                        .matches(pattern));
    }

    @Test
    void endlessRepliesSlowClientsAndAFullDiskLoseNothing() throws Exception {
        Tools.need("prlimit");
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.set("INDEXER_BACKOFF_MAX_MS=1000");
            AtomicInteger endless = new AtomicInteger(10);
            world.rpc.intercept((method, params, exchange) -> {
                if (!method.equals("getEvents") || endless.getAndDecrement() <= 0) {
                    return false;
                }
                exchange.sendResponseHeaders(200, 0);
                while (true) {
                    exchange.getResponseBody().write(new byte[1 << 20]);
                }
            });
            world.emitClaims(1, 5);
            try (JarProcess relay =
                            JarProcess.java(dir, world.env, List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"), "run");
                    Socket slow = new Socket(
                            InetAddress.getLoopbackAddress(),
                            URI.create(relay.url()).getPort());
                    Socket deaf = new Socket(InetAddress.getLoopbackAddress(), slow.getPort())) {
                String url = relay.url();
                slow.getOutputStream().write("GET /health HTTP/1.1\r\nX-Slow: ".getBytes(UTF_8));
                deaf.getOutputStream()
                        .write("GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: x\r\n\r\n"
                                .repeat(1000)
                                .getBytes(UTF_8));
                assertThat(World.rawRequest(
                                url, "POST /events HTTP/1.1\r\nHost: x\r\nContent-Length: 9999999999\r\n\r\n"))
                        .startsWith("HTTP/1.1 413");
                assertThat(World.rawRequest(url, "GET /events HTTP/1.1\r\nX-Big: " + "x".repeat(20_000) + "\r\n\r\n"))
                        .contains(" 431 ");
                await().atMost(World.PATIENCE).until(() -> world.claims().size() == 5 && world.count("outbox") == 0);
                assertThat(relay.out()).containsPattern("the reply is over \\d+ bytes");

                // Past this size every write of the process fails, as on a full disk.
                JarProcess.run(
                        "prlimit",
                        "--pid",
                        "" + relay.pid(),
                        "--fsize=" + (Files.size(dir.resolve("data/relay.db-wal")) + 50_000) + ":");
                world.emitClaims(6, 1000);
                untilProblems(world, url, ".*the page was not stored.*");
                assertThat(world.count("events")).isEqualTo(5);
                JarProcess.run("prlimit", "--pid", "" + relay.pid(), "--fsize=unlimited:");
                await().atMost(World.PATIENCE)
                        .untilAsserted(() -> assertThat(world.claims()).isEqualTo(World.ids(1, 1000)));
                untilProblems(world, url, "\\[]");

                await().atMost(World.PATIENCE)
                        .untilAsserted(() -> assertThatThrownBy(
                                        () -> slow.getOutputStream().write('x'))
                                .isInstanceOf(IOException.class));
                assertThat(relay.isAlive()).isTrue();
                assertThat(relay.err()).isEmpty();
            }
        }
    }
}
