package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class AlertFileTest {
    private static final String CONTRACT = Vals.contract("own");
    private static final String A = Vals.account("a");
    private static final String HEAD = "id: " + CONTRACT + "\nlists: {team: [" + A + "]}\n" + """
            types: {price: {type: i128, decimals: 2}}
            events:
              pay:
                topics: {to: address}
                fields: {amount: price, fund: {fields: {size: u32}}, quotes: {items: {tuple: {asset: text, price: price}}}, ids: {items: u32}, extra: map}
              odd: {fields: {not: u32, amount: u32}}
              plain: {fields: {from: address}}
            """;
    private static final MockEvent PAY = MockEvent.of(
            CONTRACT,
            "pay",
            List.of(Vals.address(A)),
            Vals.struct(Map.of(
                    "amount", Vals.i128(250),
                    "fund", Vals.struct(Map.of("size", Vals.u32(7))),
                    "quotes", Scv.toVec(List.of(quote("XLM", 10), quote("USDC", 100))),
                    "ids", Scv.toVec(List.of(Vals.u32(1), Vals.u32(5))),
                    "extra", Vals.struct(Map.of("side", Vals.text("buy"))))));

    @TempDir
    Path dir;

    private static SCVal quote(String asset, long price) {
        return Scv.toVec(List.of(Vals.text(asset), Vals.i128(price)));
    }

    private Alerting ofBlend(String when) throws IOException {
        return Alerts.file(
                dir,
                "extends: blend-pool\nid: " + CONTRACT + "\nalerts: {a: {events: new_auction, when: {" + when + "}}}");
    }

    @Test
    void aPathIntoTheEntriesOfAMapIsRefusedAndSomeReachesThem() throws IOException {
        for (String path : List.of("auction_data.lot.key", "auction_data.lot.value", "auction_data.bid." + CONTRACT)) {
            assertThatThrownBy(() -> ofBlend(path + ": 5"))
                    .hasMessageContaining("own.yaml:3: `" + path + "` would never match");
        }
        for (String path : List.of("extra.key", "extra.0", "extra." + A)) {
            assertThatThrownBy(() -> read("{when: {" + path + ": 5}}")).hasMessageContaining("would never match");
        }
        SCVal lot = Scv.toMap(new LinkedHashMap<>(Map.of(Vals.address(CONTRACT), Vals.i128(500))));
        MockEvent auction = MockEvent.of(
                CONTRACT,
                "new_auction",
                List.of(Vals.u32(0), Vals.address(A)),
                Scv.toVec(List.of(Vals.u32(50), Vals.struct(Map.of("bid", lot, "lot", lot, "block", Vals.u32(1))))));
        assertThat(hears(ofBlend("auction_data.lot: {some: {key: " + CONTRACT + ", value: {atLeast: 500}}}"), auction))
                .isTrue();
        assertThat(hears(ofBlend("auction_data.lot: {some: {key: " + CONTRACT + ", value: {above: 500}}}"), auction))
                .isFalse();
        assertThat(hears(read("{when: {extra: {some: {key: side, value: buy}}}}"), PAY))
                .isTrue();
    }

    @Test
    void aHashCanBeCopiedFromAMessageWhateverTypeItsFieldHas() throws IOException {
        String hash = "ab" + "1234567890".repeat(6) + "cd";
        SCVal code = Scv.toVec(
                List.of(Scv.toSymbol("Wasm"), Scv.toBytes(HexFormat.of().parseHex(hash))));
        MessageRenderer renderer = new MessageRenderer(Configs.of());
        for (String name : List.of("executable_update", "undefined")) {
            Alerting alerting = Alerts.file(dir, "id: " + CONTRACT + "\nevents: {executable_update: {}}");
            DecodedEvent event = alerting.schema()
                    .decode(Events.at(
                            1, 0, MockEvent.of(CONTRACT, name, List.of(code, code), Vals.text("call 1234567890"))));
            assertThat(renderer.render(alerting, event, Map.of()).text())
                    .contains(hash)
                    .doesNotContain("call 1234567890");
        }
    }

    private Alerting read(String alert) throws IOException {
        return Alerts.file(dir, HEAD + "alerts: {a: " + alert.replace("<A>", A).replace("<C>", CONTRACT) + "}");
    }

    private static boolean hears(Alerting alerting, MockEvent event) {
        return alerting.alerts().get(0).hears(alerting.schema().decode(Events.at(1, 0, event)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {to: {in: team}}                                            | true
        {not: {to: {in: team}}}                                     | false
        {to: {in: [<C>]}}                                           | false
        {amount: {in: [1, 2.5]}}                                    | true
        {any: [{amount: 9}, {to: <A>}]}                             | true
        {any: [{amount: 9}, {to: <A>, amount: 8}]}                  | false
        {any: {amount: 9, to: <A>}}                                 | true
        {all: [{amount: {above: 2}}, {any: [{fund.size: 7}]}]}      | true
        {not: {amount: 2.5, fund.size: 8}}                          | true
        {not: [{amount: 2.5}, {fund.size: 8}]}                      | false
        {quotes: {some: {asset: USDC, price: {below: 0.98}}}}       | false
        {quotes: {some: {asset: XLM, price: {below: 0.98}}}}        | true
        {ids: {some: {above: 1, below: 5}}}                         | false
        {ids: {some: 5}}                                            | true
        {extra.side: buy}                                           | true
        {event.contractId: <C>}                                     | true
        {from: <A>}                                                 | false
        {not: {from: <A>}}                                          | true
        """)
    void conditions(String when, boolean holds) throws IOException {
        assertThat(hears(read("{events: [pay, plain], when: " + when + "}"), PAY))
                .isEqualTo(holds);
    }

    @Test
    void aFieldNamedLikeAKeyIsStillThatField() throws IOException {
        Alerting alerting = read("{events: odd, when: {not: 3}}");
        IntFunction<MockEvent> odd = n -> MockEvent.of(
                CONTRACT, "odd", List.of(), Vals.struct(Map.of("not", Vals.u32(n), "amount", Vals.u32(1))));
        assertThat(List.of(hears(alerting, odd.apply(3)), hears(alerting, odd.apply(4))))
                .containsExactly(true, false);
    }

    @Test
    void aFileWithNoEventsHearsThemByTheirFirstTopicAndAnUpgradeOnlyByName() throws IOException {
        MockEvent upgrade =
                MockEvent.of(CONTRACT, "executable_update", List.of(Vals.text("a"), Vals.text("b")), Scv.toVoid());
        Map<String, List<Boolean>> heard = new HashMap<>();
        for (String alert : List.of("{}", "{events: pay}", "{events: [other, executable_update]}")) {
            Alerting alerting = Alerts.file(dir, "id: " + CONTRACT + "\nalerts: {a: " + alert + "}");
            heard.put(alert, List.of(hears(alerting, PAY), hears(alerting, upgrade)));
        }
        assertThat(heard)
                .containsEntry("{}", List.of(true, false))
                .containsEntry("{events: pay}", List.of(true, false))
                .containsEntry("{events: [other, executable_update]}", List.of(false, true));
    }

    @Test
    void onlyWhatDecidesWhenItFiresChangesItsFingerprint() throws IOException {
        String before = read("{events: pay, digest: 24h, when: {amount: 1}}")
                .alerts()
                .get(0)
                .fingerprint();
        assertThat(read("{events: [pay], when: {amount: 1.0}, digest: 1 Day, template: x, destinations: {chat: 5}}")
                        .alerts()
                        .get(0)
                        .fingerprint())
                .isEqualTo(before);
        assertThat(read("{events: pay, digest: 24h, when: {amount: 2}}")
                        .alerts()
                        .get(0)
                        .fingerprint())
                .isNotEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        {events: pey}                                              | there is no event `pey`; this file has pay, odd, plain
        {events: []}                                               | has no event to look at
        {events: pay, when: {quotes.price: 1}}                     | or `quotes: {some: …}`
        {events: pay, when: {fund.sise: 1}}                        | it has to, amount, fund.size
        {events: pay, when: {to: {in: teem}}}                      | one of `lists`: team
        {events: pay, when: {amount: {some: 1}}}                   | some needs a list
        {events: pay, when: {any: []}}                             | any has no condition
        {absent: 15}                                               | with its unit
        {digest: 400d}                                             | from 1s to 366d
        {digest: 1h, sum: amount}                                  | other decimals
        {events: pay, digest: 1h, sum: to}                         | a sum or a change needs an integer field
        {over: {window: 1m, count: 5}}                             | needs a comparison
        {over: {window: 1m, count: {below: 5}}}                    | use `absent`
        {over: {window: 1m, by: who, count: {above: 5}}}           | none of these events has a field `who`
        {absent: 1m, template: '{{amount}}'}                       | the fields are alert.name, alert.since
        {template: '{{alert.count}}'}                              | {{alert.count}}, which does not exist
        {destinations: {kafka: 'host:9092'}}                       | kafka is written
        {destinations: {kafka: {brokers: host, topic: t}}}         | must be host:port
        {destinations: {kafka: {brokers: 'h:1', topic: t, properties: {acks: 1}}}}        | the relay's to set
        {destinations: {kafka: {brokers: 'h:1', topic: t, properties: {linger: 1}}}}      | no property `linger`
        {destinations: {kafka: {brokers: 'h:1', topic: t, properties: {linger.ms: x}}}}   | linger.ms must be
        """)
    void aMistakeNamesItsLineAndCause(String alert, String cause) {
        assertThatThrownBy(() -> read(alert))
                .hasMessageContaining("own.yaml:10: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aSymbolIsNoPartOfIt() throws IOException {
        String alert =
                "{events: pay, when: {any: [{amount: 1}, {quotes: {some: {price: 2}}}]}, over: {window: 1h, sum: {amount: {above: 1}}}}";
        Alerting other = Alerts.file(
                dir, HEAD.replace("decimals: 2", "decimals: 2, symbol: USD") + "alerts: {a: " + alert + "}");
        assertThat(other.alerts().get(0).fingerprint())
                .isEqualTo(read(alert).alerts().get(0).fingerprint());
    }

    @Test
    void aWeekBeginsOnMonday() {
        long friday = Instant.parse("2026-08-21T10:00:00Z").toEpochMilli();
        assertThat(Instant.ofEpochMilli(Spans.startOf(Duration.ofDays(7), friday)))
                .hasToString("2026-08-17T00:00:00Z");
    }
}
