package io.sorobanrelay.alert;

import static io.sorobanrelay.mock.Vals.address;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.DecodedEvent.Malformed;
import io.sorobanrelay.definition.schema.DecodedEvent.Matched;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Configs;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Topics that take several forms, muxed accounts, and files that are laid over a built-in. */
class TokenEventsTest {
    private static final String ID = Vals.contract("own");
    private static final String ADMIN = Vals.account("admin");
    private static final SCVal ASSET = Vals.text("USDC:" + ADMIN);
    private static final Alerting TOKEN = Alerts.builtIn("sep41-token");

    // SEP-23's example: this account, with the id 2^63.
    private static final String HOLDER = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ";
    private static final String MUXED = "MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVAAAAAAAAAAAAAJLK";
    private static final BigInteger MUXED_ID = BigInteger.TWO.pow(63);

    @TempDir
    Path dir;

    private Alerting read(String text) throws IOException {
        return Alerts.definitions(Configs.of())
                .candidate(Files.writeString(dir.resolve("own.yaml"), "id: " + ID + "\n" + text))
                .file()
                .alerting();
    }

    private static DecodedEvent decode(Alerting definition, List<String> topics, String value) {
        return definition.schema().decode(new RawEvent(ID, "k", null, 5, null, "", true, topics, value));
    }

    private static DecodedEvent decode(Alerting definition, String name, SCVal value, SCVal... topics) {
        MockEvent event = MockEvent.of(ID, name, List.of(topics), value);
        return decode(definition, event.topics(), event.value());
    }

    private static boolean meetsConditions(Alerting alerting, DecodedEvent event) {
        return alerting.rule(event).orElseThrow().conditions().stream()
                .allMatch(condition -> condition.holds(EventValues.of(event)));
    }

    private static SCVal withMemo(SCVal memo) {
        return Vals.struct(Map.of("amount", Vals.i128(5), "to_muxed_id", memo));
    }

    @ParameterizedTest
    @CsvSource({"mint,to", "clawback,from"})
    void theHolderIsNamedInEveryForm(String name, String holder) {
        for (List<SCVal> topics : List.of(
                List.of(address(HOLDER)),
                List.of(address(HOLDER), ASSET),
                List.of(address(ADMIN), address(HOLDER)),
                List.of(address(ADMIN), address(HOLDER), ASSET))) {
            DecodedEvent event = decode(TOKEN, name, Vals.i128(5), topics.toArray(SCVal[]::new));
            assertThat(((Matched) event.reading()).fields())
                    .containsEntry(holder, new ScAddress(HOLDER))
                    .containsEntry("admin", topics.contains(address(ADMIN)) ? new ScAddress(ADMIN) : ScVoid.VOID);
            assertThat(event.subject()).isEqualTo(HOLDER);
        }
        assertThat(decode(TOKEN, name, Vals.i128(5), Vals.u32(1)).reading()).isInstanceOf(Matched.class);
    }

    @Test
    void everyCapturedMintAndClawbackHasItsHolder() throws IOException {
        List<JsonNode> captured = Captures.events().stream()
                .filter(line -> line.at("/expect/topics/0").asText().matches("mint|clawback"))
                .toList();
        assertThat(captured).isNotEmpty().allSatisfy(line -> {
            List<String> topics =
                    line.at("/event/topic").valueStream().map(JsonNode::asText).toList();
            String third = line.at("/expect/topics/2").asText();
            assertThat(decode(TOKEN, topics, line.at("/event/value").asText()).subject())
                    .isEqualTo(
                            third.matches("[GC]\\w{55}")
                                    ? third
                                    : line.at("/expect/topics/1").asText());
        });
    }

    @Test
    void anEventThatFitsNoFormSaysWhy() throws IOException {
        Alerting own = read("events: {bid: {topics: [{lot: u64, who: address}, {who: address}]}}");
        assertThat(decode(own, "bid", Scv.toVoid(), Vals.u64(1)).reading())
                .isEqualTo(new Malformed("topic who is missing, and in the next form topic who is u64, not address"));
        assertThat(own.schema().fingerprint())
                .isNotEqualTo(read("events: {bid: {topics: [{lot: u64, who: address}, {lot: u64}, {who: address}]}}")
                        .schema()
                        .fingerprint());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topics: [] | the list is empty",
                "topics: [address] | must be a map",
                "topics: [{a: u32}, {a: u64}] | a has another type in an earlier form",
                "topics: [{a: u32}, {b: u32}], fields: {b: u32} | both a topic and a field"
            })
    void aMistakeInTheFormsIsNamed(String event, String cause) {
        assertThatThrownBy(() -> read("events: {bid: {" + event + "}}")).hasMessageContainingAll("own.yaml:2", cause);
    }

    private static String fingerprintWithout(Schema schema, String event) {
        Map<String, EventSchema> released = new LinkedHashMap<>(schema.events());
        released.remove(event);
        return schema.fingerprint(released.keySet());
    }

    /** A fingerprint that moves has every stored event of the contract read again. */
    @Test
    void aFileThatSaysNotToMergeKeepsItsMeaningAndItsFingerprint() throws IOException {
        Schema token = read("""
                extends: sep41-token
                events:
                  mint: {merge: false, topics: {recipient: address}, value: [bare, map], fields: {amount: amount}}
                  clawback: {merge: false, value: [bare, map], fields: {amount: amount, from: 'address?'}}
                """).schema();
        // The first release knew no fee and no expiry, so those events alone are read anew.
        assertThat(fingerprintWithout(token, "fee"))
                .isEqualTo("f893136695a28359931db3869cfd07fab58640d6c57297756c26b94604eb6933");
        Schema squad = read("extends: mimir-squad\n"
                        + "events: {market_cancelled: {merge: false, topics: {id: u64}},"
                        + " payout_parked: {merge: false, fields: {amount: i128}}}")
                .schema();
        assertThat(fingerprintWithout(squad, "market_resolution_expired"))
                .isEqualTo("64defc3feaada792e7bb67ee1bf1b496eed1c24485d324dc0c781a4f7ca50cc2");
        for (String topics : List.of("{lot: u64, who: 'address?'}", "[{lot: u64, who: 'address?'}]")) {
            assertThat(read("events: {bid: {topics: " + topics + ", fields: {amount: i128}, subject: lot}}")
                            .schema()
                            .fingerprint())
                    .isEqualTo("6f664440a14e1ea41559a80331f8f8d5db709cf501ed30cd578ba3e76a8eb3a6");
        }
        assertThat(read("extends: mimir-market\nevents: {fee_accrued: {merge: false}}")
                        .schema()
                        .fingerprint())
                .isEqualTo("a8329cfabdfae9c348fce0bc344a50b9c8cb2eb415e653ab9c67d30a39aa9a58");
        assertThat(Alerts.builtIn("tricklepay-stream").schema().fingerprint())
                .isEqualTo("7a1f91d6abd11b6e39cbab5bb9a6c923d8a064650d64ae2e9535ba1b313ef26c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sep41-token   | mint: {topics: {recipient: address}}              | topics or fields of its own
            sep41-token   | clawback: {fields: {note: text}}                  | topics or fields of its own
            sep41-token   | fee: {template: paid}                             | `announce: false`
            sep41-token   | charge: {match: fee}                              | take its events first
            mimir-market  | fee_accrued: {fields: {}}                         | topics or fields of its own
            mimir-squad   | payout_parked: {topics: {id: u64}}                | topics or fields of its own
            aquarius-pool | rewards_gauge_kill_claim: {template: stopped}     | `announce: false`
            sep41-token   | mint: {merge: true, topics: {recipient: address}} | the `subject` that it inherits
            sep41-token   | burn: {merge: perhaps}                            | merge must be
            """)
    void aFileThatTheMergeWouldChangeOrBreakIsRefusedAtItsOwnLine(String base, String event, String cause) {
        assertThatThrownBy(() -> read("extends: " + base + "\nevents:\n  " + event))
                .hasMessageContainingAll("own.yaml:4", cause);
    }

    @Test
    void filesAreMergedOverEachOtherAndOverTheBuiltIn() throws IOException {
        Files.writeString(dir.resolve("sep41-token.yaml"), "events: {mint: {merge: true, fields: {memo: 'text?'}}}");
        read("""
                extends: sep41-token
                events:
                  clawback: {merge: true, fields: {reason: 'text?'}}
                  fee: {announce: true}
                  burn: {fields: {why: 'text?'}}
                """);
        Catalog catalog = Alerts.definitions(Configs.of("CONTRACTS_DIR=" + dir)).forTool();
        Map<String, EventSchema> events = catalog.alerting(ID).schema().events();
        assertThat(events.get("mint").allFields())
                .extracting(Field::name)
                .containsExactly("admin", "to", "amount", "to_muxed_id", "memo");
        assertThat(events.get("clawback").allFields())
                .extracting(Field::name)
                .containsExactly("admin", "from", "amount", "reason");
        assertThat(events.get("burn").allFields()).extracting(Field::name).containsExactly("from", "amount", "why");
        assertThat(events.get("fee")).isEqualTo(TOKEN.schema().events().get("fee"));
        assertThat(catalog.alerting(ID).rules().get("fee").announced()).isTrue();
    }

    @Test
    void anMAddressIsItsAccountWithThatId() throws IOException {
        Alerting own = read("extends: sep41-token\nevents:\n  transfer: {when: {to: [" + ADMIN + ", " + MUXED
                + "]}}\n  mint: {when: {to: " + MUXED.toLowerCase(Locale.ROOT) + "}}");
        SCVal muxed = withMemo(Scv.toUint64(MUXED_ID));
        assertThat(List.of(
                        decode(own, "transfer", muxed, address(ID), address(HOLDER)),
                        decode(own, "transfer", Vals.i128(5), address(ID), address(ADMIN)),
                        decode(own, "mint", muxed, address(HOLDER), ASSET)))
                .allMatch(event -> meetsConditions(own, event));
        assertThat(List.of(
                        decode(own, "transfer", Vals.i128(5), address(ID), address(HOLDER)),
                        decode(own, "transfer", withMemo(Vals.u64(1)), address(ID), address(HOLDER)),
                        decode(own, "mint", withMemo(Vals.text(MUXED_ID.toString())), address(HOLDER)),
                        decode(own, "mint", muxed, address(ADMIN))))
                .noneMatch(event -> meetsConditions(own, event));
    }

    @Test
    void anMAddressThatCannotMatchIsRefused() throws IOException {
        assertThatThrownBy(() -> read("extends: sep41-token\nevents: {transfer: {when: {from: " + MUXED + "}}}"))
                .hasMessageContainingAll("own.yaml:3", "never match", HOLDER);
        assertThatThrownBy(() -> read("events: {pay: {topics: {to: address}, when: {to: " + MUXED + "}}}"))
                .hasMessageContaining("to_muxed_id");
        assertThatThrownBy(() ->
                        read("extends: sep41-token\nevents: {mint: {when: {to: " + MUXED.replace("JLK", "JLA") + "}}}"))
                .hasMessageContaining("checksum");
        Alerting pay = read(
                "events: {pay: {topics: {who: {type: address, kinds: [account, muxed]}}, when: {who: " + MUXED + "}}}");
        Condition whole = pay.rules().get("pay").conditions().get(0);

        assertThat(whole.holds(new EventValues(null, Map.of("who", new ScAddress(MUXED)))))
                .isTrue();
        assertThat(whole.holds(new EventValues(null, Map.of("who", new ScAddress(HOLDER)))))
                .isFalse();
    }
}
