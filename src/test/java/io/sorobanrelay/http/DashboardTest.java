package io.sorobanrelay.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard in a real browser. Screenshots are left in target/screenshots. */
@Tag("long")
class DashboardTest {
    private static final String HOSTILE = "<img src=x onerror=\"document.title='owned'\">";

    @TempDir
    Path dir;

    private static void sees(Rig rig, Browser browser, String selector, String... words) {
        rig.until(() -> assertThat(browser.text(selector)).contains(words));
    }

    private static void looksRight(Browser browser, String name) throws IOException {
        browser.emulate(375, 1100, "dark");
        assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
                        .asBoolean())
                .as("%s fits a phone", name)
                .isTrue();
        assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor")
                        .asText())
                .isEqualTo("rgb(16, 19, 26)");
        browser.screenshot(name + "-phone");
        browser.emulate(1150, 1000, "light");
        browser.screenshot(name);
    }

    @Test
    void theOverviewGoesFromEmptyToLiveToDegradedToDisconnected() throws IOException {
        try (Browser browser = new Browser();
                Rig rig = new Rig(dir, Dialect.SQLITE).start("PORT=" + World.freePort())) {
            assertThat(rig.get("/").statusCode()).isEqualTo(200);
            assertThat(rig.get("/ui")
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            browser.open(rig.url() + "/");
            sees(
                    rig,
                    browser,
                    "main",
                    "Healthy",
                    "mimir-market",
                    "caught up",
                    "No events in the last",
                    "No events yet",
                    "Live");
            assertThat(browser.text("nav")).doesNotContain("Streams");

            rig.emit(
                    World.MIMIR.claimCreated(1, HOSTILE),
                    World.MIMIR.claimChallenged(1, Long.MAX_VALUE),
                    World.MIMIR.deposited(3, 5));
            sees(rig, browser, "#feed", HOSTILE, "922,337,203,685.4775807 USDC", "0.0000005 USDC");
            sees(rig, browser, "#activity", "3 in the last");
            assertThat(browser.evaluate("document.images.length + document.title")
                            .asText())
                    .isEqualTo("0Soroban Relay");
            assertThat(browser.evaluate("document.querySelector('#feed td:last-child a').href")
                            .asText())
                    .matches("https://stellar.expert/explorer/testnet/tx/\\w{64}");
            browser.tabTo("[name=name]");
            browser.type("deposited" + Browser.ENTER);
            rig.until(() -> assertThat(browser.text("#feed tbody"))
                    .contains("deposited")
                    .doesNotContain("claim_created"));

            rig.refuseTelegram("sendMessage", 403, "Forbidden: bot was kicked from the channel chat");
            rig.emitClaims(2, 3);
            sees(rig, browser, "main", "Degraded", "bot was kicked", "Waiting in the outbox\n2");
            looksRight(browser, "degraded");
            rig.stop();
            sees(rig, browser, "main", "Disconnected · the relay does not answer", "Disconnected; trying again");
            rig.emit(World.MIMIR.deposited(4, 77));
            rig.start();
            sees(rig, browser, "#feed", "Live", "0.0000077 USDC");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void aStreamIsFoundByKeyboardAndItsFiguresAreExactAndLive() throws IOException {
        try (Browser browser = new Browser();
                Rig rig = new Rig(dir, Dialect.POSTGRESQL).start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT)) {
            StreamContract contract = new StreamHistory(rig.chain, 0).contract;
            String me = Vals.account("me");
            rig.chain.run(time -> IntStream.range(0, 30)
                    .mapToObj(i -> contract.create(
                            StreamHistory.entry(36_000_000, time - 3600, time - 1800, time + 3600), true))
                    .toList());
            rig.chain.run(time -> List.of(
                    contract.transfer(BigInteger.TWO, me),
                    contract.withdraw(BigInteger.TWO, BigInteger.valueOf(7_000_000)),
                    contract.create(
                            new StreamContract.Entry(
                                    me,
                                    me,
                                    StreamHistory.TOKENS.get(0),
                                    StreamHistory.MAX_I128,
                                    BigInteger.ZERO,
                                    BigInteger.ZERO,
                                    StreamHistory.MAX_U64),
                            true)));
            rig.untilCaughtUp();
            browser.open(rig.url() + "/ui");
            sees(rig, browser, "#activity", "33 in the last");
            browser.tabTo("#streams-link");
            browser.type(Browser.ENTER);
            sees(rig, browser, "#page", "#30", "170,141,183,460,469,231,731,687,303,715,884,105,727");
            looksRight(browser, "streams");
            browser.tabTo("button[type=button]");
            browser.type(Browser.ENTER);
            rig.until(() -> assertThat(browser.evaluate("document.querySelectorAll('tbody tr').length")
                            .asInt())
                    .isEqualTo(31));

            browser.open(rig.url() + "/ui#/streams?address=nobody");
            sees(rig, browser, "#page", "not a G… or C… address");
            browser.tabTo("[name=address]");
            browser.type(me.toLowerCase(Locale.ROOT) + Browser.ENTER);
            rig.until(() -> assertThat(browser.evaluate(
                                    "[...document.querySelectorAll('tbody td:first-child a')].map(a => a.text).join()")
                            .asText())
                    .isEqualTo("#30,#2"));
            browser.tabTo("[href=\"#/streams/2\"]");
            browser.type(Browser.ENTER);
            sees(rig, browser, "#page", "Stream #2", "Withdrawn\n7,000,000", "listed withdrawals");
            looksRight(browser, "stream");
            rig.clock.advance(Duration.ofHours(2));
            sees(rig, browser, "#page", "completed", "Withdrawable\n29,000,000");
            browser.open(rig.url() + "/ui#/streams/30");
            sees(rig, browser, "#page", "Unix time 18446744073709551615", "Nothing has been withdrawn");
            browser.open(rig.url() + "/ui#/streams/99");
            sees(rig, browser, "#page", "stream not found");
            assertThat(browser.errors()).isEmpty();
        }
    }
}
