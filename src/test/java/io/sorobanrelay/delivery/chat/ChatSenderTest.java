package io.sorobanrelay.delivery.chat;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.ChatHooks;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatSenderTest {
    private static final String CONTRACT = Vals.contract("notes");

    @TempDir
    Path dir;

    private final ChatHooks hooks = new ChatHooks();

    @AfterEach
    void close() {
        hooks.close();
    }

    private Rig rig(String template) {
        Rig rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.set("BOT_TOKEN=", "SLACK=" + hooks.slackUrl());
        rig.write(
                "contracts/notes.yaml",
                "id: " + CONTRACT + "\nevents: {note: {value: bare, fields: {text: text}, silent: true, template: '"
                        + template + "'}}\ndestinations: {slack: '${SLACK}', discord: '" + hooks.discordUrl()
                        + "?thread_id=5'}");
        return rig;
    }

    private static MockEvent note(String text) {
        return MockEvent.of(CONTRACT, "note", List.of(), Vals.text(text));
    }

    @Test
    void theTemplateKeepsItsStyleAndTextFromTheChainStaysText() {
        try (Rig rig =
                rig("<b>New </b>{{text}} <code>{{text}}</code> <a href=\"https://example.com/{{text}}\">more</a>")
                        .start()) {
            rig.emit(note("<!channel> <@1> @everyone *a* `b` [c](https://evil.example)"));
            rig.settle();
            assertThat(hooks.slackTexts().get(0).replace('\u2060', '·'))
                    .startsWith(
                            "*New* &lt;!channel&gt; &lt;@·1&gt; @·everyone ·*·a·*· ·`·b·`· [c](https:·//·evil.·example) `&lt;!channel&gt;")
                    .contains(
                            " ˋbˋ ",
                            "<https://example.com/%3C%21channel%3E%20",
                            "%29|more>\n_ledger 200001_ · <https://");
            assertThat(hooks.slack.get(0).at("/blocks/0/text/verbatim").asBoolean())
                    .isTrue();
            assertThat(hooks.discordTexts().get(0).replace('\u2060', '·'))
                    .startsWith(
                            "**New** \\<!channel\\> \\<@·1\\> @·everyone \\*a\\* \\`b\\` \\[c\\](https:·//·evil.·example) `<!channel>")
                    .contains(" ˋbˋ ", "[more](<https://example.com/%3C%21", "%29>)\n*ledger 200001* · [tx](<https://");
            assertThat(hooks.discord.get(0).path("allowed_mentions")).hasToString("{\"parse\":[]}");
            assertThat(hooks.discord.get(0).path("flags").asInt()).isEqualTo(4 + 4096);
        }
    }

    @Test
    void aLongMessageIsSplitAndACrowdedQueueIsPackedWithinEachLimit() {
        try (Rig rig = rig("{{text.full}}").start()) {
            rig.emit(note("&".repeat(1500) + "*".repeat(1500)));
            rig.settle();
            assertThat(String.join("", hooks.slackTexts()).split("&amp;", -1)).hasSize(1501);
            assertThat(String.join("", hooks.discordTexts()).split("\\\\\\*", -1))
                    .hasSize(1501);

            hooks.slack.clear();
            hooks.discord.clear();
            rig.chain.close(LongStream.rangeClosed(1, 200)
                    .mapToObj(n -> note("claim #" + n))
                    .toList());
            rig.settle();
            assertThat(List.of(hooks.slackTexts(), hooks.discordTexts())).allSatisfy(texts -> {
                assertThat(World.claimsIn(String.join("\n", texts))).isEqualTo(World.ids(1, 200));
                assertThat(texts).hasSizeLessThan(50);
            });
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @Test
    void aWaitIsHonouredAndARefusalIsReportedWithoutTheUrl() {
        try (Rig rig = rig("{{text}}").start()) {
            List<Long> tries = new CopyOnWriteArrayList<>();
            hooks.interceptor = (service, body, exchange) -> {
                if (service.equals("slack")) {
                    LoopbackServer.reply(exchange, 410, "channel_is_archived");
                    return true;
                }
                tries.add(rig.now());
                if (tries.size() == 1) {
                    LoopbackServer.reply(
                            exchange,
                            429,
                            Json.object().put("retry_after", 20.5).put("message", "at " + exchange.getRequestURI()));
                } else if (tries.size() == 2) {
                    exchange.getResponseHeaders().set("X-RateLimit-Remaining", "0");
                    exchange.getResponseHeaders().set("X-RateLimit-Reset-After", "9.5");
                }
                return tries.size() == 1;
            };
            rig.emit(note("claim #1"), note("claim #2"));
            rig.until(() -> assertThat(hooks.discord).hasSize(2));
            assertThat(tries.get(1) - tries.get(0)).isGreaterThan(20);
            assertThat(tries.get(2) - tries.get(1)).isGreaterThan(9);
            rig.untilHealth(503, "slack 127.0.0.1#", "410 channel_is_archived");
            assertThat(rig.log()
                            + rig.rows("select * from outbox")
                            + rig.get("/health").body())
                    .doesNotContain(ChatHooks.KEY);

            hooks.interceptor = (service, body, exchange) -> {
                if (body.has("blocks")) {
                    LoopbackServer.reply(exchange, 400, "invalid_blocks");
                }
                return body.has("blocks");
            };
            rig.settle();
            assertThat(World.claimsIn(hooks.slackTexts().toString())).containsExactly(1L, 2L);
        }
    }

    /** The answers of Slack's Web API, Rocket.Chat, Zulip, and gateways that say little or nothing. */
    @Test
    void anySuccessThatDoesNotDenyTheMessageDeliversIt() {
        List<String> answers = List.of(
                "{\"ok\":true}", "{\"success\":true}", "{\"result\":\"success\",\"msg\":\"\"}", "OK", "accepted", "");
        try (Rig rig = rig("{{text}}").start()) {
            for (String answer : answers) {
                List<String> posted = answerAll(answer);
                rig.emit(note("claim #1"));
                rig.settle();
                assertThat(posted).as(answer).containsExactlyInAnyOrder("slack", "discord");
            }
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"ok":false,"error":"invalid_auth"} | Slack answered 200 invalid_auth
            {"success":false}                   | Discord answered 200
            <!DOCTYPE html><title>Sign in       | a web page
            """)
    void aSuccessThatDeniesTheMessageKeepsIt(String answer, String reported) {
        try (Rig rig = rig("{{text}}").start()) {
            List<String> posted = answerAll(answer);
            rig.emit(note("claim #1"));
            rig.until(() -> assertThat(rig.log()).contains(reported));
            rig.until(() -> assertThat(posted).contains("slack", "discord"));
            hooks.interceptor = Interceptor.NONE;
            rig.settle();
            assertThat(List.of(hooks.slack, hooks.discord)).allMatch(taken -> taken.size() == 1);
        }
    }

    /** Gives the services that were posted to, as they are. */
    private List<String> answerAll(String answer) {
        List<String> posted = new CopyOnWriteArrayList<>();
        hooks.interceptor = (service, body, exchange) -> {
            posted.add(service);
            LoopbackServer.reply(exchange, 200, answer);
            return true;
        };
        return posted;
    }

    @ParameterizedTest
    @CsvSource({"404, 10015, Unknown Webhook", "401, 50027, Invalid Webhook Token"})
    void aDiscordWebhookThatIsGoneIsAskedOnceAndItsMailGoesToTheNextUrl(int status, int code, String words)
            throws IOException {
        try (Rig rig = rig("{{text}}").start()) {
            refuseThreadFive(status, code, words);
            rig.emit(note("claim #1"));
            rig.untilHealth(503, status + " " + words, "until its URL changes");
            letRetriesPass(rig, 3, Duration.ofHours(2));
            assertThat(hooks.invalid).hasValue(1);

            String file = Files.readString(dir.resolve("data/contracts/notes.yaml"));
            rig.edit("notes.yaml", file.replace("thread_id=5", "thread_id=6"), "notes");
            rig.settle();
            assertThat(World.claimsIn(hooks.discordTexts().toString())).containsExactly(1L);
        }
    }

    @Test
    void aDiscordWebhookThatIsForbiddenIsAskedOnceAnHour() {
        try (Rig rig = rig("{{text}}").start()) {
            refuseThreadFive(403, 50_013, "Missing Permissions");
            rig.emit(note("claim #1"));
            rig.untilHealth(503, "403 Missing Permissions");
            letRetriesPass(rig, 3, Duration.ofMinutes(10));
            assertThat(hooks.invalid).hasValue(1);

            hooks.interceptor = Interceptor.NONE;
            rig.clock.advance(Duration.ofMinutes(30));
            rig.settle();
            assertThat(hooks.discord).hasSize(1);
        }
    }

    private void refuseThreadFive(int status, int code, String words) {
        hooks.interceptor = (service, body, exchange) -> {
            boolean refused = exchange.getRequestURI().toString().contains("thread_id=5");
            if (refused) {
                hooks.refuse(exchange, status, code, words);
            }
            return refused;
        };
    }

    private static void letRetriesPass(Rig rig, int retries, Duration apart) {
        for (int retry = 0; retry < retries; retry++) {
            long before = rig.poller().path("notificationsFailed").asLong();
            rig.clock.advance(apart);
            rig.until(() -> assertThat(rig.poller().path("notificationsFailed").asLong())
                    .isGreaterThan(before));
        }
    }

    @Test
    void doctorChecksThemWithoutPosting() {
        try (Rig rig = rig("{{text}}");
                Receiver receiver = new Receiver()) {
            rig.emit(note("deployed"));
            rig.set("WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET);
            assertThat(Cli.run(rig, "doctor").succeeded().out())
                    .contains("ok    slack 127.0.0.1#", "the webhook Relay exists", "ok    webhook 127.0.0.1#")
                    .doesNotContain(ChatHooks.KEY);
            rig.set("SLACK=" + hooks.slackUrl() + "x", "WEBHOOK_URL=http://127.0.0.1:9/");
            assertThat(Cli.run(rig, "doctor").out()).contains("403 invalid_token", "cannot connect", "2 checks failed");
            assertThat(List.of(hooks.slack, hooks.discord, receiver.calls)).allMatch(List::isEmpty);
        }
    }
}
