package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Tools;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a container asks of the jar, and the Compose file as Compose reads it. None of it needs an engine. */
class ContainerIT {
    @TempDir
    Path dir;

    /** From a copy, so that a developer's .env is not read. */
    private JsonNode services() throws IOException {
        Path file = Files.copy(Path.of("docker-compose.yml"), dir.resolve("docker-compose.yml"));
        Tools.Result config =
                Tools.run("", "docker-compose", "-f", file.toString(), "--profile", "*", "config", "--format", "json");
        assertThat(config.exitCode()).as(config.output()).isZero();
        return World.json(config.output()).path("services");
    }

    /** The mount that puts the checkout's data folder in a service. */
    private JsonNode hostData(JsonNode service) {
        return service.path("volumes")
                .valueStream()
                .filter(volume -> volume.path("source")
                        .asText()
                        .equals(dir.resolve("data").toString()))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void everyInstanceReadsTheCheckoutsFoldersAndOnlyAddCanWriteThem() throws IOException {
        JsonNode services = services();
        for (String name : List.of("relay", "replica-1", "replica-2", "add")) {
            JsonNode service = services.path(name);
            JsonNode mount = hostData(service);
            assertThat(mount.path("read_only").asBoolean()).as(name).isEqualTo(!name.equals("add"));
            for (String setting : List.of("CONTRACTS_DIR", "ROUTES_DIR")) {
                Path inside = Path.of(service.at("/environment/" + setting).asText());
                assertThat(inside)
                        .as(setting)
                        .startsWithRaw(Path.of(mount.path("target").asText()));
                assertThat(Path.of("data").resolve(inside.getFileName()))
                        .as("a folder that a setting names must exist")
                        .isDirectory();
            }
        }
    }

    /** Containers that start together and share a range of ports can be given the same one. */
    @Test
    void eachContainerHasAPortOfItsOwn() throws IOException {
        assertThat(services().findValuesAsText("published")).containsExactlyInAnyOrder("3000", "3001", "3002");
    }

    /** Compose restarts whatever exits, so the service stays up until it can start. */
    @Test
    void withNothingToWatchItSaysSoOnceAndStartsWhenADefinitionAppears() throws Exception {
        JsonNode relay = services().path("relay");
        assertThat(relay.path("restart").asText()).isEqualTo("unless-stopped");
        String[] command =
                relay.path("command").valueStream().map(JsonNode::asText).toArray(String[]::new);
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.withoutMimir();
            try (JarProcess stopped = JarProcess.jar(dir, world.env, command);
                    JarProcess mended = JarProcess.jar(dir, world.env, command)) {
                for (JarProcess process : List.of(stopped, mended)) {
                    await().atMost(World.PATIENCE)
                            .until(() -> process.err().contains("nothing to watch") || !process.isAlive());
                }
                stopped.terminate();
                assertThat(stopped.exitCode()).isZero();

                world.write("contracts/market.yaml", "id: " + World.MARKET);
                mended.awaitOut("following ");
                assertThat(mended.err()).containsOnlyOnce("nothing to watch");

                mended.terminate();
                assertThat(mended.exitCode()).isZero();
            }
        }
    }

    /** The mount is in a namespace of the test's own. The demo loads both SQLite and zstd. */
    @Test
    void nativeLibrariesLoadThoughTheTemporaryFolderForbidsExecution() throws IOException {
        assumeTrue(Tools.run("", "unshare", "-rm", "true").exitCode() == 0, "this user may not make namespaces");
        String script = """
                cd "$1" && mkdir tmp && mount -t tmpfs -o noexec tmpfs tmp &&
                exec timeout 120 "$2/bin/java" -XX:TieredStopAtLevel=1 -Xlog:library -Djava.io.tmpdir="$1/tmp" \
                -jar "$3" demo --once --port 0
                """;
        String java = System.getProperty("java.home");
        Tools.Result demo = Tools.run(
                "", "unshare", "-rm", "sh", "-c", script, "sh", dir.toString(), java, JarProcess.JAR.toString());
        assertThat(demo.output()).contains("Delivered all").containsPattern("Loaded library .*/data/native/libzstd");
        assertThat(demo.exitCode()).isZero();
    }
}
