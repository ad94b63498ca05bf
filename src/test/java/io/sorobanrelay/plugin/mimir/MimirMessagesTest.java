package io.sorobanrelay.plugin.mimir;

import static io.sorobanrelay.mock.Vals.address;
import static io.sorobanrelay.mock.Vals.struct;
import static io.sorobanrelay.mock.Vals.u32;
import static io.sorobanrelay.mock.Vals.u64;
import static io.sorobanrelay.support.World.MARKET;
import static io.sorobanrelay.support.World.MIMIR;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class MimirMessagesTest {
    private static final String HASH = "ab".repeat(32);
    private static final Alerting MARKET_DEFINITION = Alerts.builtIn("mimir-market");
    private static final Alerting SQUAD_DEFINITION = Alerts.builtIn("mimir-squad");

    private static DecodedEvent decode(MockEvent event, long ledger, String txHash) {
        return definition(event)
                .schema()
                .decode(new RawEvent(
                        event.contractId(), "1", null, ledger, null, txHash, true, event.topics(), event.value()));
    }

    private static Alerting definition(MockEvent event) {
        return event.contractId().equals(MARKET) ? MARKET_DEFINITION : SQUAD_DEFINITION;
    }

    private static MessageRenderer.Message render(MockEvent event, long ledger, String txHash, String... settings) {
        DecodedEvent decoded = decode(event, ledger, txHash);
        return new MessageRenderer(Configs.of(settings)).render(definition(event), decoded, Map.of());
    }

    private static String html(MockEvent event) {
        return render(event, 5, HASH).text();
    }

    private static MockEvent challenge(SCVal id, SCVal value) {
        return MockEvent.of(MARKET, "claim_challenged", List.of(id, address(MimirScenario.CHALLENGER)), value);
    }

    @Test
    void allFifteenEventsReadAsTheyShould() {
        List<String> messages = new ArrayList<>();
        MIMIR.ledgers(false)
                .forEach((ledger, events) -> events.stream()
                        .filter(event -> definition(event)
                                .rule(decode(event, ledger, HASH))
                                .orElseThrow()
                                .announced())
                        .forEach(event -> messages.add(TelegramHtml.visibleText(
                                render(event, ledger, HASH).text()))));
        assertThat(messages).hasSize(MimirScenario.ANNOUNCEMENTS);
        assertThat(String.join("\n\n", messages) + "\n").isEqualTo(Resources.text("mimir-messages.txt"));
    }

    @Test
    void aCancelledMarketAndAParkedPayoutTellReadersWhatToDo() {
        assertThat(TelegramHtml.visibleText(html(MockEvent.of(
                        World.SQUAD,
                        "market_cancelled",
                        List.of(u64(3), address(MimirScenario.CREATOR)),
                        struct(Map.of("pool_a", Vals.i128(50_000_000), "pool_b", Vals.i128(0)))))))
                .isEqualTo("""
                        🚫 Squad market #3 cancelled
                        Every depositor can claim a refund.
                        Pool A: 5.0000000 USDC
                        Pool B: 0.0000000 USDC
                        Captain: GBMGZ…IR2Y
                        ledger 5 · tx""");
        assertThat(TelegramHtml.visibleText(html(MockEvent.of(
                        World.SQUAD,
                        "payout_parked",
                        List.of(u64(3), u32(2), address(MimirScenario.CHALLENGER)),
                        struct(Map.of("amount", Vals.i128(15_000_000)))))))
                .isEqualTo("""
                        ⏳ Payout from squad market #3 could not be delivered
                        1.5000000 USDC for Side B is waiting: GDZCB…X4UH can claim it.
                        ledger 5 · tx""");
    }

    /** No {@code resolved} comes with it, so it is the only word that depositors get. */
    @Test
    void aMarketThatExpiredUnresolvedTellsOfTheRefund() {
        MockEvent expired = MockEvent.of(
                World.SQUAD,
                "market_resolution_expired",
                List.of(u64(3)),
                struct(Map.of(
                        "deadline", u64(1_787_306_400),
                        "expired_at", u64(1_787_911_260),
                        "pool_a", Vals.i128(50_000_000),
                        "pool_b", Vals.i128(1))));
        assertThat(SQUAD_DEFINITION.reasonToSkip(decode(expired, 5, HASH))).isNull();
        assertThat(TelegramHtml.visibleText(html(expired))).isEqualTo("""
                ⌛ Squad market #3 expired without a result
                Every depositor can claim a refund.
                Pool A: 5.0000000 USDC
                Pool B: 0.0000001 USDC
                Deadline: 2026-08-21T10:00:00.000Z
                Expired: 2026-08-28T10:01:00.000Z
                ledger 5 · tx""");
    }

    @Test
    void amountsAreExactAtBothEnds() {
        assertThat(html(MIMIR.claimChallenged(1, 1))).contains(">0.0000001 USDC<");
        assertThat(html(MIMIR.claimChallenged(1, 0))).contains(">0.0000000 USDC<");
        assertThat(html(challenge(
                        u64(1),
                        struct(Map.of(
                                "stake", Scv.toInt128(BigInteger.TWO.pow(127).subtract(BigInteger.ONE)))))))
                .contains(">17014118346046923173168730371588.4105727 USDC<");
    }

    @Test
    void chainTextStaysText() {
        assertThat(html(MIMIR.claimCreated(1, " <a href=\"x\">&{{creator}} ${body}\u202E\u0007\r\nStake: 9 ")))
                .contains("Category: &lt;a href=&quot;x&quot;&gt;&amp;{{creator}} ${body} Stake: 9\n");
    }

    @Test
    void longTextIsClippedByCodePointBeforeItIsEscaped() {
        assertThat(html(MIMIR.claimResolved(1, "😀&".repeat(100)))).contains("<i>" + "😀&amp;".repeat(100) + "</i>");
        assertThat(html(MIMIR.claimResolved(1, "😀&".repeat(101)))).contains("<i>" + "😀&amp;".repeat(99) + "😀…</i>");
        assertThat(html(MIMIR.claimResolved(1, " "))).contains("Confidence: 100%\n<i>ledger 5</i>");
    }

    @Test
    void onlyAUsableHashOverHttpsIsLinked() {
        MockEvent event = MIMIR.claimCreated(1, "x");
        assertThat(render(event, 5, HASH).link()).isEqualTo("https://stellar.expert/explorer/testnet/tx/" + HASH);
        assertThat(render(event, 5, HASH, "NETWORK=mainnet", "STELLAR_EXPLORER_BASE_URL=https://x.example/e//")
                        .link())
                .isEqualTo("https://x.example/e/public/tx/" + HASH);
        assertThat(render(event, 5, HASH, "STELLAR_EXPLORER_BASE_URL=http://localhost")
                        .link())
                .isNull();
        assertThat(render(event, 5, "\"><b>").text()).endsWith("\n<i>ledger 5</i>");
        assertThat(render(event, 5, HASH, "CHANNEL_PREVIEW_MODE=yes").text())
                .startsWith("🧪 <b>Channel preview</b>\n🆕");
    }

    @Test
    void toleratesWhatTheContractMayAdd() {
        assertThat(html(MockEvent.of(MARKET, "claim_cancelled", List.of(u64(4)), Scv.toVoid())))
                .contains("#4");
        assertThat(html(challenge(u64(4), struct(Map.of("stake", Vals.i128(5), "later", u32(1))))))
                .contains("0.0000005 USDC");
        assertThat(html(MockEvent.of(
                        World.SQUAD,
                        "resolved",
                        List.of(u64(3)),
                        struct(Map.of("result", u32(9), "pool_a", Vals.i128(0), "pool_b", Vals.i128(0))))))
                .contains("<b>side 9</b>");
    }

    @Test
    void aMalformedEventNamesItsFault() {
        Map.of(
                        MIMIR.claimChallenged(1, -1), "field stake is below 0",
                        MIMIR.claimChallenged(1L << 53, 1), "topic claim_id is above 9007199254740991",
                        challenge(u64(1), struct(Map.of())), "field stake is missing",
                        challenge(u64(1), struct(Map.of("stake", Vals.text("1")))), "field stake is string, not i128",
                        challenge(u64(1), u32(1)), "the value is u32, which the definition does not expect",
                        MockEvent.of(MARKET, "claim_created", List.of(u64(1)), Scv.toVoid()),
                                "topic creator is missing",
                        MIMIR.claimCreated(1, "x".repeat(2049)), "field category is longer than 2048 characters",
                        MIMIR.claimCreated(1, "x".repeat(17_000)), "value: over the limit of 16384 bytes",
                        challenge(Vals.text("x".repeat(1100)), Scv.toVoid()), "topic 1: over the limit of 1024 bytes")
                .forEach((event, reason) ->
                        assertThat(decode(event, 5, HASH).reading()).isEqualTo(new DecodedEvent.Malformed(reason)));
    }
}
