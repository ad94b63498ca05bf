package io.sorobanrelay.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.Main;
import io.sorobanrelay.delivery.outbox.Lanes;
import io.sorobanrelay.delivery.outbox.OutboxSweeper;
import io.sorobanrelay.mock.FloodControl;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;

/** Queues that are long, shared, or held up by one message. */
class BacklogTest {
    private static final String BUSY = Vals.contract("busy");

    @TempDir
    Path dir;

    private static Stream<Integer> claims(Receiver receiver) {
        return receiver.calls.stream()
                .map(call -> call.event().at("/fields/claim_id").asInt());
    }

    private Rig withWebhook(Dialect dialect, String url) {
        return new Rig(dir, dialect)
                .start("WEBHOOK_URL=" + url, "WEBHOOK_SECRET=" + Receiver.SECRET, "NOTIFY_ENABLED=false");
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 2, 31, false", "POSTGRESQL, 5, 1500, false", "SQLITE, 5, 1500, true"})
    void messagesThatAlwaysFailTakeNoOtherWithThem(Dialect dialect, int bad, int minutes, boolean restart) {
        try (Receiver receiver = new Receiver();
                Rig rig = withWebhook(dialect, receiver.url())) {
            receiver.status = call -> call.event().at("/fields/claim_id").asInt() <= bad ? 500 : 204;
            rig.emitClaims(1, 8);
            rig.until(() -> assertThat(claims(receiver)).hasSizeGreaterThan(2).containsOnly(1));
            if (restart) {
                rig.stop();
            }
            rig.clock.advance(Duration.ofMinutes(minutes));
            (restart ? rig.start() : rig).settle();
            assertThat(claims(receiver).filter(claim -> claim > bad))
                    .isEqualTo(IntStream.rangeClosed(bad + 1, 8).boxed().toList());
            assertThat(rig.rows("select * from outbox"))
                    .hasSize(bad)
                    .allMatch(row -> row.text("last_error").contains("HTTP 500"));
        }
    }

    @Test
    void anOutageThatEndsWhileOthersAreBeingTriedCostsNoMessage() {
        try (Receiver receiver = new Receiver();
                Rig rig = withWebhook(Dialect.SQLITE, receiver.url())) {
            receiver.status = call -> claims(receiver).anyMatch(claim -> claim == 4) ? 204 : 503;
            rig.emitClaims(1, 6);
            rig.until(() -> assertThat(receiver.calls).hasSizeGreaterThan(1));
            rig.clock.advance(Duration.ofMinutes(31));
            rig.settle();
            assertThat(claims(receiver).dropWhile(claim -> claim != 4)).containsExactly(4, 1, 2, 3, 5, 6);
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @Test
    void aDestinationThatIsDownForGoodHasItsBacklogExpireWithoutATryForEach() {
        try (Receiver receiver = new Receiver();
                Rig rig = withWebhook(Dialect.SQLITE, receiver.url())) {
            receiver.status = call -> 503;
            rig.emitClaims(1, 500);
            rig.until(() -> assertThat(receiver.calls).hasSizeGreaterThan(1));
            rig.clock.advance(Duration.ofHours(25));
            rig.settle();
            assertThat(claims(receiver).distinct()).hasSize(100);
            assertThat(rig.count("outbox")).isEqualTo(500);
        }
    }

    @Test
    void anOutageOfHoursCostsNoMessageAndKeepsTheOrder() {
        try (Receiver receiver = new Receiver();
                Rig rig = withWebhook(Dialect.SQLITE, receiver.url())) {
            receiver.status = call -> 503;
            rig.emitClaims(1, 6);
            rig.until(() ->
                    assertThat(rig.count("outbox where last_error is not null")).isOne());
            rig.clock.advance(Duration.ofHours(5));
            rig.untilStill(() ->
                    assertThat(rig.count("outbox where last_error is not null")).isEqualTo(4));
            receiver.calls.clear();
            receiver.status = call -> 204;
            rig.settle();
            assertThat(claims(receiver)).containsExactly(1, 2, 3, 4, 5, 6);
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @ParameterizedTest
    @EachDialect
    void eachDestinationKeepsItsOwnDeadLetters(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)
                .start("TELEGRAM_SQUAD_CHAT_ID=-2", "DEAD_LETTER_MAX=2", "DEAD_LETTER_MAX_ATTEMPTS=1")) {
            rig.refuseTelegram("sendMessage", 400, "Bad Request: something new");
            rig.emit(World.MIMIR.deposited(1, 5));
            rig.settle();
            rig.emitClaims(1, 5);
            rig.settle();
            rig.until(() -> assertThat(rig.rows("select destination from outbox order by id"))
                    .extracting(row -> row.text("destination"))
                    .containsExactly("telegram:-2", "telegram:" + World.CHAT, "telegram:" + World.CHAT));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aQuietContractsAlertPassesABusyOnesBacklogAndTopicsShareTheGroupsLimit(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            FloodControl floods = new FloodControl(rig.clock);
            rig.telegram.intercept(floods);
            rig.write(
                    "contracts/busy.yaml",
                    "id: " + BUSY + "\ndestinations: [{chat: '" + World.CHAT + "'}, {chat: '" + World.CHAT
                            + "', topic: 7}]\nevents:\n  tick: {topics: {n: u64}, template: 'tick {{n}}.'}");
            rig.chain.close(LongStream.range(0, 1500)
                    .mapToObj(n -> MockEvent.of(BUSY, "tick", List.of(Vals.u64(n)), Scv.toVoid()))
                    .toList());
            rig.emitClaims(1, 1);
            rig.start("INTER_SEND_DELAY_MS=", "BOT_COMMANDS=false");
            rig.until(() -> assertThat(rig.posts).hasSizeGreaterThan(24));

            // Six sends to a group are 18 seconds.
            assertThat(rig.posts.subList(0, 6)).anyMatch(post -> post.text().contains("New claim #1"));
            assertThat(floods.refused()).isZero();
            for (boolean inTopic : List.of(true, false)) {
                List<Long> ticks = rig.posts.stream()
                        .filter(post -> post.request().has("message_thread_id") == inTopic)
                        .flatMap(post -> Pattern.compile("tick (\\d+)")
                                .matcher(post.text())
                                .results())
                        .map(tick -> Long.valueOf(tick.group(1)))
                        .toList();
                assertThat(ticks).hasSizeGreaterThan(300).isEqualTo(World.ids(0, ticks.size() - 1));
            }
        }
    }

    @Test
    void manyChatsStayWithinTheBotsLimit() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            FloodControl floods = new FloodControl(rig.clock);
            rig.telegram.intercept(floods);
            rig.emitClaims(1, 1);
            rig.start(
                    "INTER_SEND_DELAY_MS=",
                    "TELEGRAM_CHAT_ID="
                            + IntStream.rangeClosed(1, 70).mapToObj(n -> "" + n).collect(Collectors.joining(",")));
            // The clock moves only between rounds. A send that it overtook would count as stalled, and leave room for
            // another.
            for (long waiting : List.of(45, 20, 0)) {
                rig.untilStill(() -> assertThat(rig.count("outbox")).isEqualTo(waiting));
                rig.clock.advance(Duration.ofSeconds(1));
            }
            assertThat(rig.posts).hasSize(70);
            assertThat(floods.refused()).isZero();
        }
    }

    @Test
    void mailThatIsLateDegradesHealthAlthoughEverySendSucceeds() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("INTER_SEND_DELAY_MS=36000000")) {
            rig.emitClaims(1, 3);
            rig.until(() -> assertThat(rig.count("outbox")).isEqualTo(2));
            rig.clock.advance(Duration.ofHours(5));
            rig.emit();
            rig.untilHealth(
                    503, "chat -…7890 has 2 messages waiting, the oldest for 5h", "narrow the definition's `when`");
        }
    }

    @ParameterizedTest
    @EachDialect
    void aClockThatWasSetBackDoesNotLengthenAWaitThatARestartHonours(Dialect dialect) {
        try (Receiver receiver = new Receiver();
                Rig rig = withWebhook(dialect, receiver.url())) {
            receiver.status = call -> 429;
            rig.emitClaims(1, 1);
            rig.until(() ->
                    assertThat(rig.count("outbox where hold_until is not null")).isOne());
            rig.stop();
            receiver.status = call -> 204;
            rig.clock.set(rig.clock.instant().minus(Duration.ofHours(1)));
            rig.start().until(() -> assertThat(rig.count("outbox")).isZero());
        }
    }

    @Test
    void aLongOutboxIsCountedLessOften() {
        MovableClock clock = new MovableClock();
        Config config = Configs.of();
        Ops ops = Ops.of(config, clock);
        Lanes lanes = new Lanes(config, Main.ASSEMBLY.senders(config, clock), null, () -> 1, ops);
        OutboxSweeper keeper = new OutboxSweeper(config, null, lanes, () -> 1, ops);
        keeper.takeStock(
                List.of(Map.of("destination", "telegram:-1", "waiting", 10_000, "dead", 10_000, "in_a_row", 0)));
        assertThat(keeper.isTimeToCount()).isTrue();
        keeper.takeStock(List.of(Map.of("destination", "telegram:-1", "waiting", 1_000_000, "dead", 0, "in_a_row", 0)));
        clock.advance(Duration.ofSeconds(19));
        assertThat(keeper.isTimeToCount()).isFalse();
        clock.advance(Duration.ofSeconds(1));
        assertThat(keeper.isTimeToCount()).isTrue();
    }

    @Test
    void settingTheClockBackStopsNeitherPollingNorARetry() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("INTER_SEND_DELAY_MS=1500")) {
            rig.telegram.intercept((method, request, exchange) -> {
                if (method.equals("sendMessage")) {
                    MockTelegram.refuse(exchange, 429, "Too Many Requests: retry after 30", Map.of("retry_after", 30));
                }
                return method.equals("sendMessage");
            });
            rig.emitClaims(1, 1);
            rig.until(() ->
                    assertThat(rig.count("outbox where hold_until is not null")).isOne());
            rig.telegram.intercept(Interceptor.NONE);
            rig.clock.set(rig.clock.instant().minus(Duration.ofHours(1)));
            rig.emitClaims(2, 2);
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L, 2L);
        }
    }

    @Test
    void aWebhooksStatusIsItsAnswerEvenIfItsBodyNeverEnds() {
        AtomicInteger calls = new AtomicInteger();
        try (LoopbackServer endless = new LoopbackServer(0, exchange -> {
                    calls.incrementAndGet();
                    exchange.sendResponseHeaders(200, 0);

                    exchange.getResponseBody().flush();
                    World.stall(new CountDownLatch(1));
                });
                Rig rig = withWebhook(Dialect.SQLITE, endless.url())) {
            rig.emitClaims(1, 2);
            rig.settle();
            assertThat(calls).hasValue(2);
        }
    }

    @Test
    void aBotThatIsLoggedOutCostsNoMessage() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("DEAD_LETTER_MAX_ATTEMPTS=1")) {
            rig.refuseTelegram("sendMessage", 400, "Logged out");
            rig.emitClaims(1, 2);
            rig.untilHealth(503, "Logged out", "BOT_TOKEN");
            rig.telegram.intercept(Interceptor.NONE);
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L, 2L);
        }
    }
}
