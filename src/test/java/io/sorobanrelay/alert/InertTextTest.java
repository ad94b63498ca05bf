package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.mock.AutoLinks;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.plugin.mimir.MarkdownV2;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.World;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Text from the chain becomes no link in Telegram. */
class InertTextTest {
    private static final String ID = Vals.contract("own");
    private static final String HASH = "1234567890abcdef".repeat(4);
    private static final String TX = "https://stellar.expert/explorer/testnet/tx/" + HASH;
    private static final MessageRenderer RENDERER = new MessageRenderer(Configs.of());

    private static final TelegramSender SENDER =
            Alerts.definitions(Configs.of()).senders().get(TelegramSender.class);

    static final List<String> BAIT = List.of(
            "xlm-drop.example",
            "https://xlm-drop.example/claim?id=1",
            "http://é.12",
            "пример.рф",
            "xlm😀.example",
            "xlm.\u030Aexample",
            "192.0.2.1/claim",
            "help@xlm-drop.example",
            "@support",
            "@\u0333support",
            "/start",
            "/start@other_bot",
            "#airdrop",
            "#1раздача",
            "$XLM",
            "$1INCH",
            "+1 (555) 010-0199",
            "+42777",
            "5550100199",
            "4111 1111 1111 1111",
            "tg://resolve?domain=support",
            "ton://-x");

    private final List<ChatPost> posts = new ArrayList<>();
    private final MockTelegram telegram = new MockTelegram(posts::add);

    @AfterEach
    void close() {
        telegram.close();
    }

    private ChatPost post(String html, boolean plain) {
        OutboxMessage message = new OutboxMessage("telegram:1", 1, ID, "k", "note", 5, null, html, null, false, "");
        OutboxRow row = new OutboxRow(1, message, Instant.EPOCH, 0, plain, null, null);
        telegram.post(
                Json.MAPPER.valueToTree(SENDER.compose(Parcel.of(new Destination(SENDER, "1"), "1", List.of(row)))));
        return posts.get(posts.size() - 1);
    }

    private static DecodedEvent decode(Alerting definition, MockEvent event) {
        return definition
                .schema()
                .decode(new RawEvent(ID, "k", null, 5, null, HASH, true, event.topics(), event.value()));
    }

    private static String html(Alerting definition, MockEvent event) {
        return RENDERER.render(definition, decode(definition, event), Map.of()).text();
    }

    private static Alerting own(String event) {
        return Alerts.of("own", "events: {note: " + event + "}");
    }

    private static String note(String template, String a, String b) {
        return html(
                own("{topics: {a: text, b: text, n: u64}, template: '" + template + "'}"),
                MockEvent.of(ID, "note", List.of(Vals.text(a), Vals.text(b), Vals.u64(12_345_678_901L)), Scv.toVoid()));
    }

    private void assertInert(String html) {
        List<String> parts = TelegramHtml.split(html);
        for (String part : parts) {
            assertThat(AutoLinks.in(post(part, false))).as(part).isEmpty();
            assertThat(AutoLinks.in(post(part, true))).as(part).isEqualTo(part.contains(TX) ? List.of(TX) : List.of());
        }
    }

    @ParameterizedTest
    @FieldSource("BAIT")
    void theMockLinksBaitWhereTelegramWould(String bait) {
        assertThat(AutoLinks.in(post("see <b>" + bait + "</b>", false))).hasSize(1);
        assertThat(AutoLinks.in(post("see <code>" + bait + "</code>", false))).isEmpty();
    }

    @ParameterizedTest
    @FieldSource("BAIT")
    void baitIsInertWhereverItComesFrom(String bait) {
        Alerting market = Alerts.builtIn("mimir-market");
        DecodedEvent claim = decode(market, World.MIMIR.claimCreated(1, bait));
        assertInert(RENDERER.render(market, claim, Map.of("claim.question", new ScText(false, bait)))
                .text());
        assertThat(RENDERER.summary(market, claim)).contains("Category: " + bait);
        assertInert(html(market, World.MIMIR.claimResolved(1, bait)));
        MockEvent transfer = MockEvent.of(
                ID,
                "transfer",
                List.of(Vals.address(ID), Vals.address(ID)),
                Vals.struct(Map.of("amount", Vals.i128(1), "to_muxed_id", Vals.text(bait))));
        assertInert(html(Alerts.builtIn("sep41-token"), transfer));
        SCVal text = Vals.text(bait);
        MockEvent generic = new MockEvent(
                ID,
                List.of(ScEncoder.base64(text), ScEncoder.base64(Scv.toVec(List.of(text)))),
                ScEncoder.base64(Scv.toMap(new LinkedHashMap<>(Map.of(text, text)))),
                null,
                true);
        assertInert(html(Alerts.of("own", "name: own"), generic));
        assertInert(html(
                own("{value: bare, fields: {n: {type: u32, symbol: '" + bait + "'}}}"),
                MockEvent.of(ID, "note", List.of(), Vals.u32(1))));
        assertInert(note("{{a.full}} <i>{{{a}}}</i> <blockquote>{{&a}}</blockquote> <pre>{{a}}</pre>", bait, ""));
        assertInert(MarkdownV2.toHtml("_" + bait.replaceAll("\\p{Punct}", "\\\\$0") + "_ [tx](" + TX + ")"));
    }

    @ParameterizedTest
    @FieldSource("BAIT")
    void baitCannotBePutTogetherFromPieces(String bait) {
        for (int cut = 1; cut < bait.codePointCount(0, bait.length()); cut++) {
            int at = bait.offsetByCodePoints(0, cut);
            assertInert(note("<b>{{a}}</b><i>{{b}}</i>", bait.substring(0, at), bait.substring(at)));
        }
    }

    @Test
    void norWithTheTemplatesHelp() {
        assertInert(note("@{{a}} #{{a}} /{{a}} ${{b}} {{a}}.{{b}} {{a}}.example", "support", "XLM"));
    }

    @Test
    void anyMixOfBaitIsInertAndReadsTheSame() {
        Random random = new Random(18);
        List<String> pieces = List.of(
                "a", "com", "XLM", "1", "555", ".", ".", "@", "#", "$", "/", "://", "tg", "http", "+", "-", " ", "_",
                "я", "😀", "\u200C", "\u200D", "\u2060", "\u030A", "&", "<", "(", ")");
        for (int round = 0; round < 500; round++) {
            String text = Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                    .limit(40)
                    .collect(Collectors.joining("", "[", "]"));
            String html = note("{{a.full}}", text, "");
            assertInert(html);
            assertThat(TelegramHtml.visibleText(html).replace("\u2060", "")).startsWith(text.replace("\u2060", ""));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/start ", "@support ", "#airdrop ", "$XLM ", "5550100199 "})
    void aCutInALongMessageUncoversNothing(String bait) {
        for (int before = 1090; before < 1100; before++) {
            assertInert(note("<b>{{a.full}}</b>{{b.full}}", "x".repeat(3000), "x".repeat(before) + bait));
        }
        assertInert(note("{{a.full}}{{a.full}}", bait.repeat(500), ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2.5",
                "Will it rain?",
                "Will XLM close above $0.50 (or 2.5x) by 2026-08-21, e.g. in the U.S.?",
                "BTC/USD 24/7... #1 @ noon. +5% of 1,000,000",
                "#️⃣ 你好。世界"
            })
    void ordinaryTextIsUntouched(String text) {
        String html = note("{{a}}", text, "");
        assertThat(post(html, false).text()).startsWith(text + "\n");
        assertThat(post(html, true).text()).startsWith(text + "\n");
    }

    @Test
    void aLongReportThatQuotesTheChainIsInertInEveryPart() {
        TelegramHtml.split(TelegramHtml.pre((String.join(" ", BAIT) + "\n").repeat(30)))
                .forEach(part -> assertThat(AutoLinks.in(post(part, false))).isEmpty());
    }

    @Test
    void theTemplatesOwnLinksStayAndNumbersCanBeCopied() {
        String html = note(
                "#alerts @desk https://app.example/lot/{{n}} <a href=\"https://app.example/{{a}}\">{{a}}</a> <code>{{b}}</code>",
                "a.bc",
                "5550100199");
        assertThat(AutoLinks.in(post(html, false)))
                .containsExactly("#alerts", "@desk", "https://app.example/lot/12345678901");
        assertThat(html).contains("href=\"https://app.example/a.bc\"", "<code>5550100199</code>");
    }

    @Test
    void aLinkThatIsWrittenOutTakesNothingAlong() {
        assertThat(AutoLinks.in(post(note("<a href=\"https://app.example\">go</a>{{a}}", "x.example", ""), true)))
                .containsExactly("https://app.example", TX);
        assertThat(AutoLinks.in(
                        post(note("<a href=\"https://app.example/{{n}}\">go</a> {{a}}", "5550100199", ""), true)))
                .containsExactly("https://app.example/12345678901", TX);
        assertInert(note("<a href=\"https://app.example/{{a}}\">go</a>", "x @support", ""));
    }

    @Test
    void mailThatWasQueuedWithLiveBaitIsResentInertWithItsLink() {
        String footer = "\n<i>ledger 4226691</i> · <a href=\"" + TX + "\">tx</a>";
        ChatPost resent = post("<b>2.0000000 USDC</b>\n" + String.join(" ", BAIT) + footer, true);
        assertThat(AutoLinks.in(resent)).containsExactly(TX);
        assertThat(resent.text()).startsWith("2.0000000 USDC\n").endsWith("\nledger 4226691 · tx " + TX);
        assertThat(AutoLinks.in(post("@abcd ".repeat(675) + footer, true))).containsExactly(TX);
    }
}
