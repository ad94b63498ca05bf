package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The release that today's figures are held against. It is built from the repository's history, and started by its own launcher. */
record Release(Path launcher) {
    private static final String COMMIT = System.getProperty("relay.before", "4710378");

    /** It is kept for the next run, and its launcher builds it if it has to. */
    static Release built() throws IOException {
        Path home = Path.of("target/releases", COMMIT).toAbsolutePath();
        if (!Files.exists(home.resolve("relay"))) {
            String archive = Files.createDirectories(home) + ".tar";
            JarProcess.run("git", "archive", "--output", archive, COMMIT);
            JarProcess.run("tar", "-xf", archive, "-C", home.toString());
        }
        JarProcess.run(home.resolve("relay").toString(), "--version");
        return new Release(home.resolve("relay"));
    }

    JarProcess run(World world) throws IOException {
        return JarProcess.script(launcher, world.dir, world.env, "run");
    }

    /** Leaves it running on the whole history. Its tables are not today's, so only its answers say when it is done. */
    JarProcess load(World world, History history) throws IOException, InterruptedException {
        history.setUp(world);
        history.pages().close(world, history.events());
        var unused = history.pages().serve(world, Duration.ZERO);
        JarProcess relay = run(world);
        String url = relay.url();
        await().pollInterval(Duration.ofMillis(250)).atMost(Duration.ofHours(1)).until(() -> {
            assertThat(relay.isAlive()).as(relay.err()).isTrue();
            return relay.out().contains("caught up") && history.isServed(world, url);
        });
        // It answers for the newest events before they are in its index.
        TimeUnit.SECONDS.sleep(5);
        return relay;
    }
}
