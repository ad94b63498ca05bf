package io.sorobanrelay.ingest.state;

import static io.sorobanrelay.support.Calls.SENDER;
import static io.sorobanrelay.support.Calls.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Specs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class CallsTest {
    private static final String POOL = Vals.contract("pool");
    private static final String ROUTER = Vals.contract("router");
    private static final String FILE = "id: " + POOL + """

    destinations: {chat: '@calls'}
    calls:
      swap: {to: address, amount: i128}
      batch: {ids: {items: u32}}
      "*": {}
    tables:
      volume: {event: call.swap, key: {sender: call.source}, add: {total: amount}}
      errors: {event: call.*, when: {call.failed: true}, key: {error: call.error}, count: n}
    alerts:
      swapped: {events: call.swap}
      failed: {events: call.*, when: {call.failed: true}, template: "{{event.name}}: {{call.error}}"}
    """;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/pool.yaml", FILE);
        rig.chain
                .storage()
                .deploy(
                        POOL,
                        MockWasm.withSpec(Specs.xdr(4, "", "", "Error", List.of(Specs.part("TooLittle", 7)))),
                        Map.of());
        return rig;
    }

    private static MockCall swap(long amount) {
        return MockCall.of(POOL, "swap", Vals.address(SENDER), Vals.i128(amount));
    }

    private static List<String> calls(Rig rig) {
        return rig.events("").stream()
                .map(event -> Stream.of("/name", "/fields/amount", "/call/caller", "/call/failed", "/call/error")
                        .map(path -> event.at(path).asText("-"))
                        .collect(Collectors.joining(" "))
                        .replace(ROUTER, "router"))
                .toList();
    }

    @ParameterizedTest
    @EachDialect
    void nestedAndFailedCallsAreSeenWithTheirCauses(Dialect dialect) {
        try (Rig rig = rig(dialect).start()) {
            MockCall route = MockCall.of(ROUTER, "route");
            run(
                    rig,
                    swap(1),
                    route.calling(swap(2)).calling(swap(4).failing(7)),
                    route.calling(swap(8)).failing(3),
                    MockCall.of(POOL, "swap", Vals.u32(1)).failing(9),
                    MockCall.of(POOL, "batch", Scv.toVec(List.of(Vals.u32(5), Vals.u32(6)))),
                    MockCall.of(POOL, "poke", Vals.u32(1), Vals.u32(2)));
            rig.settle();
            rig.until(() -> assertThat(calls(rig))
                    .containsExactly(
                            "call.swap 1 - false -",
                            "call.swap 2 router false -",
                            "call.swap 4 router true TooLittle",
                            "call.swap 8 router true Error(Contract, #3)",
                            "call.swap - - true Error(Contract, #9)",
                            "call.batch - - false -",
                            "call.poke - - false -"));
            assertThat(rig.events("name=call.batch").get(0).get("fields")).hasToString("{\"ids\":[5,6]}");
            assertThat(rig.events("name=call.poke").get(0).get("fields")).hasToString("{\"args\":[1,2]}");
            assertThat(rig.table("pool/volume")).containsExactly("live", SENDER + " 3");
            assertThat(rig.table("pool/errors"))
                    .containsExactly("live", "Error(Contract, #3) 1", "Error(Contract, #9) 1", "TooLittle 1");
            assertThat(rig.chat("@calls"))
                    .hasSize(5)
                    .anyMatch(text -> text.startsWith("call.swap: TooLittle"))
                    .anyMatch(text -> text.startsWith("🔔 call.swap on pool\nto: " + SENDER + "\namount: 2\nsent by: "
                            + SENDER + "\nthrough: " + ROUTER));
            new OpenApi(rig).check("/events", "/events", 200);
            assertThat(rig.get("/events.csv?contract=pool&name=call.swap")
                            .body()
                            .lines())
                    .as("what is added up has no failed call")
                    .hasSize(3);
            rig.until(() -> assertThat(rig.count("sql_views where name = 'pool_call_swap'"))
                    .isOne());
            assertThat(rig.count("pool_call_swap")).isEqualTo(2);
            assertThat(Cli.run(
                                    rig,
                                    "check",
                                    dir.resolve("data/contracts/pool.yaml").toString())
                            .succeeded()
                            .out())
                    .contains(
                            "GB a day",
                            "swapped would have fired 2 times",
                            "failed would have fired 3 times",
                            "swap: TooLittle");
        }
    }

    @Test
    void withoutDiagnosticsOnlyTopLevelCallsAreSeenAndThatIsSaid() {
        try (Rig rig = rig(Dialect.SQLITE).start("HISTORY_URL=")) {
            rig.chain.diagnose(false);
            long ledger = run(rig, swap(1), MockCall.of(ROUTER, "route").calling(swap(2)), swap(4).failing(7));
            rig.settle();
            assertThat(calls(rig)).containsExactly("call.swap 1 - false -", "call.swap 4 - true -");
            String warning = "ledger " + ledger + " had no diagnostics";
            rig.until(() -> assertThat(rig.getJson("/health").path("warnings").toString())
                    .contains("pool: " + warning));
            assertThat(rig.contract("pool").path("callsWarning").asText()).contains(warning);
            new OpenApi(rig).check("/contracts", "/contracts", 200);
            rig.chain.close(ledger + 10, List.of());
            rig.set("HISTORY_URL=" + rig.rpc.lakeUrl());
            assertThat(Cli.run(rig, "doctor").succeeded().out())
                    .contains("calls of pool: " + warning, "the lake's " + warning)
                    .doesNotContain("All is well");
        }
    }

    @Test
    void aCallWithHugeArgumentsStopsNothingAndIsKeptWithoutThem() {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            SCVal huge = Scv.toBytes(new byte[3 << 20]);
            run(
                    rig,
                    MockCall.of(ROUTER, "route")
                            .calling(MockCall.of(ROUTER, "echo", huge))
                            .calling(MockCall.of(POOL, "swap", huge, huge))
                            .calling(swap(2)));
            rig.settle();
            assertThat(calls(rig)).containsExactly("call.swap - router false -", "call.swap 2 router false -");
            assertThat(rig.chat("@calls")).hasSize(2);
        }
    }
}
