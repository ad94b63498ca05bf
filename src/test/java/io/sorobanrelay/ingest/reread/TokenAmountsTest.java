package io.sorobanrelay.ingest.reread;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.plugin.tricklepay.StreamScenario;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Soroswap;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Amounts whose token an event names, and what becomes of them when that token answers late. */
@Tag("long")
class TokenAmountsTest {
    private static final String PAIR = Vals.contract("pair");
    private static final String LATE = Vals.contract("late");
    private static final String TRADER = Vals.account("trader");
    private static final String PAIRS = """
            extends: soroswap-pair
            discover: {contract: factory, event: new_pair, field: pair, keep: [token_0, token_1]}
            destinations: {chat: "@pairs"}
            types: {token0: {decimals: 3, token: token_0}, token1: {token: token_1}}
            events:
              swap: {computed: {rate: {formula: amount_1_out / amount_0_in, decimals: 2}}}
            tables:
              rates: {event: swap, key: {pair: event.contractId}, count: swaps, add: {sold: amount_0_in, rates: rate}, first: {opening: rate}, last: {bought: amount_1_out}}
              small: {event: swap, when: {not: {amount_1_out: {atLeast: 5}}}, count: swaps}
            alerts:
              any: {events: swap, template: "{{amount_0_in}} for {{amount_1_out}} at {{rate}}"}
              large: {events: swap, when: {amount_1_out: {atLeast: 5}}, template: "large {{amount_1_out}}"}
              small: {events: swap, when: {not: {amount_1_out: {atLeast: 5}}}, template: "small {{amount_1_out}}"}
            """;

    @TempDir
    Path dir;

    /** The pair's first token has one decimal. Its second does not answer yet. */
    private Rig rig(Dialect dialect, String pairs, String... settings) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/factory.yaml", Soroswap.FACTORY_FILE);
        rig.write("contracts/pairs.yaml", pairs);
        String first = Soroswap.deployToken(rig.chain, "first", 1, "ONE");
        rig.start(settings);
        rig.emit(
                Soroswap.newPair(PAIR, first, LATE),
                TeamScenario.swap(PAIR, TRADER, 20, 800),
                TeamScenario.swap(PAIR, TRADER, 10, 300));
        rig.settle();
        return rig;
    }

    private static void answer(Rig rig) {
        Soroswap.deployToken(rig.chain, "late", 2, "<b>t.me/x");
        rig.clock.advance(Duration.ofHours(6));
    }

    private static List<String> told(Rig rig) {
        return rig.chat("@pairs").stream()
                .map(text -> text.lines().findFirst().orElseThrow())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void untilItsTokenAnswersAnAmountIsInBaseUnitsAndNothingIsConcludedFromItAndThenAllIsPutRightOnce(Dialect dialect) {
        try (Rig rig = rig(dialect, PAIRS)) {
            assertThat(told(rig)).containsExactly("2.0 ONE for 800 base units at", "1.0 ONE for 300 base units at");
            JsonNode event = rig.events("contract=pairs").get(0);
            assertThat(event.at("/fields/token_1").asText()).isEqualTo(LATE);
            assertThat(event.at("/fields/rate").isNull()).isTrue();
            assertThat(event.at("/units/amount_1_out")).hasToString("{\"decimals\":0,\"symbol\":\"base units\"}");
            assertThat(rig.table("pairs/rates")).containsExactly("live", PAIR + " 2 30 0 null 300");
            assertThat(rig.table("pairs/small")).containsExactly("live");
            assertThat(rig.getJson("/tables/pairs/rates").path("warning").asText())
                    .contains(LATE + " has not given them yet");
            assertThat(rig.get("/tables/pairs/rates.csv").body()).endsWith(",2,3.0,0.00,,300 base units\r\n");
            rig.until(() -> assertThat(rig.getJson("/health").path("warnings").toString())
                    .contains("have not given their decimals"));

            rig.restart();
            answer(rig);
            rig.until(() ->
                    assertThat(rig.count("waits") + rig.count("wanted_facts")).isZero());
            rig.restart().settle();

            assertThat(told(rig).subList(2, told(rig).size()))
                    .containsExactlyInAnyOrder("large 8.00 <b>t.me/x", "small 3.00 <b>t.me/x");
            assertThat(rig.posts.get(2).text()).doesNotContain("t.me/x");
            assertThat(rig.table("pairs/rates")).containsExactly("live", PAIR + " 2 30 700 400 300");
            assertThat(rig.table("pairs/small")).containsExactly("live", "1");
            JsonNode page = new OpenApi(rig).check("/tables/{contract}/{table}", "/tables/pairs/rates", 200);
            assertThat(page.has("warning")).isFalse();
            assertThat(List.of(
                            page.at("/units/0/sold/decimals").asInt(),
                            page.at("/units/0/bought/decimals").asInt()))
                    .containsExactly(1, 2);
            assertThat(rig.events("contract=pairs").get(0).at("/fields/rate").asText())
                    .isEqualTo("400");
            assertThat(rig.count("pairs_swap where rate in (400, 300) and token_1 = '" + LATE + "'"))
                    .isEqualTo(2);
            assertThat(rig.count("pairs_swap")).isEqualTo(2);
            assertThat(rig.count("relay_tokens where address = '" + LATE + "' and decimals = 2"))
                    .isOne();
            assertThat(Cli.run(rig, "export", "--contract", "pairs").succeeded().out())
                    .contains(",2.0,0.00,0.0,8.00,");
            assertThat(rig.getJson("/health").path("warnings").toString()).doesNotContain("decimals");
        }
    }

    @Test
    void aMoveHasItsValuesInOrderWhenTheirTokenAnswersLate() {
        String alerts = """
                alerts:
                  drop: {events: swap, over: {window: 30d, fall: {rate: 20%}}, template: "{{alert.from}} to {{alert.to}}"}
                """;
        try (Rig rig = rig(Dialect.SQLITE, PAIRS.substring(0, PAIRS.indexOf("alerts:")) + alerts)) {

            answer(rig);
            rig.emit(TeamScenario.swap(PAIR, TRADER, 10, 200));

            rig.until(() -> assertThat(told(rig)).containsExactly("4.00 to 3.00", "4.00 to 2.00"));
        }
    }

    /** The clock has stood still since its alerts began. */
    private Rig withAlertsLater(String file) {
        Rig rig = rig(Dialect.SQLITE, file.substring(0, file.indexOf("alerts:")) + "alerts: {none: {events: skim}}");
        rig.stop();
        rig.write("contracts/pairs.yaml", file);
        return rig.start();
    }

    @Test
    void anAlertOnRowsWaitsForATokenThatAnswersLate() {
        String alerts = """
                alerts:
                  thin: {table: rates, when: {rates: {below: 1}}, template: thin}
                  rich: {table: rates, when: {rates: {above: 6}}, template: "rich {{rates}}"}
                """;
        try (Rig rig = withAlertsLater(PAIRS.substring(0, PAIRS.indexOf("alerts:")) + alerts)) {
            rig.untilStill(() ->
                    assertThat(rig.getJson("/alerts").findValuesAsText("state")).containsExactly("armed", "armed"));
            Soroswap.deployToken(rig.chain, "late", 2, "LATE");

            rig.restart().untilStill(() -> assertThat(told(rig)).containsExactly("rich 7.00"));
        }
    }

    @Test
    void aTokenThatNeverAnswersHoldsOnlyTheRowsThatItCouldChangeAndOnlyForAWhile() {
        String file = PAIRS.substring(0, PAIRS.indexOf("tables:")) + """
                tables:
                  rates: {event: swap, add: {total: rate}, count: swaps}
                  copy: {key: [], sql: select swaps from pairs_rates}
                  sure:
                    - {event: swap, count: swaps}
                    - {event: swap, when: {amount_0_in: {above: 9}, amount_1_out: {above: 0}}, count: swaps}
                alerts:
                  rates: {table: rates, when: {swaps: 2}, template: rates}
                  copy: {table: copy, when: {swaps: 2}, template: copy}
                  sure: {table: sure, when: {swaps: 2}, template: sure}
                """;
        try (Rig rig = withAlertsLater(file)) {
            rig.untilStill(() -> assertThat(told(rig)).containsExactly("sure"));
            assertThat(rig.getJson("/tables/pairs/sure").has("warning")).isFalse();
            rig.untilStill(() -> assertThat(rig.get("/alerts").body()).contains("its table copy waits for a token"));

            rig.clock.advance(Duration.ofMinutes(3));

            rig.until(() -> assertThat(told(rig)).containsExactlyInAnyOrder("sure", "rates", "copy"));
            assertThat(rig.chat("@pairs").subList(1, 3)).allMatch(text -> text.contains("not fully counted"));
        }
    }

    @Test
    void aFieldIsNotKeptUntilTheFactoryThatHasItIsInForce() {
        try (Rig rig = rig(Dialect.SQLITE, PAIRS)) {
            String wider = Soroswap.FACTORY_FILE + "\nevents: {new_pair: {fields: {fee: 'u32?'}}}";
            rig.write("contracts/factory.yaml", wider + "\nalerts: {a: {events: typo}}");
            rig.untilHealth(503, "typo");
            rig.write("contracts/pairs.yaml", PAIRS.replace("token_1]", "token_1, fee]"));
            rig.untilHealth(503, "it keeps fee, but the version of factory that is in force");

            rig.write("contracts/factory.yaml", wider);

            rig.untilHealth(200);
            rig.until(() -> assertThat(rig.count("kept_fields")).isEqualTo(3));
        }
    }

    @Test
    void aTokenThatHangsHoldsUpNoPage() {
        CountDownLatch answers = new CountDownLatch(1);
        try (Rig rig = rig(Dialect.SQLITE, PAIRS)) {
            String slow = Soroswap.deployToken(rig.chain, "slow", 1, "SLOW");
            rig.rpc.intercept(
                    (method, params, exchange) -> method.equals("simulateTransaction") && !World.stall(answers));
            rig.emit(
                    Soroswap.newPair(Vals.contract("other"), slow, slow),
                    TeamScenario.swap(Vals.contract("other"), TRADER, 10, 70));
            rig.settle();
            assertThat(told(rig)).endsWith("10 base units for 70 base units at");
            answers.countDown();
            rig.until(() -> assertThat(told(rig)).endsWith("large 7.0 SLOW"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void retentionDoesNotWaitForATokenAndTheTableThenSaysWhatItLacks(Dialect dialect) {
        try (Rig rig = rig(dialect, PAIRS, "EVENT_RETENTION_DAYS=1")) {
            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());
            assertThat(rig.count("waits")).isEqualTo(2);
            answer(rig);
            rig.until(() -> assertThat(rig.count("waits")).isZero());
            assertThat(rig.getJson("/tables/pairs/rates").at("/missing/0/from").asLong())
                    .isEqualTo(World.START + 1);
            rig.emit(TeamScenario.swap(PAIR, TRADER, 10, 600));
            rig.until(() -> assertThat(told(rig)).contains("1.0 ONE for 6.00 <b>t.me/x at 6.00"));
        }
    }

    @ParameterizedTest
    @EachDialect
    void keepAndFormulasThatAnEditAddsOrChangesReachTheStoredEventsAndLeaveOtherTablesAlone(Dialect dialect) {
        String plain =
                "extends: soroswap-pair\ndiscover: {contract: factory, event: new_pair, field: pair}\ntables: {sold: {event: swap, count: swaps}}";
        try (Rig rig = rig(dialect, plain)) {
            answer(rig);
            String version = "select id from readers where kind = 'TABLE' and name = 'sold'";
            long before = rig.rows(version).get(0).number("id");
            String richer = PAIRS.replace("tables:\n", "tables:\n  sold: {event: swap, count: swaps}\n");
            rig.edit("pairs.yaml", richer, "pairs");
            rig.until(() -> assertThat(rig.table("pairs/rates")).containsExactly("live", PAIR + " 2 30 700 400 300"));
            rig.until(() -> assertThat(rig.getJson("/tables/pairs/rates")
                            .at("/units/0/bought/decimals")
                            .asInt())
                    .isEqualTo(2));

            rig.edit("pairs.yaml", richer.replace("amount_1_out / amount_0_in", "amount_0_in / amount_1_out"), "pairs");
            rig.until(() -> assertThat(rig.table("pairs/rates")).containsExactly("live", PAIR + " 2 30 58 25 300"));
            rig.until(() ->
                    assertThat(rig.count("pairs_swap where rate in (25, 33)")).isEqualTo(2));
            assertThat(rig.rows(version).get(0).number("id")).isEqualTo(before);
            assertThat(told(rig)).isEmpty();
        }
    }

    @Test
    void aMapsAmountsAreInTheTokensOfItsKeysAndAreNeverSummedTogether() {
        try (Receiver hook = new Receiver();
                Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            rig.write("contracts/pool.yaml", "id: " + PAIR + """

                    destinations: {chat: "@pairs"}
                    events: {seized: {value: bare, fields: {lot: {keys: address, values: {type: i128, token: key}}}}}
                    tables: {lots: {event: seized, each: lot, add: {total: each.value}}}
                    alerts: {much: {each: lot, over: {window: 1h, sum: {each.value: {atLeast: 10}}}, template: "{{alert.sum.each.value}}"}}
                    """);
            LinkedHashMap<SCVal, SCVal> lot = new LinkedHashMap<>();
            String one = Soroswap.deployToken(rig.chain, "one", 1, "ONE");
            String two = Soroswap.deployToken(rig.chain, "two", 2, "TWO");
            lot.put(Vals.address(one), Vals.i128(60));
            lot.put(Vals.address(two), Vals.i128(400));
            rig.start("WEBHOOK_URL=" + hook.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)
                    .emit(Collections.nCopies(2, MockEvent.of(PAIR, "seized", List.of(), Scv.toMap(lot)))
                            .toArray(MockEvent[]::new));
            rig.settle();
            assertThat(told(rig)).containsExactly("12.0 ONE");
            assertThat(hook.calls.get(0).event().at("/units/each.value"))
                    .hasToString("{\"decimals\":1,\"symbol\":\"ONE\"}");
            assertThat(rig.table("pool/lots")).containsExactlyInAnyOrder("live", one + " 120", two + " 800");
        }
    }

    @Test
    void whatIsComputedFromOneTokensAmountsIsKeptApartLikeThemAndAnUntouchedSumIsZero() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            String one = Soroswap.deployToken(rig.chain, "one", 1, "ONE");
            String two = Soroswap.deployToken(rig.chain, "two", 2, "TWO");
            rig.write("contracts/coins.yaml", "ids: [" + one + ", " + two + "]" + """

                    destinations: {chat: "@pairs"}
                    events:
                      pay:
                        topics: {who: u32}
                        value: bare
                        fields: {amount: {type: i128, token: event.contractId}}
                        computed: {half: {formula: amount / 2, decimals: 0}, scaled: {formula: amount * who, decimals: 0}}
                    tables:
                      halves: {event: pay, add: {total: half}}
                      plain: {event: pay, add: {total: scaled}}
                      flows:
                        - {event: pay, add: {got: amount}}
                        - {event: pay, when: {who: 2}, add: {lost: amount}}
                    alerts:
                      much: {over: {window: 1h, sum: {half: {atLeast: 5}}}, template: "much {{alert.sum.half}}"}
                      jump: {over: {window: 1h, change: {scaled: 5%}}, template: jump}
                      clean: {table: flows, when: {lost: {below: 1}, got: {above: 5}}, template: "{{got}} less {{lost}}"}
                    """);
            rig.start().emit(new AlertModel.Pay(0, 1, 60).event(one), new AlertModel.Pay(0, 1, 400).event(two));
            rig.settle();

            assertThat(rig.table("coins/halves")).containsExactlyInAnyOrder("live", one + " 3", two + " 2");
            assertThat(rig.table("coins/plain")).containsExactly("live", "10");
            assertThat(rig.get("/tables/coins/flows.csv").body()).contains(one + ",6.0,0\r\n");
            rig.until(() -> assertThat(told(rig)).containsExactly("6.0 ONE less 0"));
        }
    }

    @Test
    void aStreamsMessagesAreInItsTokenAndAThresholdInBaseUnitsKeepsItsMeaning() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            rig.write(
                    "contracts/tricklepay-stream.yaml",
                    "events: {created: {when: {total_amount: {above: 50000000000}}}}");
            StreamScenario streams = new StreamScenario(rig.chain, StreamScenario.CONTRACT);
            rig.start("STREAM_CONTRACT_ID=" + StreamScenario.CONTRACT, "TELEGRAM_STREAM_CHAT_ID=@streams");
            rig.chain.run(time ->
                    streams.opening(Instant.parse("2026-08-21T10:00:00Z").getEpochSecond()));
            rig.settle();
            assertThat(rig.chat("@streams"))
                    .satisfiesExactly(
                            created -> assertThat(created)
                                    .contains(
                                            "9000.0000000 USDC of token",
                                            "Runs from 2026-08-21 11:00 UTC to 2026-09-20 10:00 UTC"),
                            withdrawn -> assertThat(withdrawn).contains("600.0000000 USDC by"),
                            withdrawn -> assertThat(withdrawn).contains("1250.0000000 USDC by"),
                            cancelled -> assertThat(cancelled).contains("Refunded: 600.0000000 USDC"));
            assertThat(rig.get("/events.csv?name=created").body()).contains(",90000000000,");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            keep: [token_0, token_1] | keep: [token_0]          | pairs.yaml:4: the amount amount_1_in of swap has `token: token_1`, but that event has no address field token_1
            keep: [token_0, token_1] | keep: [token_0, token1]  | pairs.yaml:2: new_pair has no field `token1`; it has pair, token_0
            contract: factory        | contract: plant          | pairs.yaml:2: `keep` needs the factory's file, but no file in CONTRACTS_DIR is named plant
            sold: amount_0_in        | sold: amount_0_in}, subtract: {sold: amount_1_in | amounts of different tokens cannot be put together in sold
            """)
    void aMistakeIsRefused(String right, String wrong, String cause) {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            world.write("contracts/factory.yaml", Soroswap.FACTORY_FILE);
            Path file = world.write("contracts/pairs.yaml", PAIRS.replace(right, wrong));
            Cli.run(world, "check", file.toString(), "--show", "0").assertFailed(1, cause);
        }
    }
}
