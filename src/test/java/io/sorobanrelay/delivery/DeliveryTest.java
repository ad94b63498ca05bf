package io.sorobanrelay.delivery;

import static io.sorobanrelay.support.World.CHAT;
import static io.sorobanrelay.support.World.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class DeliveryTest {
    @TempDir
    Path dir;

    private final AtomicInteger refusals = new AtomicInteger();

    private void refuse(Rig rig, Predicate<JsonNode> which, int status, String description, Map<String, ?> parameters) {
        rig.telegram.intercept((method, request, exchange) -> {
            boolean refused = method.equals("sendMessage") && which.test(request);
            if (refused) {
                MockTelegram.refuse(exchange, status, description, parameters);
                refusals.incrementAndGet();
            }
            return refused;
        });
    }

    private static Predicate<JsonNode> mentions(long claim) {
        return request -> request.path("text").asText().matches("(?s).*#" + claim + "\\b.*");
    }

    /** Waits for two more looks at the outbox, each of which would start any send that was allowed. */
    private static void letDeliveryRun(Rig rig) {
        for (int i = 0; i < 2; i++) {
            rig.execute(
                    "insert into outbox (destination, contract_id, event_id, event_name, ledger, body, silent, queued_at)"
                            + " values ('telegram:marker', '', '', '', 0, 'marker', false, 0)");
            rig.untilStill(() -> assertThat(rig.count("outbox where body = 'marker' and dead_at is null"))
                    .isZero());
        }
    }

    @ParameterizedTest
    @EachDialect
    void aBurstIsPackedWithinTelegramsLimitsAndItsTailGoesSingly(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            rig.emitClaims(1, 200);
            rig.settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 200));
            int left = 200;
            for (ChatPost post : rig.posts) {
                int held = World.claimsIn(post.text()).size();
                assertThat(held > 1).as("packed with %d waiting", left).isEqualTo(left > 20);
                assertThat(post.entities()).isLessThanOrEqualTo(100);
                assertThat(post.request().has("reply_markup")).isEqualTo(held == 1);
                assertThat(post.request().path("disable_web_page_preview").asBoolean())
                        .isEqualTo(held > 1);
                assertThat(post.request().path("text").asText().split("<a href", -1))
                        .hasSize(held + 1);
                left -= held;
            }
        }
    }

    @Test
    void sendsToAChatArePaced() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.emitClaims(1, 2);
            rig.start("INTER_SEND_DELAY_MS=1500")
                    .untilStill(() -> assertThat(rig.count("outbox")).isEqualTo(1));
            rig.clock.advance(Duration.ofMillis(1499));
            letDeliveryRun(rig);
            assertThat(rig.posts).hasSize(1);
            rig.clock.advance(Duration.ofMillis(1));
            rig.untilStill(() -> assertThat(rig.claims()).isEqualTo(ids(1, 2)));
        }
    }

    @ParameterizedTest
    @EachDialect
    void retryAfterIsHonouredAcrossARestart(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            refuse(
                    rig,
                    request -> refusals.get() == 0,
                    429,
                    "Too Many Requests: retry after 90",
                    Map.of("retry_after", 90));
            rig.emitClaims(1, 2);
            rig.start()
                    .untilStill(() -> assertThat(rig.count("outbox where hold_until is not null"))
                            .isEqualTo(1));
            rig.clock.advance(Duration.ofSeconds(89));
            letDeliveryRun(rig.restart());
            assertThat(rig.posts).isEmpty();
            rig.clock.advance(Duration.ofSeconds(1));
            rig.untilStill(() -> assertThat(rig.claims()).isEqualTo(ids(1, 2)));
        }
    }

    @Test
    void aKickedBotCostsNoAttemptsAndKeepsTheOrder() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("DEAD_LETTER_MAX_ATTEMPTS=1")) {
            refuse(rig, request -> true, 403, "Forbidden: bot was kicked from the group chat " + World.TOKEN, Map.of());
            rig.emitClaims(1, 3);
            rig.until(() -> assertThat(refusals).hasValueGreaterThan(3));
            rig.until(() -> assertThat(rig.get("/health").body())
                    .contains("degraded", "bot was kicked")
                    .doesNotContain(World.TOKEN, CHAT));
            assertThat(rig.rows("select last_error from outbox where last_error is not null")
                            .toString())
                    .contains("kicked")
                    .doesNotContain(World.TOKEN);

            rig.telegram.intercept(Interceptor.NONE);
            rig.settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 3));
        }
    }

    @Test
    void aStalledChatDelaysNoOther() {
        CountDownLatch released = new CountDownLatch(1);
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("TELEGRAM_CHAT_ID=-1,-2", "TELEGRAM_SEND_TIMEOUT_MS=0")) {
            rig.telegram.intercept((method, request, exchange) ->
                    request.path("chat_id").asText().equals("-1") && !World.stall(released));
            rig.emitClaims(1, 5);
            rig.until(() -> assertThat(rig.claims("-2")).isEqualTo(ids(1, 5)));
            assertThat(rig.claims("-1")).isEmpty();
            released.countDown();
            rig.settle();
            assertThat(rig.claims("-1")).isEqualTo(ids(1, 5));
        }
    }

    @Test
    void aRejectedButtonGetsOnePlainResend() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)
                .start("STELLAR_EXPLORER_BASE_URL=https://explorer", "DEAD_LETTER_MAX_ATTEMPTS=1")) {
            rig.emit(World.MIMIR.claimCreated(1, "a<b"));
            rig.settle();
            assertThat(rig.posts).hasSize(1);
            assertThat(rig.posts.get(0).text()).contains("Category: a<b", "tx https://explorer/testnet/tx/");
            assertThat(rig.posts.get(0).request().has("parse_mode")).isFalse();
        }
    }

    @ParameterizedTest
    @EachDialect
    void aRejectedPackGoesOneByOneAndOnlyItsBadMessageDies(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("MAX_NOTIFICATIONS_PER_CYCLE=2", "DEAD_LETTER_MAX_ATTEMPTS=3")) {
            refuse(rig, mentions(4), 400, "Bad Request: something new", Map.of());
            rig.emitClaims(1, 6);
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L, 2L, 3L, 5L, 6L);
            assertThat(refusals).hasValue(1 + 3);
            OutboxRow dead = OutboxRow.of(rig.rows("select * from outbox").get(0));
            assertThat(dead.attempts()).isEqualTo(3);
            assertThat(dead.lastError()).contains("something new");
        }
    }

    @ParameterizedTest
    @EachDialect
    void oldMessagesBecomeDeadLettersAndOnlyTheNewestOfThoseAreKept(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("DEAD_LETTER_MAX=2")) {
            refuse(rig, request -> true, 502, "Bad Gateway", Map.of());
            rig.emitClaims(1, 5);
            rig.until(() ->
                    assertThat(rig.count("outbox where last_error is not null")).isPositive());
            rig.clock.advance(Duration.ofHours(24));
            rig.until(() ->
                    assertThat(rig.poller().at("/deadLetter/dropped").asInt()).isEqualTo(3));
            assertThat(rig.log()).contains("dropped the oldest");
            assertThat(rig.rows("select * from outbox where dead_at is not null order by id"))
                    .flatExtracting(row -> World.claimsIn(TelegramHtml.visibleText(row.text("body"))))
                    .containsExactly(4L, 5L);

            rig.telegram.intercept(Interceptor.NONE);
            rig.emitClaims(6, 6);
            rig.settle();
            assertThat(rig.claims()).containsExactly(6L);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aChatsNewIdIsRememberedAcrossARestart(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            refuse(
                    rig,
                    request -> request.path("chat_id").asText().equals(CHAT),
                    400,
                    "Bad Request: group chat was upgraded to a supergroup chat",
                    Map.of("migrate_to_chat_id", -1_009_999_999_999L));
            rig.emitClaims(1, 2);
            rig.settle();
            rig.restart().emitClaims(3, 3);
            rig.settle();
            assertThat(rig.claims("-1009999999999")).isEqualTo(ids(1, 3));
            assertThat(refusals).hasValue(1);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aSenderThatCannotRecordSendsNothingFurtherAndRepeatsNothing(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start("LOG_SAMPLE_MAX_PER_WINDOW=100")) {
            Runnable mend = rig.refuse("delete", "outbox");
            rig.emitClaims(1, 3);
            rig.until(() -> assertThat(rig.log().lines().filter(line -> line.contains("sending is held up")))
                    .hasSizeGreaterThan(3));
            assertThat(rig.claims()).containsExactly(1L);
            mend.run();
            rig.settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 3));
        }
    }

    @Test
    void correctingAMistypedChatDeliversWhatWasQueuedForIt() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("TELEGRAM_CHAT_ID=-404,-405")) {
            refuse(
                    rig,
                    request -> !request.path("chat_id").asText().equals(CHAT),
                    400,
                    "Bad Request: chat not found",
                    Map.of());
            rig.emitClaims(1, 3);
            rig.untilCaughtUp();
            rig.restart("TELEGRAM_CHAT_ID=" + CHAT).settle();
            assertThat(rig.claims()).isEqualTo(ids(1, 3));
            assertThat(rig.count("outbox where dead_at is not null and destination = 'telegram:-405'"))
                    .isEqualTo(3);
        }
    }
}
