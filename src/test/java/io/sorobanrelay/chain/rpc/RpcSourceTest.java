package io.sorobanrelay.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpHandler;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Filters;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.rpc.RpcException.Kind;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RpcSourceTest {
    private static final EventQuery QUERY =
            new EventQuery(new Filters(List.of(World.MARKET), List.of()), new Position.FromLedger(1000), null, 100);

    private static EventPage page(HttpHandler handler, Duration deadline) {
        try (LoopbackServer server = new LoopbackServer(0, handler)) {
            URI url = URI.create(server.url() + "/v1/" + World.RPC_KEY);
            return new RpcSource(new RpcEndpoint(
                            new BoundedHttp(null), new RpcAddress(url, Map.of()), deadline, new MovableClock()))
                    .read(QUERY);
        }
    }

    private static EventPage page(int status, String body) {
        return page(exchange -> LoopbackServer.reply(exchange, status, body), World.PATIENCE);
    }

    private static EventPage result(String fields) {
        return page(200, "{\"result\":{" + fields + "}}");
    }

    @Test
    void readsTheCapturedEnvelopes() throws IOException {
        Path folder = Captures.folder().resolve("envelopes");
        EventPage v22 = page(200, Files.readString(folder.resolve("rpc-v22.json")));
        assertThat(v22.events()).extracting(RawEvent::ledger).containsExactly(200_010L, 201_047L);
        assertThat(v22.next().cursor()).isEqualTo("0000863490289963008-0000000010");
        assertThat(v22.oldestLedger()).isNull();

        EventPage v23 = page(200, Files.readString(folder.resolve("rpc-v23.json")));
        assertThat(v23.events()).hasSize(2);
        assertThat(v23.oldestLedger()).isEqualTo(3_609_884);
        assertThat(v23.chainTime()).isEqualTo(Instant.ofEpochSecond(1_784_671_886));

        String refusal = Files.readString(folder.resolve("out-of-range.json"));
        assertThat(catchThrowableOfType(RpcException.class, () -> page(200, refusal))
                        .window())
                .contains(new LedgerWindow(5_033_132, 5_154_091));
    }

    @Test
    void anEmptyPageIsNotTheTip() {
        EventPage page = result("\"events\":[],\"latestLedger\":50000,\"cursor\":\"" + EventId.endOf(10_999) + "\"");
        assertThat(page.reachedTip()).isFalse();
        assertThat(page.next()).isEqualTo(new Position.After(EventId.endOf(10_999)));
    }

    @Test
    void aNodeWithNoCursorsIsPagedByWhatOneRequestScans() {
        assertThat(result("\"events\":[],\"latestLedger\":50000").next().knownLedger())
                .isEqualTo(10_999);
        assertThat(result("\"events\":null,\"latestLedger\":1200").reachedTip()).isTrue();
    }

    @Test
    void identicalEventsWithNoIdKeepSeparateKeysAndCountAsSuccessful() {
        String event = "{\"ledger\":1001,\"txHash\":\"ab\",\"topic\":[\"AAAAAQ==\"],\"value\":\"AAAAAQ==\"}";
        List<RawEvent> events = result("\"events\":[" + event + "," + event + "],\"latestLedger\":1200")
                .events();
        assertThat(events)
                .extracting(RawEvent::key)
                .doesNotHaveDuplicates()
                .allMatch(key -> key.startsWith("v2:1001:ab:0:0:"));
        assertThat(events).allMatch(RawEvent::inSuccessfulCall);
    }

    @Test
    void idsHoldTheLargestIndexAndSortAsText() {
        assertThat(EventId.endOf(1000))
                .hasToString("0000004299262263295-4294967295")
                .isEqualTo(EventId.parse("0000004299262263295-4294967295"));
        assertThat(EventId.of(1000, 1, 0, 0)).hasToString("0000004294967300096-0000000000");
        assertThat(Position.ofCursor("v9:abc")).isEqualTo(new Position.Opaque("v9:abc"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | <html>slow down</html>                                          | THROTTLED    | HTTP 429: <html>slow down
            504 | ''                                                              | TOO_HEAVY    | HTTP 504
            200 | <html>sign in</html>                                            | FAILED       | not complete JSON-RPC
            200 | {"result":{"events":[{"ledger":1                                | FAILED       | not complete JSON-RPC
            200 | {"result":{"latestLedger":5}}                                   | FAILED       | lacks events
            200 | {"result":{"events":[],"latestLedger":5,"cursor":"42949672960-1"}} | FAILED    | past its own latest ledger
            200 | {"error":{"code":-32001,"message":"request exceeded"}}          | TOO_HEAVY    | -32001
            200 | {"error":{"code":-32600,"message":"db read failed"}}            | FAILED       | db read failed
            200 | {"error":{"code":-32600,"message":"startLedger must be within the ledger range: 5 - 9"}} | OUT_OF_RANGE | 5 - 9
            """)
    void sortsFailuresWithoutShowingTheUrl(int status, String body, Kind kind, String cause) {
        RpcException failure = catchThrowableOfType(RpcException.class, () -> page(status, body));
        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.getMessage()).contains(cause).doesNotContain(World.RPC_KEY);
    }

    @Test
    void aReplyThatStallsAfterItsHeadersMeetsTheDeadline() {
        assertThatThrownBy(() -> page(
                        exchange -> {
                            exchange.sendResponseHeaders(200, 0);
                            exchange.getResponseBody().write('{');
                            exchange.getResponseBody().flush();
                            World.stall(new CountDownLatch(1));
                        },
                        Duration.ofMillis(300)))
                .hasMessageContaining("no answer within 300 ms");
    }

    @Test
    void anEndlessReplyMeetsTheSizeLimit() {
        assertThatThrownBy(() -> page(
                        exchange -> {
                            exchange.sendResponseHeaders(200, 0);
                            for (int megabytes = 0; megabytes < 500; megabytes++) {
                                exchange.getResponseBody().write(new byte[1 << 20]);
                            }
                        },
                        World.PATIENCE))
                .hasMessageContaining("over " + RpcEndpoint.MAX_REPLY_BYTES + " bytes");
    }
}
