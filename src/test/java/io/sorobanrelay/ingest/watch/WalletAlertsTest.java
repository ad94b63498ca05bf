package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What a wallet's owner is told when strangers send it whatever they like. */
class WalletAlertsTest {
    private static final String TREASURY = Vals.account("treasury");
    private static final String STRANGER = Vals.account("stranger");
    private static final String XLM = Asset.NATIVE.contractId(Network.TESTNET);
    private static final String TELL = "\ndestinations: {chat: '" + World.CHAT + "'}\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String more) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/treasury.yaml", "wallets: " + TREASURY + TELL + more);
        return rig;
    }

    private static MockEvent transfer(String token, String from, String to, SCVal value) {
        return MockEvent.of(
                token, "transfer", List.of(Vals.address(from), Vals.address(to), Vals.text("native")), value);
    }

    private static MockEvent received(long stroops) {
        return transfer(XLM, STRANGER, TREASURY, Vals.i128(stroops));
    }

    private static MockEvent sent(long stroops) {
        return transfer(XLM, TREASURY, STRANGER, Vals.i128(stroops));
    }

    @Test
    void anAlertOnRowsKnowsAnAssetByItsContractToo() {
        String file =
                "tables: {got: {event: transfer, add: {total: amount}}}\nalerts: {rich: {table: got, when: {asset: "
                        + XLM + ", total: {atLeast: 2}}, template: '{{total}}'}}";
        try (Rig rig = rig(Dialect.SQLITE, file).start()) {
            rig.emit(received(15_000_000), received(5_000_000));

            rig.until(() -> assertThat(firstLines(rig)).containsExactly("2.0000000 XLM"));
        }
    }

    private static List<String> firstLines(Rig rig) {
        return rig.posts.stream()
                .map(post -> post.text().lines().findFirst().orElseThrow())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SQLITE     | ''
            POSTGRESQL | alerts: {small: {when: {direction: in}}, withdrawal: {when: {direction: out}}}
            """)
    void aFloodOfDustDoesNotHoldBackAWithdrawalInAChatWhileAWebhookKeepsOneOrder(Dialect dialect, String alerts) {
        try (Receiver hook = new Receiver();
                Rig rig = rig(dialect, alerts)) {
            hook.status = call -> 503;
            rig.start("INTER_SEND_DELAY_MS=3000", "WEBHOOK_URL=" + hook.url(), "WEBHOOK_SECRET=" + Receiver.SECRET);
            rig.chain.close(LongStream.rangeClosed(1, 600)
                    .mapToObj(WalletAlertsTest::received)
                    .toList());
            rig.until(() -> assertThat(rig.posts).hasSizeGreaterThan(2));
            rig.emit(sent(9_000_000_000L));
            rig.untilCaughtUp();
            int before = rig.posts.size();
            rig.until(() -> assertThat(rig.posts).anyMatch(post -> post.text().contains("Sent 900.0000000")));
            assertThat(rig.posts.subList(0, Math.min(rig.posts.size(), before + 2)))
                    .anyMatch(post -> post.text().contains("Sent 900.0000000"));

            hook.status = call -> 204;
            rig.restart("INTER_SEND_DELAY_MS=0").settle();
            Pattern dust = Pattern.compile("Received 0\\.(\\d+)");
            assertThat(rig.posts.stream()
                            .flatMap(post -> dust.matcher(post.text()).results())
                            .map(found -> Long.valueOf(found.group(1)))
                            .distinct())
                    .isEqualTo(World.ids(1, 600));
            assertThat(hook.calls.stream()
                            .map(call -> call.event().at("/fields/amount").asLong())
                            .distinct())
                    .hasSize(601)
                    .isSorted();
        }
    }

    @Test
    void aMovementOfZeroIsStoredAndAnnouncedOnlyByAConditionOnItsAmount() {
        try (Rig rig = rig(Dialect.SQLITE, "").start()) {
            rig.emit(sent(0), received(0), received(1));
            rig.settle();
            assertThat(rig.events("")).hasSize(3);
            assertThat(firstLines(rig)).containsExactly("📥 Received 0.0000001 XLM on treasury");
            assertThat(rig.getJson("/alerts").findValuesAsText("name")).containsExactly("outgoing", "incoming");

            rig.edit(
                    "treasury.yaml",
                    "wallets: " + TREASURY + TELL
                            + "alerts: {all: {template: all}, nothing: {when: {amount: 0}, template: nothing}}",
                    "treasury");
            rig.emit(sent(0));
            rig.settle();
            assertThat(firstLines(rig)).hasSize(2).endsWith("nothing");
        }
    }

    @Test
    void theNumberOfAListedNftIsNoAmount() {
        String nft = Vals.contract("punks");
        String odd = Vals.contract("counts in u64");
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        "tokens: {" + nft + ": {decimals: 0, symbol: PUNK}, " + odd + ": {decimals: 2, symbol: ODD}}"
                                + "\ntables: {got: {event: transfer, key: {asset: asset}, add: {total: amount}, count: n}}")
                .start()) {
            rig.emit(
                    transfer(nft, STRANGER, TREASURY, Vals.u64(4242)),
                    transfer(nft, STRANGER, TREASURY, Scv.toUint256(BigInteger.TEN)),
                    transfer(odd, STRANGER, TREASURY, Vals.u64(250)));
            rig.settle();
            assertThat(firstLines(rig))
                    .containsExactly(
                            "📥 Received an NFT or an unreadable amount on treasury",
                            "📥 Received an NFT or an unreadable amount on treasury",
                            "📥 Received 2.50 ODD on treasury");
            rig.until(() -> assertThat(
                            rig.getJson("/tables/treasury/got?order=total").findValuesAsText("total"))
                    .containsExactly("0", "250"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "", "./trusted.txt"})
    void theLastAddressCanBeTakenOutOfAList(String emptied) {
        UnaryOperator<String> trusting = list -> "wallets: " + TREASURY + TELL
                + "alerts: {odd: {when: {not: {to: {in: trusted}}}}}\nlists:\n  trusted: " + list;
        try (Rig rig = rig(Dialect.SQLITE, "")) {
            rig.write("contracts/trusted.txt", "address\n");
            rig.write("contracts/treasury.yaml", trusting.apply(STRANGER));
            rig.write("contracts/later.yaml", "wallets: []");
            rig.write("contracts/pools.yaml", "ids: ./trusted.txt");
            rig.start().emit(sent(1));
            rig.settle();
            rig.edit("treasury.yaml", trusting.apply(emptied), "treasury");
            rig.emit(sent(2));
            rig.settle();
            rig.restart().emit(sent(3));
            rig.settle();
            assertThat(firstLines(rig))
                    .containsExactly("📤 Sent 0.0000002 XLM on treasury", "📤 Sent 0.0000003 XLM on treasury");
            assertThat(rig.events("contract=later,pools")).isEmpty();
            assertThat(rig.getJson("/health").path("warnings").valueStream().map(JsonNode::asText))
                    .containsExactly(
                            "later follows nothing, since its list is empty",
                            "pools follows nothing, since its list is empty");
        }
    }
}
