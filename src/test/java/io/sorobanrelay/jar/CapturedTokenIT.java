package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a token's id to its alerts, on events that Mainnet really had. */
@Tag("long")
class CapturedTokenIT {
    @TempDir
    Path dir;

    @Test
    void addDescribesTheTokenAndEachLargeTransferReachesAWebhook() throws Exception {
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
            Files.writeString(dir.resolve(".env"), rpc.out().replaceAll("WATCH_CONTRACT_IDS=.*", "MIMIR_PROFILE=mock"));
            try (JarProcess added = JarProcess.jar(dir, Map.of(), "add", token)) {
                assertThat(added.exitCode()).as(added.err()).isZero();
            }
            Files.writeString(
                    dir.resolve("data/contracts/yxrp.yaml"),
                    "events: {transfer: {when: {amount: {atLeast: 10000}}}}\n",
                    StandardOpenOption.APPEND);
            try (Receiver receiver = new Receiver();
                    JarProcess relay = JarProcess.jar(
                            dir,
                            Configs.map("PORT=0", "WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET),
                            "run")) {
                await().atMost(World.PATIENCE).until(() -> receiver.calls.size() >= large.get(token));
                assertThat(receiver.calls)
                        .allMatch(call ->
                                call.event().at("/fields/amount").asText().matches("\\d{12,}"));
                assertThat(relay.out()).doesNotContain("malformed");
            }
        }
    }
}
