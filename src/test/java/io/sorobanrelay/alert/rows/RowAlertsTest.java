package io.sorobanrelay.alert.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RowAlertsTest {
    private static final String BANK = Vals.contract("bank");
    private static final String FILE = "id: " + BANK + """

            destinations: {chat: "@risk"}
            events: {pay: {topics: {who: u32}, value: bare, fields: {amount: {type: i128, decimals: 1, symbol: USD}}}}
            tables:
              totals: {event: pay, key: {who: who}, add: {total: amount}}
              shares: {key: [who], sql: "select who, total / 1e2 as factor from bank_totals where total <> 0"}
            alerts:
            """;
    private static final String LOW = "  low: {table: totals, when: {total: {below: 0}}}\n";
    private static final String RISKY =
            "  risky: {table: shares, when: {factor: {below: 1.1}}, template: '{{who}} is at {{factor}}'}\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String rest) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/bank.yaml", FILE + rest);
        return rig;
    }

    private static MockEvent pay(int who, long amount) {
        return new AlertModel.Pay(0, who, amount).event(BANK);
    }

    private static JsonNode alert(Rig rig) {
        return new OpenApi(rig).check("/alerts", "/alerts", 200).at("/alerts/0");
    }

    @ParameterizedTest
    @EnumSource
    void itFiresOnceForARowAndOnceMoreWhenThatEndsThroughFailedCommitsRestartsAndARebuild(Dialect dialect) {
        try (Receiver hook = new Receiver();
                Rig rig = rig(dialect, LOW).start("WEBHOOK_URL=" + hook.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)) {
            rig.until(() -> assertThat(alert(rig).path("state").asText()).isEqualTo("armed"));
            Runnable mend = rig.refuse("insert", "outbox");
            rig.emit(pay(1, -5), pay(2, 5));
            rig.until(() -> assertThat(rig.log()).contains("watch-rows failed"));
            mend.run();
            rig.until(() -> assertThat(rig.chat("@risk")).containsExactly("🚨 low on bank\nwho: 1\ntotal: -0.5 USD"));
            assertThat(alert(rig).path("state").asText()).isEqualTo("firing");

            rig.restart().emit(pay(1, -1));
            rig.edit("bank.yaml", FILE.replace("add: {total", "count: n, add: {total") + LOW, "bank");
            rig.until(() -> assertThat(rig.table("bank/totals?who=1")).containsExactly("live", "1 2 -6"));
            rig.emit(pay(1, 6), pay(2, -7));
            rig.until(() -> assertThat(hook.calls).hasSize(3));
            rig.restart().settle();

            assertThat(rig.chat("@risk").subList(1, rig.posts.size()))
                    .containsExactly(
                            "🚨 low on bank\nwho: 2\nn: 2\ntotal: -0.2 USD",
                            "✅ low on bank: resolved\nwho: 1\nn: 3\ntotal: 0.0 USD");
            assertThat(hook.calls)
                    .extracting(call -> call.event().path("kind").asText() + " "
                            + call.event().at("/row/who") + " " + call.event().at("/row/total"))
                    .containsExactly("row 1 \"-5\"", "row 2 \"-2\"", "resolved 1 \"0\"");
            assertThat(hook.calls).extracting(Receiver.Call::id).doesNotHaveDuplicates();
            assertThat(hook.calls.get(0).event().propertyStream().map(Map.Entry::getKey))
                    .containsExactly("id", "contract", "alert", "severity", "kind", "row", "units");
        }
    }

    @ParameterizedTest
    @EnumSource
    void itWatchesAQuerysRowsAndManyAtOnceMakeOneSummaryInAChat(Dialect dialect) {
        try (Receiver hook = new Receiver();
                Rig rig = rig(dialect, RISKY).start("WEBHOOK_URL=" + hook.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)) {
            rig.emit(pay(1, 109), pay(2, 110));
            rig.until(() -> assertThat(rig.chat("@risk")).containsExactly("1 is at 1.09"));
            rig.emit(pay(1, -109));
            rig.until(() ->
                    assertThat(rig.chat("@risk")).endsWith("✅ risky on bank: resolved, since the row is gone\nwho: 1"));
            rig.chain.close(IntStream.range(10, 31).mapToObj(who -> pay(who, 1)).toList());
            rig.until(() -> assertThat(hook.calls).hasSize(23));
            rig.settle();
            assertThat(rig.chat("@risk"))
                    .hasSize(3)
                    .last()
                    .asString()
                    .startsWith("🚨 risky on bank: 21 rows of shares meet its conditions\nwho: 10\n")
                    .endsWith("… and 16 more");

            rig.edit("bank.yaml", FILE.replace("total / 1e2", "'high'") + RISKY, "bank");
            rig.untilHealth(503, "the alert risky compares factor with a number");

            rig.edit("bank.yaml", FILE + RISKY.replace("{{factor}}", "{{facter}}"), "bank");
            rig.untilHealth(503, "bank: the alert risky names the column facter, but the table shares has who, factor");
            Cli.run(rig, "check", dir.resolve("data/contracts/bank.yaml").toString(), "--show", "0")
                    .assertFailed(1, "names the column facter");
        }
    }

    @Test
    void rowsThatTakeSeveralTransactionsStillMakeOneSummary() {
        try (Rig rig = rig(Dialect.SQLITE, RISKY).start()) {
            rig.edit(
                    "bank.yaml",
                    FILE.replaceFirst(
                                    "select who.*0",
                                    "with recursive n(i) as (select 1 union all select i + 1 from n where i < 4010) select i as who, 1 as factor from n")
                            + RISKY,
                    "bank");

            rig.until(() -> assertThat(alert(rig).path("heardCount").asInt()).isEqualTo(4010));
            rig.settle();
            assertThat(rig.chat("@risk"))
                    .singleElement()
                    .asString()
                    .startsWith("🚨 risky on bank: at least 2000 rows of shares meet its conditions");
        }
    }

    @Test
    void itWaitsWhileHistoryIsReadAndRunsWithAWarningWhenThatCannotBe() {
        CountDownLatch rpcAnswers = new CountDownLatch(1);
        try (Rig rig = rig(Dialect.SQLITE, LOW + RISKY.replace("1.1", "0") + "startLedger: " + World.START)) {
            rig.emit(pay(1, 50));
            rig.chain.close(World.START + 2000, List.of(pay(2, 50)));
            rig.chain.close(World.START + 3000, List.of(pay(1, -20), pay(2, -20)));
            rig.chain.retain(1500);
            rig.rpc.intercept((method, params, exchange) -> method.equals("getEvents") && !World.stall(rpcAnswers));
            rig.start()
                    .until(() -> assertThat(alert(rig).path("waitingFor").asText())
                            .isEqualTo("the history of its table totals is being read"));
            rig.until(() -> assertThat(rig.getJson("/health").path("warnings").toString())
                    .contains("alerts on rows wait"));
            rpcAnswers.countDown();
            rig.until(() -> assertThat(rig.chat("@risk")).hasSize(2));
            assertThat(rig.chat("@risk"))
                    .allMatch(text ->
                            text.endsWith("Some ledgers are missing from this table, so its figures may be wrong."))
                    .anyMatch(text -> text.contains("who: 1\n"))
                    .anyMatch(text -> text.startsWith("1 is at -0.2"));

            rig.restart("HISTORY_URL=" + rig.rpc.lakeUrl())
                    .until(() -> assertThat(rig.chat("@risk")).hasSize(4));
            assertThat(rig.chat("@risk").subList(2, 4))
                    .allMatch(text -> text.contains("resolved\nwho: 1\n") && !text.contains("missing"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {table: total}                              | there is no table `total`; this file has totals, shares
            {table: totals, when: {totl: 1}}            | the table totals has no column `totl`; it has who, total
            {table: totals, template: '{{amount}}'}     | the template uses {{amount}}, which does not exist
            {table: shares, when: {factor: {below: x}}} | below must be a plain number
            {table: totals, cooldown: 1h}               | unknown key `cooldown`
            """)
    void aMistakeIsRefusedWithItsLine(String alert, String cause) {
        assertThatThrownBy(() -> Alerts.file(dir, FILE + "  a: " + alert))
                .hasMessageContaining("own.yaml:8: ")
                .hasMessageContaining(cause);
    }
}
