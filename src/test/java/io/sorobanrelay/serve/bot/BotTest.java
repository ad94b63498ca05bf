package io.sorobanrelay.serve.bot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BotTest {
    private static final long OPERATOR = 4242;
    private static final long STRANGER = 99;

    @TempDir
    Path dir;

    private final AtomicInteger markers = new AtomicInteger();

    private Rig rig(String... settings) {
        Rig rig = new Rig(dir, Dialect.SQLITE).withBot();
        rig.set("OPERATOR_TELEGRAM_USER_ID=" + OPERATOR);
        rig.set(settings);
        return rig;
    }

    private static ObjectNode message(Rig rig, long chat, long from, String text) {
        ObjectNode message = Json.object().put("date", rig.now()).put("text", text);
        message.putObject("chat").put("id", chat).put("username", "Chat_" + chat);
        message.putObject("from").put("id", from);
        return message;
    }

    /** Updates are handled in order, so once a later one is answered these replies are all that there will be. */
    private List<ChatPost> replies(Rig rig, ObjectNode... updates) {
        int before = rig.posts.size();
        long marker = 9000L + markers.incrementAndGet();
        Stream.of(updates).forEach(rig.telegram::deliver);
        rig.telegram.deliver(Json.object().set("message", message(rig, marker, OPERATOR, "/audit")));
        rig.untilStill(() -> assertThat(rig.posts).anyMatch(post -> post.chat().equals("" + marker)));
        return rig.posts.stream()
                .skip(before)
                .filter(post -> !post.chat().matches("9\\d{3}"))
                .toList();
    }

    private String ask(Rig rig, long chat, long from, String text) {
        return replies(rig, Json.object().set("message", message(rig, chat, from, text))).stream()
                .map(ChatPost::text)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void aChatLearnsOfAPrivateDefinitionOnlyIfItHearsItOrIsTheOperators() {
        try (Rig rig = rig("FOLLOW_ENABLED=true")) {
            rig.write(
                    "contracts/hush.yaml",
                    "extends: sep41-token\npublic: false\nid: " + Vals.contract("hush")
                            + "\ndestinations: {chat: '-77'}");
            rig.start().untilCaughtUp();
            for (String command : List.of("/status", "/contracts", "/preview hush", "/follow nothing:1")) {
                assertThat(ask(rig, STRANGER, STRANGER, command)).isNotBlank().doesNotContain("hush");
                rig.clock.advance(Duration.ofSeconds(10));
            }

            assertThat(ask(rig, -77, STRANGER, "/contracts")).contains("hush");
            assertThat(ask(rig, OPERATOR, OPERATOR, "/status")).contains("hush");

            rig.clock.advance(Duration.between(rig.clock.instant(), Instant.now()));
            Cli.run(rig, "silence", "hush", "--for", "1d").succeeded();
            rig.until(() -> assertThat(ask(rig, -77, STRANGER, "/status")).contains("hush is silenced until"));
            assertThat(ask(rig, STRANGER, STRANGER, "/status")).isNotBlank().doesNotContain("silenced");
        }
    }

    @Test
    void everyCommandAnswersAndTheMenuIsTheHelp() {
        try (Rig rig = rig()) {
            List<String> menu = new CopyOnWriteArrayList<>();
            rig.telegram.intercept((method, request, exchange) -> {
                menu.addAll(request.findValuesAsText("command"));
                return false;
            });
            rig.start().emitClaims(1, 2);
            rig.settle();
            String help = ask(rig, 1, STRANGER, "/help");
            assertThat(menu)
                    .containsExactly(
                            "start", "help", "status", "health", "contracts", "preview", "audit", "pause", "resume")
                    .allMatch(name -> help.contains("/" + name + " — "));
            assertThat(ask(rig, 1, STRANGER, "/start")).isEqualTo(help).doesNotContain("/export");
            assertThat(ask(rig, 1, STRANGER, "/status@Mock_Relay_Bot"))
                    .contains(
                            "running, ok",
                            "Chain tip: 200001; RPC floor: 79041",
                            "sent 2",
                            World.MARKET,
                            "last event ledger: 200001",
                            "Config: profile=none");
            assertThat(ask(rig, 1, STRANGER, "/status@other_bot")).isEmpty();
            assertThat(ask(rig, 1, STRANGER, "/health")).contains("running, ok", "Outbox: 0 waiting");
            assertThat(ask(rig, 1, STRANGER, "/contracts"))
                    .contains("mimir-market\n" + World.MARKET, "mimir-squad\n" + World.SQUAD);
            assertThat(ask(rig, 1, STRANGER, "/preview")).contains("made-up", "New claim #7");
            assertThat(ask(rig, 1, STRANGER, "/preview mimir-squad")).contains("New squad market #7");
            assertThat(ask(rig, 1, STRANGER, "/preview <b>")).contains("No contract of that name");
            assertThat(ask(rig, 1, OPERATOR, "/audit")).contains("boot", "cursor_loaded market");
            assertThat(ask(rig, 1, OPERATOR, "/export"))
                    .contains("following 2 definitions", "CAP3…BBNF")
                    .doesNotContain(World.MARKET, World.CHAT, World.TOKEN);
        }
    }

    @Test
    void onlyTheOperatorPausesAndOnlyWithACommandSentSinceTheStart() {
        try (Rig rig = rig()) {
            rig.telegram.deliver(Json.object()
                    .set("message", message(rig, 1, OPERATOR, "/pause").put("date", rig.now() - 5)));
            rig.start();
            ObjectNode anonymous = message(rig, 1, OPERATOR, "/pause").set("sender_chat", Json.object());
            assertThat(replies(
                            rig,
                            Json.object().set("message", message(rig, 1, STRANGER, "/pause")),
                            Json.object().set("message", message(rig, OPERATOR, STRANGER, "/export")),
                            Json.object().set("message", anonymous),
                            Json.object()
                                    .set(
                                            "channel_post",
                                            message(rig, 1, 0, "/audit").without("from")),
                            Json.object()
                                    .set(
                                            "message",
                                            message(rig, 1, OPERATOR, "").without("text")),
                            Json.object().set("edited_message", message(rig, 1, OPERATOR, "/pause")),
                            Json.object().put("message", 7)))
                    .isEmpty();
            assertThat(rig.posts).hasSize(1);
            assertThat(rig.poller().path("paused").asBoolean()).isFalse();

            assertThat(ask(rig, 1, OPERATOR, "/pause")).contains("is paused");
            assertThat(ask(rig, 1, OPERATOR, "/pause")).contains("already paused");
            rig.emitClaims(1, 1);
            rig.clock.advance(Duration.ofHours(1));
            assertThat(ask(rig, 1, OPERATOR, "/status")).contains("paused, ok");
            assertThat(rig.poller().path("paused").asBoolean()).isTrue();
            assertThat(rig.count("events")).isZero();
            rig.telegram.deliver(Json.object().set("message", message(rig, 1, OPERATOR, "/resume")));
            rig.untilStill(() -> assertThat(rig.claims()).containsExactly(1L));
        }
    }

    @Test
    void allowedChatsMatchByIdOrNameAndATopicIsAnsweredInPlace() {
        try (Rig rig = rig("ALLOWED_CHAT_IDS=5,@chat_6").start()) {
            assertThat(LongStream.of(5, 6, 7)
                            .mapToObj(
                                    chat -> ask(rig, chat, STRANGER, "/health").isEmpty()))
                    .containsExactly(false, false, true);
            assertThat(ask(rig, 7, STRANGER, "/help")).isNotEmpty();
            ObjectNode reply = message(rig, 5, STRANGER, "/health").put("message_thread_id", 12);
            assertThat(replies(
                            rig,
                            Json.object().set("message", reply),
                            Json.object().set("message", reply.deepCopy().put("is_topic_message", true))))
                    .extracting(post -> post.request().path("message_thread_id").asInt())
                    .containsExactly(0, 12);
        }
    }

    @Test
    void aFloodIsRationedAndALongReplyIsSplit() {
        String many =
                IntStream.range(0, 70).mapToObj(i -> Vals.contract("c" + i)).collect(Collectors.joining(","));
        try (Rig rig = rig("WATCH_CONTRACT_IDS=" + many).start()) {
            ObjectNode[] flood = Stream.generate(
                            () -> Json.object().<ObjectNode>set("message", message(rig, 1, STRANGER, "/help")))
                    .limit(300)
                    .toArray(ObjectNode[]::new);
            assertThat(replies(rig, flood)).hasSize(12);
            List<ChatPost> parts = replies(rig, Json.object().set("message", message(rig, 2, STRANGER, "/contracts")));
            assertThat(parts).hasSizeGreaterThan(1);
            assertThat(parts.stream().map(ChatPost::text).collect(Collectors.joining()))
                    .contains(many.split(",", -1));
        }
    }

    @Test
    void aConflictBacksOffWhileAnnouncementsGoOnAndARefusedTokenIsDegraded() {
        try (Rig rig = rig()) {
            AtomicInteger polls = new AtomicInteger();
            rig.telegram.intercept((method, request, exchange) -> {
                if (method.equals("getUpdates")) {
                    polls.incrementAndGet();
                    MockTelegram.refuse(
                            exchange,
                            409,
                            "Conflict: terminated by other getUpdates request",
                            Map.of("retry_after", 30));
                }
                return method.equals("getUpdates");
            });
            rig.emitClaims(1, 3);
            rig.start().untilStill(() -> assertThat(rig.log()).contains("409 Conflict"));
            rig.untilStill(() -> assertThat(rig.claims()).hasSize(3));
            rig.untilStill(() -> assertThat(rig.get("/metrics").body())
                    .contains("relay_last_poll_timestamp_seconds{contract=\"market\"} 1.7"));
            assertThat(polls).hasValue(1);
            rig.refuseTelegram("getUpdates", 401, "Unauthorized");
            rig.untilHealth(503, "check BOT_TOKEN");
            rig.telegram.intercept(Interceptor.NONE);
            rig.untilHealth(200);
        }
    }
}
