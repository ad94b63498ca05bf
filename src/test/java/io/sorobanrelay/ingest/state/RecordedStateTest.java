package io.sorobanrelay.ingest.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole service on recorded Mainnet ledgers, against what Stellar's own decoder finds in them. */
class RecordedStateTest {
    private static final String FILE = """
    ids: [%s]
    startLedger: %d
    storage:
      instances: {instance: {key: any}}
      lasting: {persistent: {key: any}}
      passing: {temporary: {key: any}}
    calls: {"*": {}}
    """;

    private static final Map<String, String> ERRORS = Map.of(
            "null", "null",
            "{\"contract\":11}", "Error(Contract, #11)",
            "{\"storage\":\"exceeded_limit\"}", "Error(Storage, ExceededLimit)",
            "{\"auth\":\"existing_value\"}", "Error(Auth, ExistingValue)");

    @TempDir
    Path dir;

    private static String line(Object... parts) {
        return Stream.of(parts).map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static ScVal read(JsonNode base64) throws XdrException {
        return base64.isNull() ? null : XdrReader.read(base64.asText());
    }

    private static Map<ScVal, ScVal> held(ScVal key, ScVal value) {
        return value == null
                ? Map.of()
                : value instanceof ScVal.ScInstance instance
                        ? instance.storage().entries().stream()
                                .collect(Collectors.toMap(ScVal.ScEntry::key, ScVal.ScEntry::value))
                        : Map.of(key, value);
    }

    private static List<String> changes(long ledger) throws Exception {
        List<String> lines = new ArrayList<>();
        for (JsonNode one : Captures.state(ledger, "storage")) {
            ScVal key = read(one.get("key"));
            Map<ScVal, ScVal> before = held(key, read(one.get("before")));
            Map<ScVal, ScVal> after = held(key, read(one.get("after")));
            String name = key instanceof ScVal.ScInstanceKey
                    ? "instances"
                    : one.path("durability").asText().equals("temporary") ? "passing" : "lasting";
            Stream.concat(before.keySet().stream(), after.keySet().stream())
                    .distinct()
                    .filter(part -> !Objects.equals(before.get(part), after.get(part)))
                    .forEach(part -> lines.add(line(
                            one.path("txHash").asText(),
                            one.path("contractId").asText(),
                            "storage." + name,
                            ScJson.of(part),
                            !before.containsKey(part) ? "created" : after.containsKey(part) ? "updated" : "removed",
                            ScJson.of(before.getOrDefault(part, ScVal.ScVoid.VOID)),
                            ScJson.of(after.getOrDefault(part, ScVal.ScVoid.VOID)))));
        }
        return lines;
    }

    private static List<String> calls(long ledger) throws Exception {
        List<String> lines = new ArrayList<>();
        for (JsonNode one : Captures.state(ledger, "calls")) {
            lines.add(line(
                    one.path("txHash").asText(),
                    one.path("contractId").asText(),
                    "call." + one.path("function").asText(),
                    one.get("source"),
                    one.get("caller"),
                    !one.path("inSuccessfulCall").asBoolean(),
                    ERRORS.get(one.get("txError").toString()),
                    ScJson.of(read(one.get("data")))));
        }
        return lines;
    }

    private static String served(JsonNode event) {
        String head = line(
                event.path("txHash").asText(),
                event.path("contractId").asText(),
                event.path("name").asText());
        return event.has("call")
                ? line(
                        head,
                        event.at("/call/source"),
                        event.at("/call/caller"),
                        event.at("/call/failed"),
                        event.at("/call/error").asText(),
                        event.at("/value/args"))
                : line(
                        head,
                        event.at("/fields/key"),
                        event.at("/entry/change").asText(),
                        event.get("previous").isNull() ? null : event.at("/previous/value"),
                        event.at("/fields/value"));
    }

    /** Has the RPC give a recorded ledger in place of its own empty one. */
    private static void serve(Rig rig, long ledger, byte[] batch) {
        rig.rpc.intercept((method, parameters, exchange) -> {
            if (method.equals("getLedgers")) {
                ObjectNode reply = rig.rpc.reply(method, parameters);
                reply.at("/result/ledgers")
                        .valueStream()
                        .filter(one -> one.path("sequence").asLong() == ledger)
                        .forEach(one ->
                                ((ObjectNode) one).put("metadataXdr", Arrays.copyOfRange(batch, 12, batch.length)));
                LoopbackServer.reply(exchange, 200, reply);
            }
            return method.equals("getLedgers");
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {51_000_294, 53_312_000, 63_092_988, 63_092_990})
    void theRpcAndALakeGiveExactlyTheRecordedChangesAndCalls(long ledger) throws Exception {
        byte[] file = Captures.ledgerFiles().get(ledger);
        List<String> calls = calls(ledger);
        List<String> changes = changes(ledger);
        String ids = Stream.concat(calls.stream(), changes.stream())
                .map(one -> one.split(" ", 3)[1])
                .distinct()
                .collect(Collectors.joining(", "));
        try (Rig rig = new Rig(dir, Dialect.SQLITE, Network.MAINNET);
                LakeServer lake = new LakeServer(new MockLake(rig.chain)::file)) {
            rig.withoutMimir();
            rig.chain.close(ledger + 2, List.of());
            serve(rig, ledger, Captures.decompress(file));
            lake.replaced.put(new MockLake(rig.chain).nameOf(ledger), file);
            rig.write("contracts/live.yaml", FILE.formatted(ids, ledger));
            rig.start("HISTORY_URL=" + lake.url()).untilCaughtUp();
            Supplier<List<JsonNode>> live = () -> rig.events("contract=live&toLedger=" + ledger);
            rig.until(() -> {
                assertThat(live.get())
                        .filteredOn(event -> event.has("call"))
                        .map(RecordedStateTest::served)
                        .containsExactlyElementsOf(calls);
                assertThat(live.get())
                        .filteredOn(event -> event.has("entry"))
                        .map(RecordedStateTest::served)
                        .containsExactlyInAnyOrderElementsOf(changes);
            });
            List<JsonNode> fromTheRpc = live.get();
            rig.stop();
            rig.chain.retain(1);
            rig.set("DATA_DIR=" + dir.resolve("second"), "CONTRACTS_DIR=" + dir.resolve("data/contracts"));
            rig.start()
                    .until(() -> assertThat(live.get())
                            .map(event -> ((ObjectNode) event).without("seq"))
                            .isEqualTo(fromTheRpc.stream()
                                    .map(event -> ((ObjectNode) event).without("seq"))
                                    .toList()));
            assertThat(lake.asked).containsKey(new MockLake(rig.chain).nameOf(ledger));
        }
    }
}
