package io.sorobanrelay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CasesTest {
    private static final Path EXAMPLES = Path.of("data/examples");
    private static final String USDC = """
            extends: sep41-token
            id: ${USDC_ID}
            types: {amount: {decimals: 7, symbol: USDC}}
            destinations: [{slack: "${SLACK}"}, {pagerduty: "${PAGER}"}, {email: "${MAIL}"}, {webhook: "${HOOK}"}, {chat: "${CHAT}"},
              {kafka: {brokers: "${BROKERS}", topic: "${TOPIC}"}}]
            reads: {supply: {call: total_supply, every: 1h, value: bare, fields: {supply: amount}}}
            tables: {daily: {event: transfer, key: {day: event.day}, add: {volume: amount}}}
            alerts:
              whale: {events: transfer, when: {amount: {atLeast: 100000}}}
              minted: {events: read.supply}
            """;

    @TempDir
    Path dir;

    /** With no secret, and with a database and an RPC that nothing may ask. */
    private Cli run(String folder, String... args) {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            String rpc = world.env.get("STELLAR_RPC_URL");
            AtomicInteger calls = new AtomicInteger();
            world.rpc.intercept((method, request, exchange) -> calls.incrementAndGet() < 0);
            world.env.clear();
            world.set("DATA_DIR=" + dir.resolve("data"), "CONTRACTS_DIR=" + folder, "STELLAR_RPC_URL=" + rpc);
            Cli result = Cli.run(world, args);
            assertThat(calls).hasValue(0);
            assertThat(dir.resolve("data")).doesNotExist();
            return result;
        }
    }

    private Cli test(String cases) throws IOException {
        TextFiles.replace(dir.resolve("own/usdc.yaml"), USDC);
        TextFiles.replace(dir.resolve("own/tests/usdc.yaml"), cases);
        return run(dir.resolve("own").toString(), "test");
    }

    @Test
    @Tag("long")
    void everyExampleHasCasesAndTheyPass() {
        assertThat(TextFiles.list(EXAMPLES, null))
                .filteredOn(TextFiles::isYaml)
                .isNotEmpty()
                .allSatisfy(example -> assertThat(EXAMPLES.resolve("tests").resolve(example.getFileName()))
                        .isNotEmptyFile());
        Cli result = run(EXAMPLES.toString(), "test");
        assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
    }

    @Test
    void aCaseThatFailsSaysWhatDiffersAndWhyAndTheOthersStillRun() throws IOException {
        Cli result = test("""
                - name: wrong
                  given:
                    - {contract: usdc, event: transfer, fields: {from: alice, to: bob, amount: 99999.5}}
                    - {after: 1d, contract: usdc, event: transfer, fields: {amount: 1}}
                  expect:
                    alerts: [usdc/whale]
                    messages: [hello]
                    tables: {usdc/daily: [{day: 2026-06-01, volume: 100000}]}
                - name: mistyped
                  given: [{contract: usdc, event: transfer, fields: {amont: 5}}]
                  expect: {alerts: []}
                - name: unexpected
                  given: [{contract: usdc, event: transfer, fields: {amount: 100000}}]
                  expect: {alerts: [], messages: []}
                - name: a getter's first answer is not announced, and its next is
                  given:
                    - {contract: usdc, event: read.supply, fields: {supply: 10}}
                    - {contract: usdc, event: read.supply, fields: {supply: 12.5}}
                  expect: {alerts: [usdc/minted], tables: {usdc/supply: [{supply: 12.5}]}}
                - name: a row that could match either leaves the other its only match
                  given:
                    - {contract: usdc, event: transfer, fields: {amount: 1}}
                    - {after: 1d, contract: usdc, event: transfer, fields: {amount: 1}}
                  expect: {tables: {usdc/daily: [{volume: 1}, {day: 2026-06-01}]}}
                """);
        assertThat(result.exitCode()).isOne();
        assertThat(result.out())
                .containsSubsequence(
                        "FAIL  wrong (",
                        "usdc.yaml:1)",
                        "usdc/whale should fire once, but it never did",
                        "step 1: it fails `amount is at least 100000 USDC`, since amount was 99999.5000000 USDC",
                        "no message has `hello`; none was sent",
                        "usdc/daily {day: 2026-06-01}: volume should be 100000, but is 99999.5",
                        "usdc/daily has a row that was not expected: {day: 2026-06-02, volume: 1}",
                        "FAIL  mistyped",
                        "usdc.yaml:10: unknown key `amont`; the keys here are from, to, amount",
                        "FAIL  unexpected",
                        "usdc/whale should not fire, but it did once",
                        "at step 1",
                        "there should be no message",
                        "ok    a getter's first answer",
                        "2 of 5 cases passed.");
    }

    @Test
    void aCaseThatCouldNotFailIsRefusedAndSoIsHavingNone() throws IOException {
        test("- {name: idle, given: [], expect: {}}").assertFailed(1, "could not fail");
        test("- {name: idle, given: [], expect: {tables: {}}}").assertFailed(1, "could not fail");
        assertThat(test("""
        - {name: blank, given: [{contract: usdc, event: transfer, fields: {amount: }}], expect: {alerts: []}}
        - {name: column, given: [], expect: {tables: {usdc/daily: [{volum: }]}}}
        - {name: both, given: [{contract: usdc, event: transfer, expiresIn: 1d}], expect: {alerts: []}}
        - name: named
          given: [{contract: usdc, event: transfer, fields: {to: bob, amount: 100000}}]
          expect: {messages: [to bob]}
        """).out())
                .containsSubsequence(
                        "amount has no value", "has no column `volum`", "unknown key `event`", "ok    named");
        test("[]").assertFailed(1, "there are no cases");
        assertThat(test("- {name: typo, given: [], expect: {alerts: [usdc/wale]}}")
                        .out())
                .contains("is not one of: usdc/whale");
    }

    @Test
    void checkWithNoFileNeedsNoSecretAndNamesEachFilesMistake() throws IOException {
        TextFiles.replace(dir.resolve("own/usdc.yaml"), USDC);
        String folder = dir.resolve("own").toString();
        assertThat(run(folder, "check").succeeded().out())
                .contains(
                        "ok    usdc: 2 alerts, 2 tables",
                        "made-up values: BROKERS, CHAT, HOOK, MAIL, PAGER, SLACK, TOPIC, USDC_ID");
        TextFiles.replace(
                dir.resolve("own/query.yaml"),
                "id: ${OTHER}\ntables: {sums: {key: [day], uses: [usdc], sql: 'select day, nothing from usdc_daily'}}");
        run(folder, "check").assertFailed(1, "query.yaml: the table sums");
        TextFiles.replace(dir.resolve("own/a.yaml"), "id: C123");
        TextFiles.replace(dir.resolve("own/b.yaml"), "id: ${B}\nalert: {}");
        assertThat(run(folder, "check").err()).contains("a.yaml:1", "b.yaml:2");
        assertThat(run(EXAMPLES.toString(), "check").succeeded().out()).contains("ok    exchange:");
    }
}
