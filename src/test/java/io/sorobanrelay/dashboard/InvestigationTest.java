package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Browser;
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

            visitor.searches("S" + "A".repeat(55));
            visitor.sees("#search", "secret key");
            assertThat(visitor.value("location.hash")).isEqualTo("#/subject/7");
            visitor.searches(StrKeys.shorten(Vals.account("payee1")));
            visitor.sees("#feed", "7,000.0000000 USDC");
            visitor.opens("#/events?contract=treasury&address=" + Vals.account("payee2"));
            visitor.sees("#feed", "9,000.0000000 USDC", "1 event, and no more");
            visitor.enters("[name=address]", "");
            visitor.enters("[name=value]", "8000");
            visitor.sees("#feed", "8,000.0000000 USDC", "1 event, and no more");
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
            visitor.enters("input[name$=at]", "> 2026-06-20");
            visitor.sees("#page", "No row matches");
            visitor.enters("input[name$=at]", "< 2026-06-21");
            visitor.seesRows("#page", 1);
            visitor.enters("input[name$=at]", "19.06.2026");
            visitor.sees("#page", "write a time as");

            visitor.opens("#/alerts");
            visitor.sees(
                    "tr:nth-child(3)",
                    "outflow",
                    "firing",
                    "Fires when the total amount is at least 20000 within 10 minutes.");
            visitor.sees("tbody tr", "watching", "It fires when its rule is met");
            assertThat(visitor.saves("a[download]"))
                    .startsWith("name,contract,kind,state,")
                    .contains("\r\noutflow,treasury,over,firing,");
            visitor.looksRight("alerts");
            visitor.presses("tr:nth-child(3) td:nth-child(4) a");
            visitor.sees("#page", "outflow on treasury", "still holds", "Total amount\n24,000.0000000");
            visitor.seesRows("#causes", 3);
            visitor.sees("#causes", "9,000.0000000 USDC", "8,000.0000000 USDC", "7,000.0000000 USDC");
            visitor.looksRight("firing");
            visitor.presses(".facts [href*=firings]");
            visitor.sees("#page", "24,000.0000000", "1 firing, and no more");
            visitor.enters("[name=alert]", "");
            visitor.seesRows("#page", 3);
            visitor.looksRight("firings");
            visitor.opens("#/firings/999");
            visitor.sees("#page", "there is no such firing");

            team.calls().values().forEach(calls -> rig.chain.call(Scenario.CALLER, calls, List.of()));
            visitor.presses("nav [href$=storage]");
            visitor.sees("#now", "admin", StrKeys.shorten(Scenario.CALLER));
            visitor.sees("#changes tbody tr", "updated", StrKeys.shorten(TREASURY), StrKeys.shorten(Scenario.CALLER));
            visitor.looksRight("storage");
            visitor.presses("nav [href$=calls]");
            visitor.seesRows("#calls", 2);
            visitor.looksRight("calls");
            visitor.chooses("[name=failed]", "true");
            visitor.sees("#calls", "set_admin", "failed", "#4", "1 call, and no more");
            assertThat(visitor.downloads("#calls a[download]")).hasLineCount(2).endsWith(",false\r\n");
            visitor.presses("nav [href$=balances]");
            visitor.sees("tbody", StrKeys.shorten(TREASURY), "26,000.0000000 USDC");
            visitor.looksRight("balances");

            visitor.opens("#/destinations");
            visitor.sees("#page", "failing", "bot was kicked", "the oldest for");
            assertThat(visitor.saves("a[download]"))
                    .containsPattern(",messages,failing,.*,[1-9]\\d*,2.*bot was kicked");
            visitor.looksRight("destinations");

            visitor.opens("#/tables/usdc/hourly");
            visitor.sees("#page", "ledgers missing", "2 rows, and no more");
            Files.delete(dir.resolve("data/contracts/oracle.yaml"));
            rig.restart("HISTORY_URL=" + rig.rpc.lakeUrl());
            visitor.sees("#page", "Complete from ledger", "7 rows, and no more");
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
                    "Complete from ledger",
                    "volume by day (UTC)",
                    "2026-03-03: volume 250.0000000 USDC");
            visitor.focuses("#plot input");
            visitor.browser().type(Browser.LEFT);
            visitor.sees(".reading", "2026-03-02: no row");
            visitor.value(
                    "(box => document.querySelector('.plot').dispatchEvent(new PointerEvent('pointerdown', {clientX: box.left + box.width * 1.5 / 62})))(document.querySelector('.u-over').getBoundingClientRect())");
            visitor.sees(".reading", "2026-01-02: volume 25,000.0000000 USDC");
            visitor.presses("th:nth-child(2) button");
            visitor.sees("tbody tr", "2026-01-02", "25,000.0000000 USDC");
            assertThat(visitor.value("document.activeElement.textContent")).isEqualTo("volume");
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
            visitor.enters("input[name$=day]", "");
            visitor.enters("input[name$=volume]", "< 0");
            visitor.sees("#page", "No row matches");
            visitor.enters("input[name$=volume]", "");
            visitor.enters("input[name$=day]", "> 2026-02-26");
            visitor.seesRows("#page", 3);
            visitor.enters("input[name$=day]", "");
            visitor.enters("input[name$=volume]", "> 9 000 usdc");
            visitor.sees("#page", "2026-01-02", "1 row, and no more");

            // A row from the second page moves to the first, and the rows, the plot and the CSV follow.
            visitor.opens("#/tables/coin/daily?order=-transfers");
            visitor.seesRows("#page", 50);
            rig.closeAt(first.plus(Duration.ofDays(61)), TokenScenario.transfer(Market.TOKEN, 0));
            visitor.sees("tbody tr", "2026-03-03", "500.0000000 USDC");
            assertThat(visitor.browser().text(".reading")).contains("500.0000000 USDC");
            assertThat(visitor.downloads("a[download]")).contains("2026-03-03,500.0000000,2");
            visitor.presses(".more");
            visitor.sees("#page", "60 rows, and no more");

            visitor.opens("#/tables/purse/got");
            visitor.sees("tbody", "2,500,000,000.00 OWN");
            visitor.opens("#/tables/purse/none");
            visitor.sees("#page", "There is no such table");
        }
    }

    @Test
    void aFilterTakesWhatThePageShowsAndTokensSortByTheirShownAmounts() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.withoutMimir();
            String fine = Vals.contract("fine");
            rig.write(
                    "contracts/purse.yaml",
                    "wallets: " + TREASURY + "\ntokens: {" + fine + ": {decimals: 18, symbol: FINE}}\n"
                            + "tables: {got: {event: transfer, key: {asset: asset, from: from}, add: {total: amount}}}");
            String payer = Vals.account("payer");
            rig.start()
                    .emit(
                            TeamScenario.payment(
                                    TokenScenario.USDC.contractId(Network.TESTNET), payer, TREASURY, 39_111),
                            MockEvent.of(
                                    Asset.NATIVE.contractId(Network.TESTNET),
                                    "transfer",
                                    List.of(Vals.address(Market.PAYEE), Vals.address(TREASURY), Vals.text("native")),
                                    Vals.i128(90_000_000_000L)),
                            MockEvent.of(
                                    fine,
                                    "transfer",
                                    List.of(Vals.address(Market.PAYEE), Vals.address(TREASURY)),
                                    Vals.i128(5_000_000_000_000_000_000L)));
            visitor.opens("#/tables/purse/got?order=-total");
            visitor.sees("tr:nth-child(3)", "5.000000000000000000 FINE");
            visitor.sees("tbody tr", "39,111.0000000 USDC");
            for (List<String> typed : List.of(
                    List.of("asset", "usdc", "39,111"),
                    List.of("asset", "XLM", "9,000"),
                    List.of("asset", "FINE", "5.000"),
                    List.of("total", "9000", "9,000"),
                    List.of("total", "< 6", "5.000"),
                    List.of("from", StrKeys.shorten(payer), "39,111"))) {
                String field = "input[name$=" + typed.get(0) + "]";
                visitor.enters(field, typed.get(1));
                visitor.sees("#page", "1 row, and no more", typed.get(2));
                if (typed.get(0).equals("total")) {
                    assertThat(visitor.browser().text("#page")).doesNotContain("CSV");
                } else {
                    assertThat(visitor.downloads("a[download]"))
                            .as(typed.toString())
                            .hasLineCount(2);
                }
                visitor.enters(field, "");
                visitor.seesRows("#page", 3);
            }
            for (String none : List.of("< 0", "0", "5 XLM", "5-10", "> 6 and < 7", "1".repeat(40) + "x!")) {
                visitor.enters("input[name$=total]", none);
                visitor.sees("#page", "No row matches");
            }
        }
    }

    @Test
    void openHighLowAndCloseAreDrawnAsCandles() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.withoutMimir();
            rig.write("contracts/feed.yaml", "id: " + Market.TOKEN + """

events: {tick: {value: bare, fields: {price: {type: i128, decimals: 2}}}}
tables: {candles: {event: tick, key: {feed: event.contractId, at: event.5m}, first: {open: price}, max: {high: price}, min: {low: price}, last: {close: price}},
                      ticks: {event: tick, key: {at: event.closedAt}, last: {price: price}}}
""");
            rig.start();
            for (int minute = 0; minute < 100; minute++) {
                rig.closeAt(
                        Instant.parse("2026-01-01T12:00:05Z").plusSeconds(60L * minute),
                        MockEvent.of(Market.TOKEN, "tick", List.of(), Vals.i128(1000 + minute * 37 % 101)));
            }
            visitor.opens("#/tables/feed/candles");
            visitor.sees(
                    "#plot",
                    "open, high, low and close over time",
                    "2026-01-01 13:35: open 10.81, high 10.91, low 10.17, close 10.27");
            visitor.looksRight("candles");
            visitor.chooses("[name=plot]", "close");
            visitor.sees("#plot", "13:35: close 10.27");
            visitor.opens("#/tables/feed/ticks?order=-at");
            visitor.sees("#plot", "13:39:05: price 10.27");
            visitor.enters("input[name$=at]", "> 2026-01-01");
            visitor.sees("#page", "No row matches");
            visitor.enters("input[name$=at]", "2026-01-01 12:00..2026-01-01 12:03");
            visitor.seesRows("#page", 3);

            // A query that fails keeps its last rows.
            String query = "id: " + Market.TOKEN
                    + "\nevents: {tick: {value: bare, fields: {price: i128}}}\ntables: {each: {key: [price], sql: select price from feed_tick where price > 5000}}";
            rig.edit("feed.yaml", query, "feed");
            MockEvent high = MockEvent.of(Market.TOKEN, "tick", List.of(), Vals.i128(6000));
            rig.emit(high);
            visitor.opens("#/tables/feed/each");
            visitor.sees("#page", "Live", "1 row, and no more");
            rig.emit(high);
            visitor.sees("#page", "May be out of date: the table is stale");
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
            assertThat(visitor.value("getComputedStyle(document.activeElement).outlineStyle"))
                    .isEqualTo("solid");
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
