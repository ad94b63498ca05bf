package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What someone meets in their first minutes. */
class NewUserIT {
    @TempDir
    Path dir;

    @Tag("long")
    @Test
    void theDemoPlaysItsStoryWhateverTheSettingsSay() throws Exception {
        Files.writeString(
                dir.resolve(".env"), "DATABASE_URL=postgresql://127.0.0.1:9/real\nNOTIFY_ENABLED=false\nbroken line");
        try (JarProcess demo = JarProcess.launcher(dir, Map.of(), "demo", "--once", "--malformed", "--rate-limit")) {
            assertThat(demo.exitCode()).isZero();
            assertThat(demo.out()).contains("Deposit in squad market #3\n❓ Will XLM close");
            assertThat(demo.out().replaceAll("❓.*\n", ""))
                    .contains(Resources.text("mimir-messages.txt").split("\n\n", -1));
            assertThat(demo.out())
                    .contains(
                            "New stream #3",
                            "Stream #3 cancelled",
                            "New pair",
                            "Swap on pools",
                            "Received 50000.0000000 USDC",
                            "Not the real thing",
                            "outflow on treasury: 3 events");
            assertThat(demo.err()).contains("HTTP 429", "malformed").doesNotContain("liveness probe");
            assertThat(demo.out()).contains("The admin of vault changed").containsPattern("Try: http://\\S+/ui ");
        }
        assertThat(dir.resolve("data")).doesNotExist();
    }

    @Test
    void anUnfilledTemplateGetsOneListOfProblems() throws Exception {
        Files.copy(Path.of(".env.example"), dir.resolve(".env"));
        try (JarProcess relay = JarProcess.jar(
                dir,
                Configs.map("STELLAR_RPC_URL=http://127.0.0.1:9", "TELEGRAM_API_ROOT=http://127.0.0.1:9"),
                "run")) {
            assertThat(relay.exitCode()).isEqualTo(1);
            assertThat(relay.err()).hasLineCount(3).contains("BOT_TOKEN is required", "TELEGRAM_CHAT_ID is required");
        }
    }

    @Test
    void aDrillBesideARealDotEnvPrintsItsSendsAndKeepsItsOwnState() throws Exception {
        Files.writeString(
                dir.resolve(".env"),
                Files.readString(Path.of(".env.example")) + "DATABASE_URL=postgresql://127.0.0.1:9/real\n");
        try (JarProcess rpc = JarProcess.jar(dir, Map.of(), "mock-rpc", "--port", "0");
                JarProcess relay = JarProcess.jar(
                        dir,
                        Configs.map(
                                "MIMIR_PROFILE=mock",
                                "HEALTH_PORT=0",
                                "INTER_SEND_DELAY_MS=0",
                                rpc.awaitOut("STELLAR_RPC_URL=.*")),
                        "run")) {
            relay.awaitOut("Fees claimed from mimir-squad");
            assertThat(dir.resolve("data").toFile().list()).containsExactly("mock");
        }
    }

    /** Its topics and value, as they are served. */
    private static JsonNode content(StoredEvent event) {
        Schema schema = Watch.storedOnly(event.raw().contractId()).schema();
        return ((ObjectNode) World.json(EventJson.of(schema, event).toString())).retain("topics", "value");
    }

    @Test
    @Tag("long")
    void mainnetCapturesPassThroughTheMockRpcIntoTheDatabase() throws Exception {
        List<JsonNode> captures = Captures.events().stream()
                .filter(capture -> capture.path("network").asText().equals("mainnet"))
                .toList();
        Files.write(
                dir.resolve("events.jsonl"),
                captures.stream().map(JsonNode::toString).toList());
        try (JarProcess rpc =
                JarProcess.launcher(dir, Map.of(), "mock-rpc", "--port", "0", "--events", "events.jsonl")) {
            rpc.awaitOut("WATCH_CONTRACT_IDS=.*\n");
            Files.writeString(dir.resolve(".env"), rpc.out());
            try (JarProcess relay =
                    JarProcess.launcher(dir, Configs.map("PORT=0", "TELEGRAM_API_ROOT=http://127.0.0.1:9"), "run")) {
                relay.awaitOut("following 50 definitions");
                try (Database database = Databases.open(Configs.of("DATA_DIR=" + dir.resolve("data")))) {
                    await().atMost(World.PATIENCE)
                            .untilAsserted(() -> assertThat(Stored.all(database).stream()
                                            .sorted(Comparator.comparing(StoredEvent::place)))
                                    .extracting(NewUserIT::content)
                                    .isEqualTo(captures.stream()
                                            .map(capture -> capture.path("expect"))
                                            .toList()));
                }
            }
        }
    }
}
