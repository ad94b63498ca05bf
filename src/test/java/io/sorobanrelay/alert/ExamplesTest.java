package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.ChatHooks;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** The four examples of docs/reference/alerts.md, as they are written, in one service. */
class ExamplesTest {
    private static final Asset USDC = new Asset("USDC", Vals.account("circle"));
    private static final String TOKEN = USDC.contractId(Network.TESTNET);
    private static final String ORACLE = Vals.contract("oracle");
    private static final String POOL = Vals.contract("pool");
    private static final String TREASURY = "GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6";
    private static final String WHALE = Vals.account("whale");
    private static final Instant START = Instant.parse("2026-08-21T10:00:00Z");

    private static MockEvent transfer(Asset asset, String from, long whole) {
        return MockEvent.of(
                asset.contractId(Network.TESTNET),
                "transfer",
                List.of(Vals.address(from), Vals.address(Vals.account("exchange")), Vals.text(asset.name())),
                Vals.i128(whole * 10_000_000));
    }

    private static MockEvent price(long cents) {
        SCVal quote = Scv.toVec(List.of(Scv.toSymbol("USDC"), Vals.i128(cents * 1_000_000_000_000L)));
        return MockEvent.of(
                ORACLE,
                "REFLECTOR",
                List.of(Scv.toSymbol("update"), Vals.u64(START.toEpochMilli())),
                Vals.struct(Map.of("update_data", Scv.toVec(List.of(quote)))));
    }

    private static MockEvent swap(long in) {
        return TeamScenario.swap(POOL, WHALE, in, 0);
    }

    private static List<String> chat(Rig rig, String name) {
        return rig.posts.stream()
                .filter(post -> post.chat().equals(name))
                .map(ChatPost::text)
                .toList();
    }

    private static void assertBegin(List<String> texts, String... starts) {
        assertThat(texts)
                .zipSatisfy(
                        List.of(starts),
                        (text, start) -> assertThat(text.replace("\u2060", "")).startsWith(start));
    }

    @Test
    void eachSendsWhatItSaysToWhereItSays(@TempDir Path dir) throws IOException {
        try (ChatHooks hooks = new ChatHooks();
                Rig rig = new Rig(dir, Dialect.SQLITE)) {
            for (String file :
                    List.of("whales.yaml", "treasury.yaml", "treasury.csv", "oracle.yaml", "daily-digest.yaml")) {
                rig.write("contracts/" + file, Files.readString(Path.of("data/examples", file)));
            }
            rig.withoutMimir();
            rig.chain.keepTipFresh(false);
            rig.start(
                            "USDC_CONTRACT_ID=" + TOKEN,
                            "ORACLE_CONTRACT_ID=" + ORACLE,
                            "POOL_CONTRACT_ID=" + POOL,
                            "SLACK_WEBHOOK_URL=" + hooks.slackUrl(),
                            "DISCORD_WEBHOOK_URL=" + hooks.discordUrl())
                    .settle();
            rig.closeAt(
                    START.plusSeconds(60),
                    transfer(USDC, WHALE, 950_000),
                    transfer(USDC, WHALE, 99),
                    price(100),
                    swap(15_000_000));
            rig.closeAt(START.plusSeconds(120), transfer(USDC, WHALE, 50_000), price(97), price(96), swap(1));
            rig.closeAt(
                    START.plusSeconds(180),
                    transfer(USDC, TREASURY, 49_500),
                    transfer(Asset.NATIVE, TREASURY, 900),
                    transfer(USDC, TREASURY, 500));
            rig.closeAt(
                    START.plus(Duration.ofDays(1)),
                    MockEvent.of(TOKEN, "executable_update", List.of(Vals.text("a"), Vals.text("b")), Scv.toVoid()));
            rig.settle();

            assertBegin(chat(rig, "@usdc_whales"), "🐋 950000.0000000 USDC to G");
            assertBegin(
                    chat(rig, "@usdc_on_call"),
                    "🚨 drain on whales: 3 events within 10m\nfrom: " + StrKeys.shorten(WHALE)
                            + "\nTotal amount: 1000099.0000000 USDC\n\nThe latest:\n💸 50000.0",
                    "🔔 executable_update on whales\nold: a\nnew: b");
            assertBegin(
                    chat(rig, "@treasury_alerts"),
                    "📤 Sent 49500.0000000 USDC (G",
                    "🚨 outflow on treasury: 2 events within 1h\nTotal amount: 50000.0000000 USDC (G");
            assertBegin(
                    hooks.slackTexts(),
                    "📉 USDC is under 0.98 on oracle",
                    "⏰ *stale* on oracle: no update for 15m, since 2026-08-21 10:02 UTC");
            assertThat(hooks.discordTexts()).containsExactly("""
                    📊 **daily** on daily-digest: 2 events
                    2026-08-21 00:00 UTC to 2026-08-22 00:00 UTC
                    Total amount\\_0\\_in: **1.5000001 XLM**
                    Total amount\\_1\\_in: **0.0000000 USDC**
                    *Counted from 2026-08-21 10:00 UTC, when this alert began.*""");
        }
    }
}
