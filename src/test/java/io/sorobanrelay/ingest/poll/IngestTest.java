package io.sorobanrelay.ingest.poll;

import static io.sorobanrelay.support.World.MARKET;
import static io.sorobanrelay.support.World.MIMIR;
import static io.sorobanrelay.support.World.SQUAD;
import static io.sorobanrelay.support.World.START;
import static io.sorobanrelay.support.World.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class IngestTest {
    private static final String OTHER = Vals.contract("other");

    @TempDir
    Path dir;

    private static MockEvent ping(String contract, long n) {
        return MockEvent.of(contract, "ping", List.of(), Vals.u64(n));
    }

    /** Lets the test alter each getEvents reply. */
    private static void alterPages(Rig rig, Function<JsonNode, ObjectNode> reply) {
        rig.rpc.intercept((method, params, exchange) -> {
            if (method.equals("getEvents")) {
                LoopbackServer.reply(exchange, 200, reply.apply(params));
            }
            return method.equals("getEvents");
        });
    }

    @ParameterizedTest
    @EachDialect
    void storesEveryEventAndAnnouncesOnlyThoseThatItShould(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            rig.chain.speak(28); // which also gives the events of failed calls
            MIMIR.ledgers(true).values().forEach(rig.chain::close);
            MockEvent claim = MIMIR.claimCreated(99, "nul \0 inside");
            rig.emit(
                    MockEvent.of(MARKET, "new\n" + "x".repeat(20), List.of(), Vals.text("y".repeat(9000))),
                    new MockEvent(MARKET, List.of(), "not base64\0", null, true),
                    new MockEvent(MARKET, claim.topics(), claim.value(), null, false));
            // With the clock running, the queue would fall behind and the two contracts would take turns.
            rig.start().untilStill(() -> assertThat(rig.posts).hasSize(MimirScenario.ANNOUNCEMENTS));
            rig.settle();

            assertThat(rig.posts.stream()
                            .map(ChatPost::text)
                            .collect(Collectors.joining("\n\n", "", "\n"))
                            .replaceAll("ledger \\d+|❓.*\n", ""))
                    .isEqualTo(Resources.text("mimir-messages.txt").replaceAll("ledger \\d+", ""));
            assertThat(rig.count("events")).isEqualTo(20);
            assertThat(Stored.all(rig.database()))
                    .extracting(event -> event.raw().key())
                    .isSorted();
            assertThat(rig.rows("select reason from failed_events order by ledger, place"))
                    .extracting(row -> row.text("reason"))
                    .containsExactly("value: a length of 2147483647 runs past the end", "value: not base64");
            assertThat(rig.log().lines().filter(line -> line.contains("is stored, not announced")))
                    .hasSize(5)
                    .allMatch(line -> line.length() < 400);

            StoredEvent first = Stored.all(rig.database()).get(0);
            assertThat(first.subject()).isEqualTo(StoredEvent.subjectOf("7"));
            assertThat(rig.events("").get(0).path("value")).hasToString("{\"category\":\"crypto\"}");
            assertThat(first.raw().topics())
                    .isEqualTo(MIMIR.claimCreated(7, "crypto").topics());

            JsonNode request = rig.posts.get(0).request();
            String link =
                    "https://stellar.expert/explorer/testnet/tx/" + first.raw().txHash();
            assertThat(request.at("/reply_markup/inline_keyboard/0/0/url").asText())
                    .isEqualTo(link);
            assertThat(request.at("/link_preview_options/url").asText()).isEqualTo(link);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aFailedCommitLeavesNothingAndItsRetryLosesNothing(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("MAX_NOTIFICATIONS_PER_CYCLE=1")) {
            rig.settle();
            Runnable mend = rig.refuse("update of rpc_cursor", "watches");
            rig.stop();
            rig.emitClaims(1, 100);
            rig.start();
            rig.until(() -> assertThat(rig.log()).contains("the page was not stored", "planted fault"));
            assertThat(rig.count("events") + rig.count("outbox") + rig.posts.size())
                    .isZero();

            mend.run();
            rig.settle();
            assertThat(rig.count("events")).isEqualTo(100);
            assertThat(rig.claims()).isEqualTo(ids(1, 100));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aRepeatedPageAnnouncesNothingTwiceEvenWithNoWindowAfterARewind(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("EVENT_DEDUP_WINDOW=0")) {
            alterPages(rig, params -> {
                ObjectNode fromTheStart = params.<ObjectNode>deepCopy().put("startLedger", START);
                fromTheStart.withObject("/pagination").remove("cursor");
                ObjectNode reply = rig.rpc.reply("getEvents", fromTheStart);
                reply.withArray("/result/events")
                        .addAll(reply.withArray("/result/events").deepCopy());
                return reply;
            });
            rig.emitClaims(1, 3);
            rig.settle();
            rig.stop();
            rig.execute("update watches set rpc_cursor = null, start_ledger = " + START);
            rig.emitClaims(4, 5);
            rig.start().settle();

            assertThat(rig.claims()).isEqualTo(ids(1, 5));
            assertThat(rig.count("events")).isEqualTo(5);
            assertThat(rig.poller().path("eventsDeduplicated").asLong()).isGreaterThanOrEqualTo(8);
        }
    }

    @ParameterizedTest
    @EachDialect
    void eventsWithNoIdAreAnnouncedOnceToo(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            alterPages(rig, params -> {
                ObjectNode reply = rig.rpc.reply("getEvents", params);
                reply.at("/result/events").forEach(event -> ((ObjectNode) event).remove("id"));
                return reply;
            });
            rig.emitClaims(1, 3);
            rig.settle();
            rig.stop();
            rig.execute("update watches set rpc_cursor = null, start_ledger = " + START);
            rig.emitClaims(4, 4);
            rig.start().settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 4));
        }
    }

    @Test
    void aBackfillPagesThroughEmptyStretchesAndSplitLedgersWithoutWaiting() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.chain.close(
                    START + 35_000,
                    LongStream.range(0, 120).mapToObj(n -> ping(OTHER, n)).toList());
            rig.chain.close(START + 70_000, List.of(ping(OTHER, 120)));
            alterPages(
                    rig,
                    params -> params.at("/pagination/limit").asInt() > 50
                            ? (ObjectNode)
                                    World.json("{\"error\":{\"code\":-32602,\"message\":\"limit must not exceed 50\"}}")
                            : rig.rpc.reply("getEvents", params));
            rig.withoutMimir();
            rig.start("WATCH_CONTRACT_IDS=" + OTHER, "INDEXER_START_LEDGER=5");

            rig.untilStill(() -> assertThat(Stored.all(rig.database()))
                    .extracting(event -> event.raw().value())
                    .isEqualTo(ids(0, 120).stream()
                            .map(n -> ping(OTHER, n).value())
                            .toList()));
            assertThat(rig.log()).contains("ledger 5 is older than the RPC keeps; starting at its floor, 149040");
            assertThat(rig.getJson("/contracts").at("/contracts/0/missing"))
                    .hasToString("[{\"from\":5,\"to\":149039}]");
            assertThat(rig.poller().path("lastRestartGap").isNull()).isTrue();
        }
    }

    @Test
    void aPageThatTimesOutIsAskedForAgainSmaller() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            alterPages(
                    rig,
                    params -> params.at("/pagination/limit").asInt() > 700
                            ? (ObjectNode)
                                    World.json(
                                            "{\"error\":{\"code\":-32001,\"message\":\"request exceeded processing limit threshold\"}}")
                            : rig.rpc.reply("getEvents", params));
            rig.emitClaims(1, 2);
            rig.settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 2));
        }
    }

    @Test
    void aColdStartAnnouncesFromItsLookbackAndRemembersItAcrossARestart() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.emitClaims(1, 1);
            rig.emitClaims(2, 2);
            rig.chain.close(START + 12, List.of());
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.start("START_LOOKBACK_LEDGERS=10", "INDEXER_START_LEDGER=1").stop();

            rig.chain.close(START + 5000, List.of(MIMIR.claimCreated(3, "crypto")));
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, 0);
            rig.start().settle();
            assertThat(rig.claims()).isEqualTo(ids(2, 3));
        }
    }

    @Test
    void oneContractsStallDoesNotStopTheOther() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("RPC_TIMEOUT_MS=700")) {
            rig.rpc.intercept((method, params, exchange) ->
                    params.toString().contains(SQUAD) && World.stall(new CountDownLatch(1)));
            rig.emit(MIMIR.deposited(1, 5), MIMIR.claimCreated(1, "a"));
            rig.until(() -> assertThat(rig.claims()).isEqualTo(ids(1, 1)));
            rig.emitClaims(2, 2);
            rig.until(() -> assertThat(rig.claims()).isEqualTo(ids(1, 2)));

            rig.rpc.intercept(Interceptor.NONE);
            rig.settle();
            assertThat(rig.posts)
                    .hasSize(3)
                    .last()
                    .extracting(ChatPost::text)
                    .asString()
                    .contains("Deposit");
        }
    }

    @Test
    void chatsCategoriesAndSwitchesDecideWhoHearsWhat() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)
                .start("TELEGRAM_CHAT_ID=-1, @second", "TELEGRAM_SQUAD_CHAT_ID=-3", "NOTIFY_CATEGORIES=Crypto,art")) {
            rig.emit(
                    MIMIR.claimCreated(1, " CRYPTO "),
                    MIMIR.claimCreated(2, "sports"),
                    MIMIR.claimChallenged(2, 5),
                    MIMIR.deposited(9, 5));
            rig.settle();
            assertThat(rig.claims("-1")).isEqualTo(rig.claims("@second")).containsExactly(1L, 2L);
            assertThat(rig.posts)
                    .hasSize(5)
                    .filteredOn(post -> post.chat().equals("-3"))
                    .singleElement()
                    .extracting(ChatPost::text)
                    .asString()
                    .contains("Deposit");

            rig.restart("NOTIFY_SQUAD=off").emit(MIMIR.deposited(9, 6), MIMIR.claimChallenged(3, 5));
            rig.settle();
            rig.restart("NOTIFY_SQUAD=on", "NOTIFY_MARKET=0").emit(MIMIR.deposited(9, 7), MIMIR.claimChallenged(4, 5));
            rig.settle();
            rig.restart("NOTIFY_ENABLED=false", "BOT_TOKEN=").emit(MIMIR.deposited(9, 8), MIMIR.claimChallenged(5, 5));
            rig.settle();
            assertThat(rig.claims("-1")).containsExactly(1L, 2L, 3L);
            assertThat(rig.posts).hasSize(8);
            assertThat(rig.count("events")).isEqualTo(10);
        }
    }

    @Test
    void skippingOverflowKeepsTheBotsOldRule() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("NOTIFY_OVERFLOW=skip", "MAX_NOTIFICATIONS_PER_CYCLE=3")) {
            rig.emitClaims(1, 10);
            rig.settle();
            rig.emitClaims(11, 11);
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L, 2L, 3L, 11L);
            assertThat(rig.poller().path("eventsSkipped").asLong()).isEqualTo(7);
        }
    }
}
