package io.sorobanrelay.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.PendingDeadlines;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EventsApiTest {
    private static final String OTHER = Vals.contract("other");

    @TempDir
    Path dir;

    private static List<Long> claims(Iterable<JsonNode> events) {
        return StreamSupport.stream(events.spliterator(), false)
                .map(event -> event.at("/fields/claim_id").asLong())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void eventsAreFilteredAndPagedInEitherOrder(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("WATCH_CONTRACT_IDS=" + OTHER, "NOTIFY_ENABLED=false")) {
            rig.chain.speak(28); // which also gives the events of failed calls
            rig.emitClaims(1, 3);
            rig.emit(
                    World.MIMIR.claimChallenged(2, 7),
                    World.MIMIR.deposited(2, 1),
                    TokenScenario.transfer(OTHER, 0),
                    new MockEvent(OTHER, List.of(), "broken", null, false));
            rig.emitClaims(4, 5);
            rig.untilCaughtUp();
            Map.of(
                            "contract=market",
                            List.of(5L, 4L, 2L, 3L, 2L, 1L),
                            "contract=mimir-market&subject=2&order=asc",
                            List.of(2L, 2L),
                            "name=claim_created&fromLedger=200002",
                            List.of(5L, 4L),
                            "toLedger=200001&order=asc",
                            List.of(1L, 2L, 3L),
                            "name=' or 1=1".replace(" ", "+"),
                            List.<Long>of())
                    .forEach((query, expected) -> {
                        List<Long> all = new ArrayList<>();
                        String cursor = "";
                        do {
                            JsonNode page = rig.getJson("/events?limit=2&" + query + "&cursor=" + cursor);
                            all.addAll(claims(page.required("events")));
                            cursor = page.required("nextCursor").textValue();
                        } while (cursor != null);
                        assertThat(all).as(query).isEqualTo(expected);
                    });
            JsonNode others = new OpenApi(rig)
                    .check("/events", "/events?contract=" + OTHER.toLowerCase(Locale.ROOT), 200)
                    .path("events");
            assertThat(others.get(0).path("inSuccessfulContractCall").asBoolean(true))
                    .isFalse();
            assertThat(others.get(1).fieldNames())
                    .toIterable()
                    .containsExactly(
                            "id", "contract", "contractId", "ledger", "closedAt", "txHash", "name", "topics", "value");
            assertThat(others.at("/1/topics/0").asText() + others.at("/1/value").asText())
                    .isEqualTo("transfer2500000000");
            assertThat(List.of("contract=x", "limit=0", "order=up", "fromLedger=-1", "cursor=!", "name=%00"))
                    .allMatch(query -> rig.get("/events?" + query).statusCode() == 400);
            assertThat(rig.getJson("/contracts").path("contracts"))
                    .extracting(contract -> contract.path("name").asText()
                            + contract.path("lagLedgers")
                            + contract.path("scanLagLedgers"))
                    .containsExactly("mimir-market00", "mimir-squad10", OTHER + "10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFeedResumesWithNoGapOrRepeatWhileAnOlderContractBackfills(Dialect dialect) throws Exception {
        try (Rig rig = new Rig(dir, dialect)) {
            rig.chain.close(IntStream.range(0, 1200)
                    .mapToObj(n -> TokenScenario.transfer(OTHER, n))
                    .toList());
            rig.chain.close(World.START + 1000, List.of());
            rig.start("NOTIFY_ENABLED=false");
            String lastId;
            try (Feed feed = new Feed(rig.url() + "/events/stream?name=claim_created")) {
                rig.emit(World.MIMIR.claimCreated(1, "a\n\ndata: x"), World.MIMIR.claimChallenged(1, 1));
                rig.until(() -> assertThat(claims(feed.events())).containsExactly(1L));
                rig.until(() -> assertThat(feed.lines).contains(": heartbeat"));
                rig.stop();
                lastId = feed.lastId();
            }
            rig.emitClaims(2, 3);
            rig.start("WATCH_CONTRACT_IDS=" + OTHER, "INDEXER_START_LEDGER=" + World.START);
            try (Feed feed = new Feed(rig.url() + "/events/stream", "Last-Event-ID", lastId);
                    Feed old =
                            new Feed(rig.url() + "/events/stream?fromLedger=1&contract=market", "Last-Event-ID", "0")) {
                rig.until(() -> assertThat(feed.events()).hasSize(1202));
                assertThat(feed.events())
                        .extracting(event -> event.path("id").asText())
                        .doesNotHaveDuplicates();
                rig.until(() -> assertThat(claims(old.events())).containsExactly(1L, 1L, 2L, 3L));
                assertThat(feed.lines).doesNotContain("event: gap");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void retentionPrunesEventsButNothingElseAndTheFeedSaysSo(Dialect dialect) throws Exception {
        try (Rig rig = new Rig(dir, dialect)
                .start(
                        "EVENT_RETENTION_DAYS=2",
                        "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                        "EVENT_DEDUP_WINDOW=0")) {
            StreamHistory history = new StreamHistory(rig.chain, 1);
            rig.chain.run(time -> history.calls(20, time));
            rig.emitClaims(1, 2);
            rig.settle();
            rig.clock.advance(Duration.ofDays(3));
            rig.emitClaims(3, 3);
            rig.until(() ->
                    assertThat(claims(rig.getJson("/events").path("events"))).containsExactly(3L));
            rig.settle();
            try (Feed feed = new Feed(rig.url() + "/events/stream?after=1")) {
                rig.until(() -> assertThat(claims(feed.events())).containsExactly(3L));
                assertThat(feed.lines).containsOnlyOnce("event: gap");
            }
            rig.execute("update watches set rpc_cursor = '" + EventId.endOf(World.START) + "'");
            rig.restart().settle();
            assertThat(rig.claims()).containsExactly(1L, 2L, 3L);
            assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=100"))
                    .isEqualTo(history.expected(rig.now()));
        }
    }

    @Test
    void pruningALateBackfillIsAGapOnlyForFeedsThatWantedIt() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.emit(TokenScenario.transfer(OTHER, 0));
            rig.clock.advance(Duration.ofDays(3));
            rig.chain.close(World.START + 1000, List.of());
            rig.start("NOTIFY_ENABLED=false").emitClaims(1, 2);
            rig.untilCaughtUp();
            rig.restart("WATCH_CONTRACT_IDS=" + OTHER, "INDEXER_START_LEDGER=" + World.START, "EVENT_RETENTION_DAYS=2")
                    .untilCaughtUp();
            rig.clock.set(rig.clock.instant().minus(Duration.ofHours(12)));
            rig.until(() -> {
                rig.clock.advance(Duration.ofSeconds(10));
                assertThat(rig.count("events")).isEqualTo(2);
            });
            try (Feed market = new Feed(rig.url() + "/events/stream?after=1&contract=market");
                    Feed all = new Feed(rig.url() + "/events/stream?after=1")) {
                rig.untilStill(() -> assertThat(List.of(market, all))
                        .allMatch(feed -> claims(feed.events()).equals(List.of(2L))));
                assertThat(market.lines).doesNotContain("event: gap");
                assertThat(all.lines).containsOnlyOnce("event: gap");
            }
        }
    }

    @Test
    void heartbeatsAndCachedCountsOutliveAClockThatIsSetBack() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("NOTIFY_ENABLED=false");
                Feed feed = new Feed(rig.url() + "/events/stream?name=none")) {
            rig.emitClaims(1, 1);
            rig.untilCaughtUp();
            JsonNode counted = rig.getJson("/events/activity");
            rig.execute("delete from events");
            int lines = feed.lines.size();
            rig.clock.set(rig.clock.instant().minus(Duration.ofDays(1)));
            rig.clock.advance(Duration.ofSeconds(15));
            assertThat(rig.getJson("/events/activity")).isNotEqualTo(counted);
            rig.untilStill(() -> assertThat(feed.lines.stream().skip(lines)).contains(": heartbeat"));
        }
    }

    @Test
    void theFeedCapsItsClientsAndDropsOneThatDoesNotRead() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("WATCH_CONTRACT_IDS=" + OTHER, "SSE_MAX_CLIENTS=1");
                Socket deaf = new Socket()) {
            deaf.setReceiveBufferSize(1024);
            deaf.connect(new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), URI.create(rig.url()).getPort()));
            deaf.getOutputStream().write("GET /events/stream HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
            assertThat(deaf.getInputStream().read()).isEqualTo('H');
            assertThat(rig.get("/events/stream").statusCode()).isEqualTo(503);
            assertThat(rig.get("/events/stream", "Last-Event-ID", "x").statusCode())
                    .isEqualTo(400);
            rig.chain.close(
                    Collections.nCopies(600, MockEvent.of(OTHER, "big", List.of(), Vals.text("x".repeat(14_000)))));
            rig.until(() -> assertThat(rig.get("/metrics").body()).contains("relay_feed_clients 0"));
        }
    }

    @Test
    void aRepeatedRequestSeesACommitWithinTheSameSecond() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("NOTIFY_ENABLED=false")) {
            rig.untilCaughtUp();
            Runnable mend = rig.refuse("insert", "events");
            rig.emitClaims(1, 1);
            rig.until(() -> assertThat(rig.log()).contains("planted fault"));
            AtomicBoolean retried = new AtomicBoolean();
            rig.rpc.intercept((method, params, exchange) -> {
                retried.set(true);
                IntStream.range(0, 3).forEach(repeat -> rig.get("/events"));
                mend.run();
                rig.rpc.intercept(Interceptor.NONE);
                return false;
            });
            rig.until(() -> assertThat(retried).isTrue());
            rig.untilStill(() ->
                    assertThat(claims(rig.getJson("/events").path("events"))).containsExactly(1L));
        }
    }

    /** camel-jdbc closes a statement through its results. On SQLite a deadline that outlived it stopped a later query. */
    @Test
    void anAnsweredRequestLeavesNoDeadlineBehind() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            assertThat(rig.get("/events").statusCode()).isEqualTo(200);
            assertThat(PendingDeadlines.count()).isZero();
        }
    }
}
