package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;

class DefinitionFileTest {
    private static final String ID = Vals.contract("own");
    private static final String BID = "id: " + ID
            + "\nevents:\n  bid:\n    fields: {amount: {type: i128, decimals: 2}, who: address, side: {type: u32, labels: {1: buy, 2: sell}}, note: 'text?'}\n";

    @TempDir
    Path dir;

    private Alerting read(String name, String text, String... settings) throws IOException {
        return Alerts.definitions(Configs.of(settings))
                .candidate(Files.writeString(dir.resolve(name), text))
                .file()
                .alerting();
    }

    private static DecodedEvent decode(Alerting definition, MockEvent event) {
        return definition
                .schema()
                .decode(new RawEvent(ID, "k", null, 5, null, "", true, event.topics(), event.value()));
    }

    private static DecodedEvent bid(Alerting definition, BigInteger amount) {
        return decode(
                definition,
                MockEvent.of(
                        ID,
                        "bid",
                        List.of(),
                        Vals.struct(
                                Map.of("amount", Scv.toInt128(amount), "who", Vals.address(ID), "side", Vals.u32(2)))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "when: {amont: 1} | :5: this event has no field `amont`",
                "wen: {} | :5: unknown key `wen`",
                "template: '{{price}}' | :5: the template uses {{price}}",
                "template: '<b>{{amount}}' | <b> is not closed",
                "template: 'a<br>b' | no tag <br>",
                "template: '1 < 2' | write < as &lt;",
                "template: '{{#note}}<i>{{/note}}x</i>' | closes nothing",
                "template: '<a href={{note}}>x</a>' | no tag",
                "template: '{{#note}}' | not valid Mustache",
                "when: {amount: {atLeast: 0.001}} | more decimal places",
                "when: {amount: [10,000]} | without commas",
                "when: {amount: {atLeast: 10,000}} | :5: atLeast is cut short by a comma",
                "when: {amount: {atLeast: 1,000,000.50, below: 5}} | atLeast is cut short by a comma",
                "when: {amount: 2,5} | amount is cut short by a comma",
                "when: {amount: {atLeast: '10,000'}} | without commas",
                "topics: {lot: {type: u32, max: 1,000}} | max is cut short by a comma",
                "topics: {lot: {type: u32, max: '1,000'}} | without commas",
                "topics: {lot: {type: u32, labels: {1: yes, sold}}} | put it in quotes",
                "when: {note: rain, or shine} | note is cut short by a comma",
                "when: {amount: {above: 1e9}} | plain number",
                "when: {who: {above: 1}} | needs an integer field",
                "when: {who: GABC} | not an address",
                "when: {side: hold} | buy, sell",
                "subject: @x | :5: this is not valid YAML"
            })
    void aMistakeIsReportedWithItsFileLineAndCause(String line, String cause) {
        assertThatThrownBy(() -> read("own.yaml", BID + "    " + line + "\n"))
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining("own.yaml:")
                .hasMessageContaining(cause);
    }

    @Test
    void aSettingThatIsMissingOrWrongIsNamedButNeverQuoted() {
        assertThatThrownBy(() -> read("a.yaml", "id: ${NOPE}"))
                .hasMessageContaining("a.yaml:1: id uses NOPE, which is not set");
        assertThatThrownBy(() -> read(
                        "a.yaml", BID + "destinations:\n  webhook: http://127.0.0.1:9\n  secret: ${S}", "S=hunter2"))
                .hasMessageContaining(":7: secret must be whsec_")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> read(
                        "a.yaml", "extends: sep41-token\nid: " + ID + "\nevents:\n  transfer:\n    when: {amout: 1}"))
                .hasMessageContaining("a.yaml:5:");
        assertThatThrownBy(() -> read("a.yaml", "#".repeat(300_000))).hasMessageContaining("larger than the limit");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "amount: {atLeast: 100} | 10000 | true",
                "amount: {atLeast: 100} | 9999 | false",
                "amount: {above: 99.99, below: 1_000} | 10000 | true",
                "amount: {atMost: -1} | -100 | true",
                "amount: {above: 1701411834604692317316873037158841057.26} | 170141183460469231731687303715884105727 | true",
                "amount: {above: 1701411834604692317316873037158841057.26} | 170141183460469231731687303715884105726 | false",
                "amount: [1, 2.5] | 250 | true",
                "side: Sell | 0 | true",
                "side: {oneOf: [1, 3]} | 0 | false",
                "note: x | 0 | false"
            })
    void conditionsAreExact(String condition, BigInteger amount, boolean holds) throws IOException {
        Alerting alerting = read("own.yaml", BID + "    when: {" + condition + "}\n");
        assertThat(alerting.reasonToSkip(bid(alerting, amount)) == null).isEqualTo(holds);
    }

    @Test
    void anEventWithNoTemplateOrNoDefinitionIsStillReadable() throws IOException {
        MessageRenderer renderer = new MessageRenderer(Configs.of());
        Alerting typed =
                read("own.yaml", "\uFEFF" + BID.replace("\n", "  \r\n").replace(ID, ID.toLowerCase(Locale.ROOT)));
        assertThat(TelegramHtml.visibleText(renderer.render(typed, bid(typed, BigInteger.TEN), Map.of())
                        .text()))
                .isEqualTo("🔔 bid on own\namount: 0.10\nwho: " + StrKeys.shorten(ID) + "\nside: sell\nledger 5");
        Alerting bare = read("bare.yml", "id: " + ID);
        assertThat(renderer.render(
                                bare,
                                decode(bare, MockEvent.of(ID, "note", List.of(Vals.text("<i>")), Vals.i128(3))),
                                Map.of())
                        .text())
                .startsWith("🔔 <b>note</b> on bare\n&lt;i&gt;\nvalue: 3\n");
    }

    @Test
    void everyExampleIsValid() throws IOException {
        Config config = Configs.of(
                "TOKEN_CONTRACT_ID=" + ID,
                "AUCTION_CONTRACT_ID=" + Vals.contract("auction"),
                "WEBHOOK_SECRET=" + Receiver.SECRET,
                "MARKET_CONTRACT_ID=" + World.MARKET,
                "TELEGRAM_CHAT_ID=1",
                "BOT_TOKEN=" + World.TOKEN,
                "SOROSWAP_FACTORY_ID=" + Vals.contract("factory"),
                "SOROSWAP_START_LEDGER=1",
                "FLOWS_CONTRACT_ID=" + Vals.contract("flows"),
                "USDC_CONTRACT_ID=" + Vals.contract("whales"),
                "ORACLE_CONTRACT_ID=" + Vals.contract("oracle"),
                "POOL_CONTRACT_ID=" + Vals.contract("pool"),
                "PRICES_CONTRACT_ID=" + Vals.contract("prices"),
                "GUARDED_ORACLE_ID=" + Vals.contract("guarded"),
                "NFT_CONTRACT_ID=" + Vals.contract("nft"),
                "BLEND_POOL_ID=" + Vals.contract("blend"),
                "BLEND_START_LEDGER=1",
                "GUARDED_POOL_ID=" + Vals.contract("guarded pool"),
                "SLACK_WEBHOOK_URL=http://127.0.0.1:9/",
                "DEPOSITS_URL=http://127.0.0.1:9/",
                "PAGERDUTY_KEY=" + "a".repeat(32),
                "DISCORD_WEBHOOK_URL=http://127.0.0.1:9/",
                "CONTRACTS_DIR=" + dir);
        for (Path file : TextFiles.list(Path.of("data/examples"), null)) {
            if (file.toString().matches(".*\\.(yaml|csv)")) {
                Files.copy(file, dir.resolve(file.getFileName()));
            }
        }
        Catalog catalog = Alerts.definitions(config).forService();
        assertThat(catalog.problems()).isEmpty();
        assertThat(catalog.watches())
                .extracting(Watch::source)
                .containsExactly(
                        "market",
                        "auction",
                        "blend",
                        "daily-digest",
                        "deposits",
                        "exchange-prices",
                        "exchange",
                        "guard",
                        "nft-owners",
                        "oracle-guard",
                        "oracle",
                        "soroswap-factory",
                        "soroswap-pairs",
                        "token-flows",
                        "treasury-balances",
                        "treasury",
                        "usdc",
                        "whales");
        assertThat(new MessageRenderer(config)
                        .sample(catalog.alerting(World.MARKET))
                        .orElseThrow())
                .contains("Nueva apuesta");
        assertThat(catalog.watches().get(0).schema().fingerprint())
                .isEqualTo(Alerts.builtIn("mimir-market").schema().fingerprint());
    }
}
