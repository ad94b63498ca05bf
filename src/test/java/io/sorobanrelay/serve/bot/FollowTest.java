package io.sorobanrelay.serve.bot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.Main;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Muxed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FollowTest {
    private static final String TOKEN = Vals.contract("token");
    private static final String ALICE = Vals.account("alice");
    private static final long OPERATOR = 4242;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect).withBot();
        rig.set("FOLLOW_ENABLED=true", "OPERATOR_TELEGRAM_USER_ID=" + OPERATOR);
        rig.write(
                "contracts/token.yaml",
                "extends: sep41-token\nid: " + TOKEN + "\ndestinations: {chat: '" + World.CHAT
                        + "'}\nalerts: {whale: {events: transfer, when: {amount: {atLeast: 100}}}, own: {events: approve, destinations: []}}");
        return rig;
    }

    private static MockEvent move(String token, String name, long amount) {
        return MockEvent.of(token, name, List.of(Vals.address(ALICE), Vals.address(ALICE)), Vals.i128(amount));
    }

    private static void send(Rig rig, long chat, long from, String text) {
        ObjectNode message = Json.object().put("date", rig.now()).put("text", text);
        message.putObject("chat").put("id", chat).put("type", chat > 0 ? "private" : "supergroup");
        message.putObject("from").put("id", from);
        rig.telegram.deliver(Json.object().set("message", message));
    }

    private static List<String> heard(Rig rig, long chat) {
        return rig.posts.stream()
                .filter(post -> post.chat().equals("" + chat))
                .map(ChatPost::text)
                .toList();
    }

    private static String ask(Rig rig, long chat, long from, String text) {
        int before = heard(rig, chat).size();
        rig.clock.advance(Duration.ofSeconds(10));
        send(rig, chat, from, text);
        rig.untilStill(() -> assertThat(heard(rig, chat)).hasSizeGreaterThan(before));
        return heard(rig, chat).get(before);
    }

    @ParameterizedTest
    @EnumSource
    void aFollowerHearsWhatNamesItOnceWhateverTheThresholdAndNothingPrivate(Dialect dialect) {
        try (Rig rig = rig(dialect)) {
            String other = Vals.contract("other");
            rig.write(
                    "contracts/own.yaml",
                    "wallets: " + ALICE + "\nalerts: {all: {when: {verified: false}}}\ndestinations: {chat: '-5'}");
            rig.write("contracts/quiet.yaml", "extends: sep41-token\nid: " + other);
            send(rig, 1, 1, "/follow " + ALICE.toLowerCase(Locale.ROOT) + "\u200B");
            rig.clock.advance(Duration.ofHours(1));
            rig.start()
                    .untilStill(
                            () -> assertThat(heard(rig, 1)).containsExactly("This chat now follows " + ALICE + "."));
            assertThat(ask(rig, 1, 1, "/follow Token: " + ALICE)).contains("now follows token:" + ALICE);
            assertThat(ask(rig, 2, 2, "/follow mimir-market:#042")).contains("now follows market:42");
            assertThat(ask(rig, 2, 2, "/follow own:1")).contains("are market, squad, token.");
            assertThat(ask(rig, 2, 2, "/follow " + ALICE.replace('A', 'B'))).contains("checksum");
            assertThat(ask(rig, 2, 2, "/follow S" + ALICE.substring(1)))
                    .contains("secret key")
                    .doesNotContain(ALICE.substring(1));

            rig.posts.clear();
            rig.restart().emit(move(TOKEN, "transfer", 1), move(TOKEN, "approve", 2), move(other, "transfer", 3));
            rig.emitClaims(41, 43);
            rig.settle();
            assertThat(heard(rig, 1))
                    .filteredOn(text -> !text.startsWith("This chat"))
                    .singleElement()
                    .asString()
                    .startsWith("💸 1 transferred on token");
            assertThat(rig.claims("2")).containsExactly(42L);

            assertThat(ask(rig, 1, 1, "/following")).contains("\n" + ALICE, "token:" + ALICE);
            assertThat(ask(rig, 1, 1, "/unfollow")).contains("/unfollow all");
            assertThat(ask(rig, 1, 1, "/unfollow " + ALICE)).contains("no longer follows");
            assertThat(ask(rig, 1, 1, "/unfollow all")).contains("nothing");
            assertThat(rig.count("follows")).isOne();
        }
    }

    @Test
    void aGroupNeedsAnAdminAChatHasFiftyAndTheAllowedChatsApplyToOldFollows() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.telegram.intercept((method, request, exchange) -> {
                boolean member = method.equals("getChatMember")
                        && request.path("user_id").asLong() == 8;
                if (member) {
                    LoopbackServer.reply(
                            exchange, 200, World.json("{\"ok\": true, \"result\": {\"status\": \"member\"}}"));
                }
                return member;
            });
            rig.start();
            assertThat(ask(rig, -7, 8, "/follow market:1")).contains("admins");
            assertThat(ask(rig, -7, 9, "/follow market:1")).contains("now follows");
            LongStream.rangeClosed(1, 60).forEach(n -> send(rig, 3, 3, "/follow market:" + n));
            assertThat(ask(rig, 4, 4, "/following")).contains("follows nothing");
            assertThat(rig.count("follows where chat = '3'")).isEqualTo(50);

            rig.restart("ALLOWED_CHAT_IDS=-7").emitClaims(1, 1);
            rig.settle();
            assertThat(rig.claims("-7")).containsExactly(1L);
            assertThat(rig.claims("3")).isEmpty();
        }
    }

    @Test
    void aCrowdStaysWithinTheBotsLimitBehindTheChannelAndABlockerIsForgotten() {
        int crowd = Boolean.getBoolean("relay.long") ? 2000 : 300;
        try (Rig rig = rig(Dialect.SQLITE)) {
            AtomicInteger underWay = new AtomicInteger();
            AtomicInteger mostAtOnce = new AtomicInteger();
            Map<Long, Integer> bySecond = new ConcurrentHashMap<>();
            rig.telegram.intercept((method, request, exchange) -> {
                if (!method.equals("sendMessage")) {
                    return false;
                }
                mostAtOnce.accumulateAndGet(underWay.incrementAndGet(), Math::max);
                bySecond.merge(rig.now(), 1, Integer::sum);
                boolean blocked = request.path("chat_id").asText().equals("5");
                underWay.decrementAndGet();
                if (blocked) {
                    MockTelegram.refuse(exchange, 403, "Forbidden: bot was blocked by the user", Map.of());
                }
                return blocked;
            });
            rig.start("INTER_SEND_DELAY_MS=", "BOT_COMMANDS=false");
            rig.execute("with recursive n(i) as (select 1 union all select i + 1 from n where i < " + crowd
                    + ") insert into follows select 'market:1', i, '', 'follower:' || i, 'market:1' from n");
            rig.emitClaims(1, 1);
            rig.until(() -> assertThat(rig.posts).hasSizeGreaterThan(60));
            rig.emitClaims(2, 2);
            rig.until(() -> assertThat(rig.claims()).containsExactly(1L, 2L));
            assertThat(rig.posts).hasSizeLessThan(crowd);

            for (int sent = 200; sent < crowd; sent += 200) {
                int least = sent;
                rig.until(() -> assertThat(rig.posts.size()).isGreaterThanOrEqualTo(least));
            }
            rig.settle();
            assertThat(rig.posts.stream().map(ChatPost::chat).filter(chat -> !chat.equals(World.CHAT)))
                    .hasSize(crowd - 1)
                    .doesNotHaveDuplicates();
            assertThat(Collections.max(bySecond.values())).isLessThanOrEqualTo(30);
            assertThat(mostAtOnce.get()).isLessThanOrEqualTo(9);
            assertThat(rig.count("follows")).isEqualTo(crowd - 1);
            assertThat(rig.count("outbox")).isZero();
            rig.untilHealth(200);
        }
    }

    @Test
    void oneFollowerThatFailsDoesNotMarkThemAllAsFailing() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.telegram.intercept((method, request, exchange) -> {
                boolean fails = request.path("chat_id").asText().equals("5");
                if (fails) {
                    MockTelegram.refuse(exchange, 502, "Bad Gateway", Map.of());
                }
                return fails;
            });
            rig.start("BOT_COMMANDS=false");
            rig.execute("insert into follows select 'market:1', 5, '', 'follower:5', 'market:1'");
            rig.emitClaims(1, 1);
            rig.until(() -> {
                JsonNode queues = rig.getJson("/destinations");
                assertThat(queues.findValuesAsText("lastError")).anyMatch(error -> error.contains("502"));
                assertThat(queues.findValuesAsText("failing")).containsOnly("false");
            });
        }
    }

    @Test
    void aPauseHoldsForEveryReplicaAndThroughATakeOver() {
        try (Rig rig = rig(Dialect.POSTGRESQL).start();
                RelayService standby = RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock)) {
            Supplier<JsonNode> health = () -> World.json(
                    rig.request("GET", standby.url().orElseThrow() + "/health").body());
            assertThat(ask(rig, 1, OPERATOR, "/pause")).contains("every replica");
            rig.until(() ->
                    assertThat(health.get().at("/poller/paused").asBoolean()).isTrue());
            rig.stop();
            rig.emitClaims(1, 1);
            rig.until(() -> assertThat(health.get().path("role").asText()).isEqualTo("leader"));
            assertThat(health.get().at("/poller/paused").asBoolean()).isTrue();
            rig.posts.clear();
            rig.clock.advance(Duration.ofMinutes(1));
            send(rig, 2, OPERATOR, "/resume");
            rig.until(() -> assertThat(rig.claims()).containsExactly(1L));
            assertThat(heard(rig, 2)).singleElement().asString().contains("has resumed");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMuxedAddressIsFollowedByItsIdAndItsHolderWhateverTheId(Muxed muxed) {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            assertThat(ask(rig, 1, 1, "/follow " + muxed.address)).contains("now follows");
            assertThat(ask(rig, 2, 2, "/follow " + muxed.holder)).contains("now follows");
            assertThat(ask(rig, 1, 1, "/following")).contains(muxed.address);
            rig.posts.clear();
            rig.emit(muxed.paid(TOKEN, 1, Muxed.ID), muxed.paid(TOKEN, 2, BigInteger.ONE), muxed.paidWhole(TOKEN, 3));
            rig.settle();
            assertThat(String.join("", heard(rig, 1)))
                    .contains("💸 1 ", "💸 3 ")
                    .doesNotContain("💸 2 ");
            assertThat(String.join("", heard(rig, 2))).contains("💸 1 ", "💸 2 ", "💸 3 ");
        }
    }
}
