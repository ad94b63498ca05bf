package io.sorobanrelay.definition.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class ShapesTest {
    private static final String ID = Vals.contract("own");
    private static final SCVal ONE = Vals.i128(1);

    private static RawEvent event(SCVal value, SCVal... topics) {
        return Events.at(
                1,
                0,
                new MockEvent(
                        ID, Stream.of(topics).map(ScEncoder::base64).toList(), ScEncoder.base64(value), null, true));
    }

    private static SCVal vec(SCVal... items) {
        return Scv.toVec(List.of(items));
    }

    static JsonNode fields(DecodedEvent event) {
        assertThat(event.reading()).isInstanceOf(DecodedEvent.Matched.class);
        ObjectNode fields = Json.object();
        ((DecodedEvent.Matched) event.reading()).fields().forEach((name, value) -> fields.set(name, ScJson.of(value)));
        return fields;
    }

    private static String message(Alerting alerting, RawEvent raw) {
        return TelegramHtml.visibleText(new MessageRenderer(Configs.of())
                .render(alerting, alerting.schema().decode(raw), Map.of())
                .text());
    }

    @Test
    void theLongestMatchWinsInAnyOrderAndAStringMatchesLikeASymbol() {
        Schema schema = Alerts.of("own", """
                events:
                  swap: {match: [Pool, swap], value: bare, fields: {amount: i128}}
                  Pool: {topics: {what: any}}
                  unnamed: {match: [], topics: {who: address}}
                """).schema();
        assertThat(schema.decode(event(ONE, Vals.text("Pool"), Scv.toSymbol("swap")))
                        .name())
                .isEqualTo("swap");
        assertThat(schema.decode(event(ONE, Scv.toSymbol("Pool"), Vals.text("sync")))
                        .name())
                .isEqualTo("Pool");
        assertThat(schema.decode(event(ONE, Vals.address(ID))).name()).isEqualTo("unnamed");
        assertThat(schema.decode(event(Vals.u32(1), Vals.text("Pool"), Vals.text("swap")))
                        .reading())
                .isEqualTo(new DecodedEvent.Malformed("field amount is u32, not i128"));
        DecodedEvent other = schema.decode(event(ONE, Scv.toSymbol("other")));
        assertThat(other.name()).isEqualTo("other");
        assertThat(other.reading()).isInstanceOf(DecodedEvent.Unknown.class);
    }

    @Test
    void nestedValuesHaveNamesInTheApiAndInTemplates() {
        Alerting alerting = Alerts.of("own", """
                types:
                  quote: {tuple: {asset: any, price: price}}
                  price: {type: i128, decimals: 2}
                  fund: {fields: {asset: address, total: price}}
                events:
                  update:
                    topics: {at: {type: u64, time: ms}}
                    fields: {quotes: {items: quote}, fund: fund}
                    template: "{{at}} {{fund.total}}{{#quotes}} [{{asset}} {{price}}]{{/quotes}}"
                """);
        Function<SCVal, RawEvent> update = price -> event(
                Vals.struct(Map.of(
                        "quotes", vec(vec(Vals.text("<b>"), Vals.i128(150)), vec(Vals.u32(7), price, ONE)),
                        "fund", Vals.struct(Map.of("asset", Vals.address(ID), "total", ONE)))),
                Scv.toSymbol("update"),
                Vals.u64(1_500));
        assertThat(fields(alerting.schema().decode(update.apply(ONE))).path("quotes"))
                .hasToString("[{\"asset\":\"<b>\",\"price\":\"150\"},{\"asset\":7,\"price\":\"1\"}]");
        assertThat(message(alerting, update.apply(ONE))).startsWith("1970-01-01 00:00:01 UTC 0.01 [<b> 1.50] [7 0.01]");
        assertThat(alerting.schema().decode(update.apply(Vals.u32(1))).reading())
                .isEqualTo(new DecodedEvent.Malformed("field quotes item 2 part price is u32, not i128"));
    }

    @Test
    void aLoopSaysHowManyItemsItLeftOut() {
        Alerting alerting = Alerts.of(
                "own", "events: {e: {value: bare, fields: {all: {items: i128}}, template: '{{#all}}{{.}}{{/all}}'}}");
        assertThat(message(alerting, event(Scv.toVec(Collections.nCopies(130, ONE)), Scv.toSymbol("e"))))
                .startsWith("1".repeat(100) + "\n… and 30 more items");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            types: {a: {items: a}}                                            | is made of itself
            types: {a: {tuple: {}}}                                           | names no parts
            types: {a: {type: u32, items: u32}}                               | does not apply to the type u32
            types: {a: {type: u64, time: us}}                                 | ms for milliseconds
            events: {e: {fields: {f: {fields: {a: u32}}}, template: "{{f.b}}"}} | f.b
            """)
    void aMistakeIsNamedWithItsLine(String yaml, String cause) {
        assertThatThrownBy(() -> Alerts.of("own", "\n" + yaml)).hasMessageContainingAll("own.yaml:2", cause);
    }

    @Test
    void anUpgradeIsKnownToEveryDefinitionAndAnnouncedByOneThatNamesIt() {
        Function<Integer, SCVal> code = n -> vec(Scv.toSymbol("Wasm"), Scv.toBytes(new byte[] {n.byteValue()}));
        RawEvent raw = event(vec(), Scv.toSymbol("executable_update"), code.apply(1), code.apply(171));
        for (Alerting silent : List.of(Alerts.builtIn("sep41-token"), Alerts.of("own", "name: own"))) {
            assertThat(fields(silent.schema().decode(raw))).hasToString("{\"old\":\"01\",\"new\":\"ab\"}");
            assertThat(silent.reasonToSkip(silent.schema().decode(raw))).isNotNull();
        }
        Alerting told = Alerts.of("own", "events: {executable_update: {template: 'now {{new}}'}}");
        assertThat(told.reasonToSkip(told.schema().decode(raw))).isNull();
        assertThat(message(told, raw)).startsWith("now ab");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            soroswap-pair | SoroswapPair                   | 20 | Swap on soroswap-pair
            aquarius-pool | trade,update_reserves          | 12 | Trade on aquarius-pool
            blend-pool    | supply                         | 2  | Supplied on blend-pool
            reflector     | REFLECTOR                      | 10 | BTC:
            sep41-token   | mint,clawback,burn,approve,fee | 20 | fee on sep41-token
            """)
    void aBuiltInReadsEveryCapturedEventOfItsProtocol(String name, String topics, int atLeast, String words)
            throws IOException {
        Alerting alerting = Alerts.builtIn(name);
        List<JsonNode> captures = Captures.events().stream()
                .filter(capture -> List.of(topics.split(",", -1))
                        .contains(capture.at("/expect/topics/0").asText()))
                .toList();
        Function<JsonNode, RawEvent> raw = capture -> Events.at(1, 0, Captures.mock(capture.path("event")));
        assertThat(captures).hasSizeGreaterThanOrEqualTo(atLeast).allSatisfy(capture -> {
            List<String> read = leaves(fields(alerting.schema().decode(raw.apply(capture))));
            assertThat(read)
                    .as("nothing of the value is left unnamed")
                    .containsAll(leaves(capture.at("/expect/value")));
        });
        assertThat(captures)
                .anyMatch(capture -> message(alerting, raw.apply(capture)).contains(words));
    }

    private static List<String> leaves(JsonNode json) {
        return json.isContainerNode()
                ? json.valueStream().flatMap(part -> leaves(part).stream()).toList()
                : List.of(json.asText());
    }

    @Test
    void anAmountWithDecimalsIsNotCalledBaseUnits() {
        Schema pair = Alerts.definitions(Configs.of())
                .builtIn("soroswap-pair")
                .orElseThrow()
                .schemaUnder(YamlNode.parse("pair.yaml", "types: {token0: {decimals: 2}}"));
        assertThat(pair.events().get("swap").fields().subList(1, 3))
                .extracting(field -> field.type().show(BigInteger.valueOf(150)))
                .containsExactly("1.50", "150 base units");
    }
}
