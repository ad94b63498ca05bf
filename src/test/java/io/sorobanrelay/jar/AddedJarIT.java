package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.component.stream.StreamComponent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class AddedJarIT {
    @TempDir
    Path dir;

    @Test
    void aRouteOfOnesOwnUsesAComponentFromAJarInItsFolder() throws Exception {
        Path lib = Files.createDirectories(dir.resolve("data/routes/lib"));
        Files.copy(
                Path.of(StreamComponent.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                lib.resolve("camel-stream.jar"));
        Files.copy(Path.of("data/examples/routes/archive.yaml"), lib.resolveSibling("archive.yaml"));
        TextFiles.replace(
                dir.resolve("data/contracts/usdc.yaml"),
                Files.readString(Path.of("data/examples/usdc.yaml"))
                        .replace("chat: \"@usdc_alerts\"", "route: archive"));
        try (JarProcess rpc = JarProcess.jar(dir, Map.of(), "mock-rpc", "--token", "--port", "0")) {
            rpc.awaitOut("TOKEN_CONTRACT_ID=.*\n");
            Files.writeString(dir.resolve(".env"), rpc.out());
            try (JarProcess relay = JarProcess.jar(dir, Configs.map("PORT=0"), "run")) {
                relay.awaitOut("following");
                await().atMost(World.PATIENCE)
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(Files.readAllLines(dir.resolve("events.jsonl")))
                                .hasSizeGreaterThan(1)
                                .allMatch(line -> World.json(line).has("fields")));
            }
        }
    }
}
