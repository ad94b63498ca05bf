package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The overview's health and its list of events. */
@Tag("long")
class FeedTest {
    private static final String HOSTILE = "<img src=x onerror=\"document.title='owned'\">";

    @TempDir
    Path dir;

    @Test
    void theOverviewSaysWhenItIsLiveAndWhyWhenItIsNot() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("PORT=" + World.freePort());
                Visitor visitor = new Visitor(rig)) {
            Browser browser = visitor.browser();
            assertThat(rig.get("/ui")
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(rig.get("/ui/absent.js").statusCode()).isEqualTo(404);
            browser.open(rig.url() + "/");
            visitor.sees(
                    "main", "Healthy", "mimir-market", "caught up", "No events in the last", "No events yet", "Live");
            assertThat(browser.text("nav")).doesNotContain("Streams");

            rig.emit(
                    World.MIMIR.claimCreated(1, HOSTILE),
                    World.MIMIR.claimChallenged(1, Long.MAX_VALUE),
                    World.MIMIR.deposited(3, 5));
            visitor.sees("#feed", HOSTILE, "922,337,203,685.4775807 USDC", "0.0000005 USDC");
            visitor.sees("#activity", "3 in the last");
            assertThat(visitor.value("document.images.length + document.title")).isEqualTo("0Overview · Soroban Relay");

            rig.rpc.fail("getEvents", RpcFault.ERROR, Integer.MAX_VALUE);
            rig.emitClaims(2, 2);
            rig.until(() -> assertThat(rig.poller().at("/targets/0/hasError").asBoolean())
                    .isTrue());
            rig.untilStill(() -> assertThat(browser.text("main"))
                    .contains(
                            "Warning",
                            rig.poller().at("/lastError/message").asText(),
                            "polls fail",
                            "cannot read the chain")
                    .doesNotContain("Healthy"));
            assertThat(rig.get("/health").statusCode())
                    .as("it warns before health degrades")
                    .isEqualTo(200);
            rig.rpc.fail("getEvents", RpcFault.ERROR, 0);
            visitor.sees("#health", "Healthy");

            rig.refuseTelegram("sendMessage", 403, "Forbidden: bot was kicked from the channel chat");
            rig.emitClaims(3, 4);
            visitor.sees("main", "Degraded", "bot was kicked", "Messages waiting\n2");
            assertThat(browser.text("#contracts")).doesNotContain("caught up");
            visitor.looksRight("degraded");

            browser.setOffline(true);
            visitor.sees("#feed .state", "Not live: this browser is offline");
            visitor.value("scrollTo(0, 9999)");
            assertThat(visitor.value("scrollY > 0 && document.querySelector('.headline').getBoundingClientRect().top"))
                    .isEqualTo("0");
            browser.setOffline(false);

            rig.stop();
            visitor.sees("main", "Disconnected · the relay does not answer", "Not live: the relay does not answer");
            rig.emitClaims(5, 70);
            rig.start();
            visitor.sees("#feed .state", "Live");
            visitor.sees("#feed tbody tr", "claim_id 70");
            visitor.opens("#/events?contract=gone");
            visitor.sees("#feed", "Cannot load events: contract must be a name");
        }
    }

    @Test
    void theListKeepsItsFilterItsPagesAndTheReadersPlace() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)
                        .start("NOTIFY_ENABLED=false", "WATCH_CONTRACT_IDS=" + Market.TOKEN);
                Visitor visitor = new Visitor(rig)) {
            Browser browser = visitor.browser();
            rig.emit(World.MIMIR.ledgers(false).get(Scenario.TIP - 5).toArray(MockEvent[]::new));
            rig.emitClaims(1, 110);
            rig.emit(
                    MockEvent.of(Market.TOKEN, "OrderFilled", List.of(), Vals.u32(41)),
                    MockEvent.of(World.MARKET, "claim_cancelled", List.of(), Vals.u32(1)));
            rig.untilCaughtUp();
            visitor.opens("#/events?name=orderfilled");
            visitor.sees("#feed tbody", "OrderFilled", "41");
            visitor.searches("Claim_Cancelled");
            visitor.sees("#feed tbody", "malformed");
            visitor.presses("#feed td:nth-child(3) a");
            visitor.sees("#page", "does not fit its definition", "claim_id is missing");
            visitor.opens("#/");
            visitor.presses("[href$=failures]");
            visitor.sees("#page", "mimir-market", "claim_id is missing", "1 failed event, and no more");
            visitor.looksRight("failures");
            visitor.presses("tbody a");
            visitor.sees("#page", "claim_cancelled", "does not fit its definition");
            visitor.opens("#/events");
            visitor.presses(".hold");
            visitor.chooses("[name=contract]", "mimir-market");
            visitor.enters("[name=name]", " FEE_Accrued ");
            visitor.seesRows("#feed", 1);
            visitor.sees("#feed", "fee_accrued", "amount 0.0400000 USDC", "1 event, and no more");
            visitor.sees("#feed .state", "Held");
            rig.until(() -> assertThat(
                            visitor.value("[...document.querySelector('datalist').options].map(o => o.value).join()"))
                    .contains("claim_created")
                    .doesNotContain("deposited"));

            visitor.enters("[name=name]", "claim_created");
            visitor.seesRows("#feed", 50);
            browser.reload();
            visitor.sees("#feed", "Live", "50 events shown");
            assertThat(visitor.value("[...document.querySelectorAll('#feed [name]')].map(f => f.value).join()"))
                    .isEqualTo("mimir-market,claim_created,,,,,");
            assertThat(visitor.downloads("#feed a[download]")).hasLineCount(111);
            visitor.presses(".more");
            visitor.seesRows("#feed", 100);
            assertThat(visitor.value("document.activeElement.sectionRowIndex"))
                    .as("the first new row has the focus")
                    .isEqualTo("50");
            visitor.presses(".more");
            visitor.sees("#feed", "110 events, and no more");

            visitor.focuses("tr:nth-child(70) td:nth-child(3) a");
            visitor.value(
                    "getSelection().selectAllChildren(document.querySelector('tr:nth-child(3) td:nth-child(4)')), scrollTo(0, 0)");
            String place = "[scrollY, document.activeElement.href, getSelection()].join()";
            String before = visitor.value(place);
            rig.emitClaims(111, 111);
            visitor.seesRows("#feed", 111);
            assertThat(visitor.value(place)).isEqualTo(before).contains("108");

            visitor.value("scrollTo(0, 1500)");
            browser.type(Browser.ENTER);
            visitor.sees("#page", "As the contract emitted it");
            rig.emitClaims(112, 112);
            browser.back();
            assertThat(visitor.value("scrollY >= 1500 && document.activeElement.href"))
                    .isEqualTo(before.split(",", -1)[1]);
            visitor.seesRows("#feed", 112);

            visitor.presses(".hold");
            rig.emitClaims(113, 1500);
            rig.untilCaughtUp();
            visitor.sees("#feed .state", "Held. What is shown is from");
            visitor.sees("#feed tbody tr", "claim_id 112");
            visitor.presses(".hold");
            visitor.sees("#feed", "Live", "150 events shown");
            visitor.sees("#feed tr:nth-child(150)", "claim_id 1351");
            visitor.enters("[name=subject]", "Claim #7");
            visitor.sees("#feed", "claim_id 7 ", "1 event, and no more");
            visitor.enters("[name=subject]", "");
            visitor.enters("[name=value]", "7");
            visitor.sees("#feed", "only the first 1,000 were searched");
        }
    }

    @Test
    void aPageThatWasOpenedWhileTheServiceWasDownRecovers() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("PORT=" + World.freePort(), "NOTIFY_ENABLED=false");
                Visitor visitor = new Visitor(rig)) {
            visitor.opens("#/events");
            visitor.sees("#feed", "Live");
            rig.stop();
            visitor.searches(World.MARKET);
            visitor.sees("#emitted", "Cannot load events: the relay does not answer");
            rig.start().emitClaims(1, 2);
            visitor.sees("#emitted", "Live", "2 events, and no more");
            rig.emitClaims(3, 3);
            visitor.seesRows("#emitted", 3);

            // The relay is well, and only this list's requests fail.
            visitor.value(
                    "window.real = fetch, window.fetch = (url, ...rest) => url.startsWith('/events?') ? Promise.reject() : real(url, ...rest)");
            visitor.sees("#emitted", "Not live: the relay does not answer. What is shown is from");
            visitor.sees("#health", "Healthy");
            rig.emitClaims(4, 4);
            visitor.value("window.fetch = real");
            visitor.seesRows("#emitted", 4);
        }
    }

    @Test
    void anRpcThatHangsOrIsFarAheadIsAWarningOnceForAllContracts() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start("PORT=" + World.freePort());
                Visitor visitor = new Visitor(rig)) {
            visitor.opens("");
            visitor.sees("main", "Healthy", "caught up", "Live");
            CountDownLatch answers = new CountDownLatch(1);
            rig.rpc.intercept((method, params, exchange) -> !World.stall(answers));
            visitor.sees("#health", "Warning", "mimir-market, mimir-squad: no good poll for");
            visitor.sees("#feed .state", "May be out of date");
            assertThat(visitor.browser().text("main"))
                    .doesNotContain("caught up")
                    .containsOnlyOnce("no good poll");
            answers.countDown();
            visitor.sees("main", "Healthy", "caught up");

            // One page tells it how far the tip is, and the next never comes.
            CountDownLatch catchesUp = new CountDownLatch(1);
            AtomicInteger pages = new AtomicInteger();
            rig.stop();
            rig.rpc.intercept((method, params, exchange) ->
                    method.equals("getEvents") && pages.incrementAndGet() > 1 && !World.stall(catchesUp));
            rig.chain.close(World.START + 60_000, List.of());
            rig.start();
            rig.untilStill(() -> assertThat(visitor.browser().text("main"))
                    .contains("Warning", "ledgers behind the chain", "May be out of date")
                    .doesNotContain("Healthy"));
            catchesUp.countDown();
            visitor.sees("main", "Healthy", "caught up");
        }
    }

    @Test
    void anAddedDefinitionsEarlierEventTakesItsPlaceWithItsDecimals() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.emit(TokenScenario.transfer(Market.TOKEN, 0));
            rig.start().emitClaims(1, 1);
            visitor.opens("#/events");
            visitor.sees("#feed", "Live", "claim_created");
            rig.edit(
                    "coin.yaml",
                    "extends: sep41-token\nid: " + Market.TOKEN + "\ntypes: {amount: {decimals: 7, symbol: USDC}}",
                    "coin");
            visitor.seesRows("#feed", 2);
            assertThat(visitor.browser().text("#feed tbody tr:last-child")).contains("250.0000000 USDC");
            visitor.sees("#feed select", "coin");
        }
    }

    @Test
    void openPagesFollowADefinitionThatComesAndGoes() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            String coin =
                    "extends: sep41-token\nid: " + Market.TOKEN + "\ntypes: {amount: {decimals: 7, symbol: USDC}}";
            rig.start("WATCH_CONTRACT_IDS=" + Market.TOKEN).emit(TokenScenario.transfer(Market.TOKEN, 0));
            visitor.opens("#/alerts");
            visitor.sees("#page", "No definition has named alerts");
            assertThat(visitor.browser().text("#page")).doesNotContain("CSV");
            visitor.opens("#/events");
            visitor.sees("#feed tbody", "raw");
            rig.edit("coin.yaml", coin, "coin");
            visitor.sees("#feed tbody", "250.0000000 USDC");

            visitor.opens("#/events?contract=other");
            visitor.sees("#feed", "Cannot load events");
            rig.edit("other.yaml", "id: " + Market.FACTORY, "other");
            visitor.sees("#feed", "No events match");
            // A page learns of a definition before it shows its events, so it cannot miss that this one came.
            rig.emit(MockEvent.of(Market.FACTORY, "ping", List.of(), Vals.text("here")));
            visitor.sees("#feed tbody", "ping");
            Files.delete(dir.resolve("data/contracts/other.yaml"));
            visitor.sees("#feed", "Cannot load events", "contract must be a name from /contracts");
        }
    }

    @Test
    void openPagesFollowAnEditOfTheDefinition() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.withoutMimir();
            String file = "extends: sep41-token\nid: " + Market.TOKEN + "\ntypes: {amount: %s}";
            rig.write("contracts/coin.yaml", file.formatted("{decimals: 7, symbol: USDC}"));
            rig.write("contracts/quiet.yaml", "id: " + Vals.contract("quiet"));
            rig.start().emit(TokenScenario.transfer(Market.TOKEN, 0));
            visitor.opens("#/events");
            visitor.sees("#feed tbody", "250.0000000 USDC");
            Files.delete(dir.resolve("data/contracts/coin.yaml"));
            visitor.sees("#feed tbody", "raw");
            rig.edit("coin.yaml", file.formatted("{decimals: 7, symbol: USDC}"), "coin");
            visitor.sees("#feed tbody", "250.0000000 USDC");
            visitor.presses(".hold");
            // Its name is a part of the page's address, which does not name it.
            rig.edit("vent.yaml", "id: " + Market.FACTORY, "vent");
            rig.until(
                    () -> assertThat(visitor.value("import('/ui/relay.js').then(({relay}) => relay.contracts.length)"))
                            .isEqualTo("3"));
            visitor.sees("#feed .state", "Held");
            visitor.focuses("#search input");
            rig.edit("coin.yaml", file.formatted("{decimals: 6, symbol: USDC}"), "coin");
            visitor.sees("#feed tbody", "2,500.000000 USDC");
            assertThat(visitor.value("document.activeElement.name")).isEqualTo("q");

            visitor.opens("#/failures");
            visitor.sees("#page", "There are none");
            rig.emit(MockEvent.of(Market.TOKEN, "burn", List.of(Vals.address(Market.PAYEE)), Vals.text("all")));
            visitor.sees("#page", "1 failed event, and no more");
            rig.emit(MockEvent.of(Market.TOKEN, "burn", List.of(Vals.address(Market.PAYEE)), Vals.text("all")));
            visitor.sees("#page", "2 failed events, and no more", "2 events, oldest first");
            assertThat(visitor.saves("a[download]")).hasLineCount(3).contains(Market.TOKEN, "amount");
            rig.edit(
                    "coin.yaml",
                    file.formatted("{decimals: 6, symbol: USDC}") + "\nevents: {burn: {fields: {amount: text}}}",
                    "coin");
            visitor.sees("#page", "There are none");
        }
    }
}
