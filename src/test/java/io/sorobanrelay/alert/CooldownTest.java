package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class CooldownTest {
    private static final String PAYS = Vals.contract("pays");
    private static final String TREASURY = Vals.account("treasury");
    private static final String TELL = "\ndestinations: {chat: '" + World.CHAT + "'}\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String definition) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.chain.keepTipFresh(false);
        rig.write("contracts/own.yaml", definition + TELL);
        return rig;
    }

    private static void at(Rig rig, int minute, MockEvent... events) {
        rig.closeAt(Instant.parse("2026-08-21T10:00:00Z").plus(Duration.ofMinutes(minute)), events);
    }

    private static MockEvent pay(int who, long amount) {
        return new AlertModel.Pay(0, who, amount).event(PAYS);
    }

    private static List<String> told(Rig rig) {
        rig.settle();
        return rig.posts.stream()
                .map(post -> post.text().replaceAll("(?s)\nledger .*", ""))
                .toList();
    }

    @ParameterizedTest
    @EachDialect
    void aBreachThatBeganInACooldownIsToldAtItsEndIfItStillHolds(Dialect dialect) {
        try (Rig rig = rig(dialect, "id: " + PAYS + """

                events: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}}}
                alerts:
                  drain:
                    over: {window: 10m, by: who, sum: {amount: {atLeast: 100}}}
                    cooldown: 1h
                    template: "{{who}} paid {{alert.sum.amount}}, last {{amount}}, held {{alert.held}}."
                """).start()) {
            at(rig, 1, pay(1, 100), pay(2, 100));
            at(rig, 30, pay(1, 101), pay(2, 102));
            IntStream.rangeClosed(7, 12).forEach(step -> at(rig, 5 * step, pay(1, 100 + step)));
            assertThat(told(rig)).containsExactly("1 paid 100, last 100, held .", "2 paid 100, last 100, held .");

            // No event marks the end of the cooldown, and the process that heard the breach is gone.
            rig.restart();
            at(rig, 62);
            assertThat(told(rig)).hasSize(3).endsWith("1 paid 223, last 112, held .");

            IntStream.rangeClosed(13, 50).forEach(step -> at(rig, 5 * step, pay(1, 100)));
            at(rig, 251, pay(2, 100));
            assertThat(told(rig)).hasSize(4).endsWith("2 paid 100, last 100, held 1.");
        }
    }

    @Test
    void oneAssetsCooldownDoesNotHideAnothersWindow() {
        Function<String, MockEvent> send = code -> {
            Asset asset = new Asset(code, Vals.account("issuer"));
            return MockEvent.of(
                    asset.contractId(Network.TESTNET),
                    "transfer",
                    List.of(Vals.address(TREASURY), Vals.address(Vals.account("thief")), Vals.text(asset.name())),
                    Vals.i128(50_000_000));
        };
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        "wallets: " + TREASURY
                                + "\nalerts: {drain: {over: {window: 10m, sum: {amount: {atLeast: 5}}}, cooldown: 1h, template: '{{alert.sum.amount}}'}}")
                .start()) {
            at(rig, 1, send.apply("USDC"));
            at(rig, 2, send.apply("EURC"));
            assertThat(told(rig))
                    .map(text -> text.substring(0, 14))
                    .containsExactly("5.0000000 USDC", "5.0000000 EURC");
        }
    }
}
