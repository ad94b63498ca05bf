package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.component.stream.StreamComponent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/walk-through.md, taking its files and commands from the page itself. */
@Tag("long")
class WalkThroughIT {
    @TempDir
    Path dir;

    private static String block(String language, int index) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/walk-through.md")))
                .results()
                .toList()
                .get(index)
                .group(1);
    }

    /** @param saved what the mock printed, which is the start of the .env */
    private void walk(String saved, String symbol, int alertings, Consumer<JarProcess> more, String... add)
            throws Exception {
        Files.writeString(dir.resolve(".env"), saved);
        try (JarProcess added = JarProcess.launcher(dir, Map.of(), add)) {
            assertThat(added.exitCode()).as(added.err()).isZero();
        }
        String name = symbol.toLowerCase(Locale.ROOT);
        String file = "data/contracts/" + name + ".yaml";
        Files.writeString(dir.resolve(file), block("yaml", 0), StandardOpenOption.APPEND);
        try (Receiver receiver = new Receiver()) {
            Files.writeString(
                    dir.resolve(".env"),
                    saved
                            + block("ini", 0)
                                    .replace("http://127.0.0.1:9000/", receiver.url())
                                    .replaceAll("whsec_\\S+", Receiver.SECRET));
            try (JarProcess check = JarProcess.launcher(dir, Map.of(), "check", file)) {
                assertThat(check.exitCode()).as(check.err()).isZero();
                assertThat(check.out())
                        .contains(
                                "amount atLeast 10000.0000000 " + symbol,
                                "(100000000000 base units)",
                                " transferred on " + name);
            }
            try (JarProcess relay = JarProcess.launcher(dir, Configs.map("PORT=0", "INTER_SEND_DELAY_MS=0"), "run");
                    Feed feed = new Feed(relay.url() + "/events/stream?contract=" + name + "&after=0")) {
                await().atMost(World.PATIENCE)
                        .until(() -> receiver.calls.size() >= alertings
                                && relay.out().split(" transferred on " + name, -1).length > alertings
                                && feed.events().size() > alertings);
                assertThat(receiver.calls)
                        .allMatch(call ->
                                new BigInteger(call.event().at("/fields/amount").asText())
                                                .compareTo(BigInteger.TEN.pow(11))
                                        >= 0);
                more.accept(relay);
            }
        }
    }

    @Test
    void onTheMockTokenAndWithAComponentFromAnAddedJar() throws Exception {
        Path lib = Files.createDirectories(dir.resolve("data/routes/lib"));
        Files.copy(
                Path.of(StreamComponent.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                lib.resolve("camel-stream.jar"));
        Files.copy(Path.of("data/examples/routes/archive.yaml"), lib.resolveSibling("archive.yaml"));
        String shown = block("text", 0);
        try (JarProcess rpc = JarProcess.launcher(dir, Map.of(), "mock-rpc", "--token", "--port", "0")) {
            rpc.awaitOut("TOKEN_CONTRACT_ID=.*\n");
            walk(
                    rpc.out(),
                    "USDC",
                    2,
                    relay -> assertThat(relay.out())
                            .contains(shown)
                            .contains("10000.0000000 USDC")
                            .doesNotContain("9999.0"),
                    block("sh", 1).strip().substring("./relay ".length()).split(" ", -1));
            Files.writeString(
                    dir.resolve("data/contracts/usdc.yaml"),
                    Files.readString(Path.of("data/examples/usdc.yaml"))
                            .replace("chat: \"@usdc_alerts\"", "route: archive"));
            try (JarProcess relay = JarProcess.jar(
                    dir,
                    Configs.map(
                            "PORT=0",
                            "WEBHOOK_URL=http://127.0.0.1:9",
                            "DATA_DIR=second",
                            "CONTRACTS_DIR=data/contracts",
                            "ROUTES_DIR=data/routes"),
                    "run")) {
                relay.awaitOut("following");
                await().atMost(World.PATIENCE)
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(Files.readAllLines(dir.resolve("events.jsonl")))
                                .hasSizeGreaterThan(1)
                                .allMatch(line -> World.json(line).has("fields")));
            }
        }
    }

    @Test
    void onTheMainnetCaptures() throws Exception {
        List<JsonNode> captures = Captures.events().stream()
                .filter(capture -> capture.path("network").asText().equals("mainnet"))
                .toList();
        Map<String, Long> large = captures.stream()
                .filter(capture -> capture.at("/expect/topics/0").asText().equals("transfer")
                        && capture.at("/expect/value/amount").asText().matches("\\d{12,}"))
                .collect(Collectors.groupingBy(
                        capture -> capture.at("/event/contractId").asText(), TreeMap::new, Collectors.counting()));
        Function<String, Long> total = id -> captures.stream()
                .filter(capture -> capture.at("/event/contractId").asText().equals(id))
                .count();
        String token = large.keySet().stream()
                .max(Comparator.comparing(id -> total.apply(id) - large.get(id)))
                .orElseThrow();
        Files.write(
                dir.resolve("saved.jsonl"),
                captures.stream().map(JsonNode::toString).toList());
        try (JarProcess rpc = JarProcess.jar(
                dir,
                Map.of(),
                "mock-rpc",
                "--port",
                "0",
                "--events",
                "saved.jsonl",
                "--passphrase",
                Network.MAINNET.passphrase())) {
            rpc.awaitOut("WATCH_CONTRACT_IDS=.*\n");
            walk(
                    rpc.out().replaceAll("WATCH_CONTRACT_IDS=.*", "MIMIR_PROFILE=mock"),
                    "yXRP",
                    large.get(token).intValue(),
                    relay -> assertThat(relay.out()).doesNotContain("malformed"),
                    "add",
                    token);
        }
    }
}
