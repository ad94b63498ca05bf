package io.sorobanrelay.mock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MockRpcTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"startLedger":200000,"pagination":{"cursor":"1-1"}} | -32602 | ledger ranges and cursor cannot both be set
            {"pagination":{"cursor":""}}                         | -32602 | invalid cursor
            {}                                                   | -32602 | startLedger must be positive
            []                                                   | -32602 | must be an object
            {"startLedger":200000,"pagination":{"limit":10001}}  | -32602 | limit must not exceed 10000
            {"startLedger":200000,"filters":[{},{},{},{},{},{}]} | -32602 | maximum 5 filters per request
            {"startLedger":200000,"filters":[{"contractIds":["C"]}]} | -32602 | filter 1 invalid: contract ID 1 invalid
            {"startLedger":200000,"filters":[{"type":"diagnostic"}]} | -32602 | filter type invalid
            {"startLedger":200000,"filters":[{"topics":[["*"],["*"],["*"],["*"],["*"],["*"]]}]} | -32602 | maximum 5 topics
            {"startLedger":200000,"filters":[{"topics":[["**","*"]]}]} | -32602 | only allowed as the last segment
            {"startLedger":200000,"filters":[{"topics":[["*","*","*","*","*"]]}]} | -32602 | more than 4 segments
            {"startLedger":200001}                               | -32600 | startLedger must be within the ledger range: 79040 - 200000
            {"startLedger":79039}                                | -32600 | startLedger must be within the ledger range: 79040 - 200000
            """)
    void refusesWhatTheRealRpcRefuses(String params, int code, String message) {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            JsonNode error = world.rpc.reply("getEvents", World.json(params)).path("error");
            assertThat(error.path("code").asInt()).isEqualTo(code);
            assertThat(error.path("message").asText()).contains(message);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                     | 3
            {"type":"system"}                      | 1
            {"type":"contract"}                    | 2
            {"topics":[["AAAADwAAAAFhAAAA"]]}      | 1
            {"topics":[["AAAADwAAAAFhAAAA","**"]]} | 2
            {"topics":[["AAAADgAAAAFhAAAA","**"]]} | 0
            {"topics":[["*","*"]]}                 | 1
            """)
    void filtersByTypeAndByTheXdrOfEachTopic(String filter, int found) {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            world.emit(
                    MockEvent.of(World.MARKET, "a", List.of(), Vals.u32(1)),
                    MockEvent.of(World.MARKET, "a", List.of(Vals.u32(1)), Vals.u32(1)),
                    MockEvent.of(World.MARKET, "b", List.of(), Vals.u32(1)).ofType("system"));
            assertThat(world.rpc
                            .reply("getEvents", World.json("{\"startLedger\":200001,\"filters\":[" + filter + "]}"))
                            .required("result")
                            .path("events"))
                    .hasSize(found);
        }
    }

    @Test
    void pagesAsTheRealRpcDoes() {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            List<MockChain.Placed> placed = world.emitClaims(1, 3);
            Function<String, String> cursorAfter = params -> world.rpc
                    .reply("getEvents", World.json(params))
                    .at("/result/cursor")
                    .asText();
            assertThat(cursorAfter.apply("{\"startLedger\":100000}"))
                    .isEqualTo(EventId.endOf(109_999).toString());
            assertThat(cursorAfter.apply("{\"pagination\":{\"limit\":1,\"cursor\":\""
                            + placed.get(0).id() + "\"}}"))
                    .isEqualTo(placed.get(1).id().toString());
            assertThat(
                            cursorAfter.apply(
                                    "{\"startLedger\":200001,\"pagination\":{\"limit\":1},\"filters\":[{\"topics\":[[\"*\"]]}]}"))
                    .isEqualTo(EventId.endOf(200_001).toString());
            assertThat(world.request("POST", world.rpc.url(), "Content-Type", "application/json; charset=UTF-8")
                            .statusCode())
                    .isEqualTo(415);
        }
    }

    @Test
    void savedEventsReadTheSameInEveryWrapping() throws IOException {
        String event = "{\"contractId\":\"" + World.MARKET + "\",\"ledger\":%d,\"value\":\"AAAAAQ==\"}";
        List<String> three = Stream.of(9, 9, 4)
                .map(ledger -> event.replace("%d", "" + ledger))
                .toList();
        for (String text : List.of(
                "\uFEFF" + String.join("\r\n\r\n", three),
                three.toString(),
                "{\"result\":{\"events\":" + three + "}}",
                three.stream().map(one -> "{\"event\":" + one + "}\n").collect(Collectors.joining()))) {
            assertThat(SavedEvents.read(Files.writeString(dir.resolve("events"), text)))
                    .extracting(List::size)
                    .containsExactly(2, 1);
        }
        Path broken = Files.writeString(dir.resolve("events"), three.get(0) + "\n{\"value\":\"AAAAAQ==\"}");
        assertThatThrownBy(() -> SavedEvents.read(broken))
                .hasMessageContaining("events:2: contractId must be a contract id");
    }
}
