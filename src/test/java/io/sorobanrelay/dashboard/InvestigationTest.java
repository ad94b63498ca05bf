package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Muxed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;

/** From an alert to what happened, on the demo's own story. */
@Tag("long")
class InvestigationTest {
    private static final String TREASURY = Vals.account("demo treasury");

    @TempDir
    Path dir;

    @Test
    void aSearchLeadsToEventsAddressesAlertsAndTables() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            Scenario team = TeamScenario.on(rig.chain, rig.clock.instant());
            team.definitions().forEach((name, text) -> rig.write("contracts/" + name + ".yaml", text));
            rig.write("contracts/oracle.yaml", "id: " + Vals.contract("oracle") + """

                    events: {update: {fields: {at: {type: u64, time: ms}, quotes: {items: {fields: {price: {type: i128, decimals: 3}}}}}}}
                    tables: {latest: {event: update, key: {oracle: event.contractId}, last: {at: at}}}
                    """);
            rig.chain.close(Scenario.FIRST_LEDGER, List.of(World.MIMIR.claimCreated(7, "art")));
            rig.refuseTelegram("sendMessage", 403, "Forbidden: bot was kicked from the channel chat");
            rig.start("PORT=" + World.freePort());
            new TreeMap<>(team.ledgers()).forEach(rig.chain::close);
            rig.emit(MockEvent.of(
                    Vals.contract("oracle"),
                    "update",
                    List.of(),
                    Vals.struct(Map.of(
                            "at",
                            Vals.u64(1_781_870_400_000L),
                            "quotes",
                            Scv.toVec(List.of(Vals.struct(Map.of("price", Vals.i128(1234567)))))))));
            rig.untilCaughtUp();

            visitor.opens("");
            visitor.sees("#contracts", "ledgers missing (" + TokenScenario.PAST_FROM + " to ", "set HISTORY_URL");
            rig.write("contracts/oracle.yaml", "id: " + Vals.contract("oracle") + "\nevnts: {}\n");
            visitor.sees("#refused", "oracle.yaml:2", "evnts");
            visitor.looksRight("overview");

            visitor.searches(
                    " \u200b" + TREASURY.toLowerCase(Locale.ROOT).replaceFirst("(.{20})", "$1 \u2060") + "\u00a0");
            visitor.seesRows("#movements", 5);
            visitor.sees(
                    "#movements",
                    "50,000.0000000 USDC (G",
                    "unverified token",
                    "10,000,000,000,000 base units",
                    "out of a watched wallet");
            assertThat(visitor.value("document.title"))
                    .isEqualTo("Account " + StrKeys.shorten(TREASURY) + " · Soroban Relay");
            visitor.looksRight("address");
            visitor.presses("#movements tr:has(.tag) td:nth-child(3) a");
            visitor.sees("#page", "may be worth nothing", TREASURY, "USDC:" + TokenScenario.USDC.issuer());
            visitor.looksRight("event");

            String hash = DigestUtils.sha256Hex("swap 0");
            visitor.searches("https://stellar.expert/explorer/testnet/tx/" + hash.toUpperCase(Locale.ROOT) + "#1");
            visitor.seesRows("#named", 2);
            visitor.presses("#named td:nth-child(3) a");
            visitor.sees("#page", "swap", "1,000.0000000 XLM", hash, "SoroswapPair", "2 events, and no more");

            visitor.searches("ORACLE");
            visitor.sees("#feed tbody", "price 1,234.567");
            visitor.presses("#feed td:nth-child(3) a");
            visitor.sees("#page", "price\n1,234.567", "Jun 19, 2026");
            visitor.searches("ledger " + (Scenario.FIRST_LEDGER + 11) + " · tx");
            visitor.seesRows("#ledger", 2);
            visitor.searches("Ledger #60");
            visitor.sees("#page", "Ledger 60", "None is stored");
            visitor.searches("" + (Scenario.FIRST_LEDGER + 11));
            visitor.sees("#ledger", "the ledger of that number", "2 events");
            visitor.searches("Claim # 7");
            visitor.sees("#named", "claim_created", "art");
            visitor.searches("GBMGZ…IR2Y");
            visitor.sees("#search", "That is shortened");
            visitor.searches("S" + "A".repeat(55));
            visitor.sees("#search", "secret key");
            assertThat(visitor.value("location.hash")).isEqualTo("#/subject/7");
            visitor.searches(Muxed.CONTRACT.address);
            visitor.sees("main", "Muxed contract", "No stored event names it");
            visitor.searches("G" + "A".repeat(55));
            visitor.sees("#search", "wrong checksum");
            visitor.opens("#/events?day=2026-13-45");
            visitor.sees("#feed", "Cannot load events", "a date such as");
            visitor.opens("#/streams/3");
            visitor.sees("#page", "stream mirror is off");

            visitor.opens("#/tables/oracle/latest");
            visitor.sees("tbody", "Jun 19, 2026");

            visitor.opens("#/alerts");
            visitor.sees("tr:nth-child(3)", "outflow", "firing");
            assertThat(visitor.saves("a[download]"))
                    .startsWith("name,contract,kind,state,")
                    .contains("\r\noutflow,treasury,over,firing,");
            visitor.looksRight("alerts");
            visitor.presses("tr:nth-child(3) td:nth-child(4) a");
            visitor.sees("#page", "As the contract emitted it", "9,000.0000000 USDC");
            visitor.browser().back();
            visitor.presses("tr:nth-child(3) td:nth-child(4) .soft a");
            visitor.sees("#feed tbody tr", "9,000.0000000 USDC");
            visitor.sees("#feed", "8,000.0000000 USDC", "7,000.0000000 USDC");

            visitor.opens("#/destinations");
            visitor.sees("#page", "failing", "bot was kicked", "the oldest for");
            assertThat(visitor.saves("a[download]"))
                    .containsPattern(",messages,failing,.*,[1-9]\\d*,2.*bot was kicked");
            visitor.looksRight("destinations");

            visitor.opens("#/tables/usdc/hourly");
            visitor.sees("#page", "ledgers missing", "2 rows, and no more");
            Files.delete(dir.resolve("data/contracts/oracle.yaml"));
            rig.restart("HISTORY_URL=" + rig.rpc.lakeUrl());
            visitor.sees("#page", "Whole since ledger", "7 rows, and no more");
            visitor.enters(
                    "input[name$=hour]", visitor.browser().text("tbody td").strip());
            visitor.sees("#page", ":00 UTC", "1 row, and no more");
        }
    }

    @Test
    void tablesSortPageAndPlot() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL);
                Visitor visitor = new Visitor(rig)) {
            rig.withoutMimir();
            rig.write("contracts/coin.yaml", "extends: sep41-token\nid: " + Market.TOKEN + """

                    types: {amount: {decimals: 7, symbol: USDC}}
                    tables: {daily: {event: transfer, key: {day: event.day}, add: {volume: amount}, count: transfers}}
                    """);
            rig.write(
                    "contracts/purse.yaml",
                    "wallets: " + Market.PAYEE + "\ntokens: {" + Market.TOKEN + ": {decimals: 2, symbol: OWN}}\n"
                            + "tables: {got: {event: transfer, key: {token: asset}, add: {total: amount}}}");
            rig.start();
            Instant first = Instant.parse("2026-01-01T12:00:00Z");
            for (int day = 0; day < 60; day++) {
                rig.closeAt(
                        first.plus(Duration.ofDays(day == 59 ? 61 : day)),
                        TokenScenario.transfer(Market.TOKEN, day == 1 ? 1 : 0));
            }
            rig.untilCaughtUp();

            visitor.opens("#/tables");
            visitor.presses("[href$=daily]");
            visitor.sees(
                    "#page",
                    "50 rows shown",
                    "Whole since ledger",
                    "the greatest is 25,000.0000000 USDC",
                    "2026-01-01",
                    "2026-03-03");
            assertThat(visitor.value("document.querySelectorAll('#plot rect').length"))
                    .as("days with no row keep their places")
                    .isEqualTo("62");
            visitor.presses("th:nth-child(2) button");
            visitor.sees("tbody tr", "2026-01-02", "25,000.0000000 USDC");
            visitor.presses(".more");
            visitor.seesRows("#page", 60);
            visitor.looksRight("table");
            assertThat(visitor.downloads("a[download]"))
                    .contains("transfers\r\n2026-01-02,25000.0000000,1\r\n")
                    .hasLineCount(61);
            visitor.browser().reload();
            visitor.sees("tbody tr", "2026-01-02");
            visitor.enters("input[name$=day]", "2026-01-05");
            visitor.seesRows("#page", 1);

            visitor.opens("#/tables/purse/got");
            visitor.sees("tbody", "2,500,000,000.00 OWN");
            visitor.opens("#/tables/purse/none");
            visitor.sees("#page", "There is no such table");
        }
    }

    @Test
    void theApiPageOffersOnlyWhatCanBeTried() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start();
                Visitor visitor = new Visitor(rig)) {
            visitor.browser().open(rig.url() + "/docs");
            visitor.sees("#swagger-ui", "/events/stream", "/tables");
            assertThat(visitor.value(
                            "[...document.querySelectorAll('[data-path]')].map(path => path.dataset.path).join()"))
                    .contains("/tables/{contract}/{table}")
                    .doesNotContain("/streams", "/accounts", "/tokens");
            visitor.presses("#operations-events-followEvents .opblock-summary-control");
            visitor.sees("#operations-events-followEvents", "curl -N", "Parameters");
            assertThat(visitor.browser().text("#operations-events-followEvents"))
                    .doesNotContain("Try it out");
            visitor.presses("#operations-events-listEvents .opblock-summary-control");
            visitor.sees("#operations-events-listEvents", "Try it out", "\"name\": \"transfer\"");
            visitor.presses("#operations-events-listEvents .try-out__btn");
            visitor.presses("#operations-events-listEvents .execute");
            visitor.sees("#operations-events-listEvents .request-url", "/events?order=desc&limit=50");

            visitor.browser().emulate(1200, 900, "dark");
            rig.until(() -> assertThat(visitor.value("getComputedStyle(document.documentElement).backgroundColor"))
                    .isEqualTo("rgb(28, 32, 34)"));
            visitor.browser().screenshot("docs");
            visitor.presses("nav a");
            visitor.sees("#health", "Healthy");
        }
    }
}
