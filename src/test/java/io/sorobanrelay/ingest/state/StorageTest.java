package io.sorobanrelay.ingest.state;

import static io.sorobanrelay.chain.observed.Observed.Durability.PERSISTENT;
import static io.sorobanrelay.chain.observed.Observed.Durability.TEMPORARY;
import static io.sorobanrelay.support.Calls.key;
import static io.sorobanrelay.support.Calls.run;
import static io.sorobanrelay.support.Calls.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Soroswap;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class StorageTest {
    private static final String POOL = Vals.contract("pool");
    private static final String ALICE = Vals.account("alice");
    private static final String BOB = Vals.account("bob");
    private static final SCVal ADMIN = Scv.toSymbol("Admin");
    private static final String HEAD = "id: " + POOL + "\ndestinations: {chat: '@guard'}\n";
    private static final String STORAGE = """
    storage:
      admin: {instance: Admin, value: bare, fields: {admin: address}, announce: true}
      proposed: {temporary: PropAdmin, value: bare, fields: {admin: address}}
      positions: {persistent: [Positions, {user: address}], fields: {size: i128}}
    """;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String file) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/pool.yaml", file);
        run(rig, admin(ALICE));
        rig.chain.close(World.START + 100, List.of());
        return rig;
    }

    private static MockCall admin(String who) {
        return write(POOL, Observed.Durability.INSTANCE, ADMIN, Vals.address(who));
    }

    private static MockCall position(String user, Integer size) {
        return write(
                POOL,
                PERSISTENT,
                key("Positions", Vals.address(user)),
                size == null ? null : Vals.struct(Map.of("size", Vals.i128(size))));
    }

    private static List<String> changes(Rig rig, String name, String field) {
        return rig.events("name=storage." + name).stream()
                .map(event -> event.at("/entry/change").asText() + " "
                        + event.at("/previous/" + field).asText("-") + " "
                        + event.at("/fields/" + field).asText("-"))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void eachChangeIsAnEventAndEachEntryARow(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + STORAGE).start()) {
            rig.until(() ->
                    assertThat(rig.table("pool/admin")).containsExactly("live", ALICE + " " + (World.START + 100)));
            run(
                    rig,
                    position(ALICE, 5),
                    position(BOB, 1),
                    admin(ALICE),
                    write(POOL, Observed.Durability.INSTANCE, Scv.toSymbol("Other"), Vals.u32(1)),
                    write(POOL, TEMPORARY, key("Positions", Vals.address(BOB)), Vals.u32(1)));
            run(rig, position(ALICE, 5), position(BOB, null), position(BOB, 9).failing(1));
            long last = run(rig, position(ALICE, 7), admin(BOB));
            rig.settle();
            assertThat(changes(rig, "positions", "size"))
                    .containsExactly("created - 5", "created - 1", "removed 1 -", "updated 5 7");
            assertThat(changes(rig, "admin", "admin"))
                    .containsExactly("created - " + ALICE, "updated " + ALICE + " " + BOB);
            assertThat(rig.table("pool/positions")).containsExactly("live", ALICE + " 7 " + last);
            assertThat(rig.table("pool/admin")).containsExactly("live", BOB + " " + last);
            assertThat(rig.chat("@guard"))
                    .singleElement()
                    .asString()
                    .startsWith("🔔 storage.admin was updated on pool\nadmin: " + BOB + "\nadmin before: " + ALICE
                            + "\nledger " + last);
            rig.until(() -> assertThat(rig.count("sql_views where name like 'pool%positions'"))
                    .isEqualTo(2));
            assertThat(rig.count("pool_storage_positions")).isEqualTo(4);
            assertThat(rig.events("address=" + BOB)).hasSize(3);
            new OpenApi(rig).check("/events", "/events", 200);

            run(rig, write(POOL, PERSISTENT, key("Positions", Vals.address(BOB)), Vals.u32(1)));
            rig.emit(
                    MockEvent.of(
                            POOL,
                            "storage",
                            List.of(Scv.toSymbol("instance"), ADMIN),
                            Vals.struct(Map.of("after", Vals.address(ALICE), "change", Scv.toSymbol("updated")))),
                    new MockEvent(
                            POOL,
                            List.of(ScEncoder.base64(Vals.text("storage.admin"))),
                            ScEncoder.base64(Vals.address(ALICE)),
                            null,
                            true));
            rig.restart().settle();
            assertThat(rig.getJson("/events/failed?contract=pool").toString()).contains("the value is u32");
            assertThat(changes(rig, "admin", "admin"))
                    .as("a contract cannot imitate a change, and a restart finds none")
                    .hasSize(2);
            assertThat(rig.table("pool/admin")).containsExactly("live", BOB + " " + last);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aTemporaryEntryLosesItsRowWhenItExpires(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + STORAGE + "  bids: {temporary: [Bid, {n: u32}]}\n")
                .start()) {
            long made = run(
                    rig,
                    write(POOL, TEMPORARY, key("PropAdmin"), Vals.address(BOB)),
                    write(POOL, TEMPORARY, key("Bid", Vals.u32(1)), Vals.u32(8)),
                    write(POOL, TEMPORARY, key("Bid", Vals.u32(2)), Vals.u32(9)));
            rig.until(() -> assertThat(
                            rig.count("known_values where due = " + (made + MockEntries.TEMPORARY_LEDGERS + 1)))
                    .isEqualTo(3));
            assertThat(rig.table("pool/proposed")).containsExactly("live", BOB + " " + made);
            rig.chain
                    .storage()
                    .entries()
                    .liveUntil(LedgerKeys.data(POOL, TEMPORARY, Xdr.of(key("Bid", Vals.u32(2)))), made + 500);
            rig.chain.close(made + MockEntries.TEMPORARY_LEDGERS + 1, List.of());
            rig.until(() -> assertThat(rig.table("pool/proposed")).containsExactly("live"));
            rig.until(() -> assertThat(rig.table("pool/bids"))
                    .as("the second was extended")
                    .containsExactly("live", "2 9 " + made));
            assertThat(changes(rig, "proposed", "admin")).containsExactly("created - " + BOB, "removed " + BOB + " -");
        }
    }

    @ParameterizedTest
    @EachDialect
    void aChangeInAGapIsAnnouncedOnceAndTheLakeThenFillsTheGap(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + STORAGE).start()) {
            rig.until(() -> assertThat(rig.table("pool/admin")).hasSize(2));
            rig.stop();
            long missed = run(rig, admin(BOB), position(BOB, 3));
            rig.chain.close(missed + 30, List.of());
            rig.chain.retain(15);
            rig.start()
                    .until(() -> assertThat(rig.chat("@guard"))
                            .singleElement()
                            .asString()
                            .contains("admin: " + BOB, "before: " + ALICE));
            assertThat(rig.getJson("/tables/pool/positions").path("missing")).isNotEmpty();
            rig.restart("HISTORY_URL=" + rig.rpc.lakeUrl())
                    .until(() -> assertThat(rig.table("pool/positions")).containsExactly("live", BOB + " 3 " + missed));
            rig.settle();
            assertThat(rig.chat("@guard")).hasSize(1);
            assertThat(rig.table("pool/admin").get(1)).startsWith(BOB);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aChangeThatHistoryGivesIsNotStoredAgainAsAReading(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + STORAGE + "startLedger: " + World.START)) {
            rig.start("HISTORY_URL=" + rig.rpc.lakeUrl());
            rig.until(() -> assertThat(rig.count("known_values where value is not null"))
                    .isOne());
            rig.stop();
            long missed = run(rig, admin(BOB));
            rig.chain.close(missed + 30, List.of());
            rig.chain.retain(15);
            rig.start("HISTORY_URL=" + rig.rpc.lakeUrl());
            // A reading waits a minute for history. The clock moves slowly, so that it does not use that minute up.
            rig.untilStill(() -> {
                rig.clock.advance(FloorEvidence.BETWEEN_TRIES);
                assertThat(changes(rig, "admin", "admin")).hasSize(2);
            });
            rig.until(() -> assertThat(rig.chat("@guard"))
                    .singleElement()
                    .asString()
                    .contains("admin: " + BOB, "ledger " + missed));
            rig.restart().settle();
            assertThat(changes(rig, "admin", "admin"))
                    .containsExactly("created - " + ALICE, "updated " + ALICE + " " + BOB);
            assertThat(rig.table("pool/admin")).containsExactly("live", BOB + " " + missed);
            assertThat(rig.chat("@guard")).hasSize(1);
        }
    }

    @Test
    void oneFixedEntryThatDoesNotFitDegradesHealth() {
        String file = HEAD + "storage: {admin: {instance: Admin, value: bare, fields: {admin: %s}}}";
        try (Rig rig = rig(Dialect.SQLITE, file.formatted("u32")).start()) {
            rig.untilHealth(503, "storage.admin events keep failing");
            rig.edit("pool.yaml", file.formatted("address"), "pool");
            rig.untilHealth(200);
            rig.write("contracts/pool.yaml", file.formatted("u32"));
            assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  storage.admin of pool");
        }
    }

    @Test
    void aPartThatIsAddedForDiscoveredContractsHasTheirFactorysHistory() {
        String file = "discover: {contract: factory, event: new_pair, field: pair}\n";
        try (Rig rig = rig(Dialect.SQLITE, file)) {
            rig.write("contracts/factory.yaml", Soroswap.FACTORY_FILE);
            rig.chain.call(Calls.SENDER, List.of(position(BOB, 2)), List.of(Soroswap.newPair(POOL, POOL, POOL)));
            rig.start().settle();
            rig.edit("pool.yaml", file + STORAGE, "pool");
            rig.until(() ->
                    assertThat(rig.table("pool/positions")).last().asString().startsWith(POOL + " " + BOB + " 2"));
        }
    }

    @ParameterizedTest
    @EachDialect
    void anEditReadsTheHistoryOfItsNewPartsUnannounced(Dialect dialect) {
        String head = HEAD + "startLedger: " + World.START + "\nevents: {ping: {}}\n";
        try (Rig rig = rig(dialect, head)) {
            Map<String, Integer> asked = Calls.counted(rig);
            long early = run(rig, position(ALICE, 5), admin(BOB));
            rig.start().settle();
            assertThat(asked).doesNotContainKey("getLedgers");
            rig.edit("pool.yaml", head + STORAGE, "pool");
            rig.until(() -> assertThat(rig.table("pool/positions")).containsExactly("live", ALICE + " 5 " + early));
            rig.edit("pool.yaml", head + STORAGE + "calls: {write: {announce: true}}", "pool");
            rig.until(() -> assertThat(rig.events("name=call.write")).hasSize(3));
            rig.settle();
            assertThat(rig.getJson("/tables/pool/positions").path("fromLedger").asLong())
                    .isEqualTo(World.START);
            assertThat(changes(rig, "positions", "size")).hasSize(1);
            assertThat(rig.chat("@guard")).isEmpty();
            run(rig, admin(ALICE));
            rig.settle();
            assertThat(rig.chat("@guard")).hasSize(2);
        }
    }

    @Test
    void definitionsShareOneDownloadAndAnRpcWithoutGetLedgersStopsOnlyThem() {
        try (Rig rig = rig(Dialect.SQLITE, HEAD + STORAGE)) {
            String other = Vals.contract("other");
            String plain = Vals.contract("plain");
            rig.write("contracts/other.yaml", "id: " + other + "\ncalls: {write: {}}");
            rig.write("contracts/plain.yaml", "id: " + plain);
            Stream.of(other, plain).forEach(rig.chain.storage()::deployEmpty);
            rig.start().settle();
            Map<String, Integer> asked = Calls.counted(rig);
            for (int n = 0; n < 3; n++) {
                run(rig, position(ALICE, n), MockCall.of(other, "write"));
                rig.settle();
            }
            assertThat(asked).containsEntry("getLedgers", 3);
            assertThat(Cli.run(rig, "doctor").succeeded().out())
                    .contains("getLedgers answers", "GB a day", "All is well");

            Calls.withoutGetLedgers(rig);
            run(rig, position(BOB, 1));
            rig.emit(MockEvent.of(plain, "ping", List.of(), Vals.u32(1)));
            rig.untilHealth(503, "pool: ", "the RPC has no getLedgers");
            assertThat(rig.events("contract=plain")).hasSize(1);
            assertThat(rig.getJson("/health").path("problems").toString()).doesNotContain("plain");
            assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  whole ledgers: ", "no getLedgers");
            rig.rpc.intercept(Interceptor.NONE);
            rig.untilHealth(200);
            assertThat(rig.table("pool/positions")).hasSize(3);
        }
    }

    @Test
    void historyUrlCanBeAnRpcThatKeepsOldLedgers() {
        try (Rig rig = rig(Dialect.SQLITE, HEAD + STORAGE + "startLedger: " + (World.START + 90));
                MockRpc archive = new MockRpc(rig.chain, 0)) {
            long old = run(rig, position(ALICE, 5));
            rig.chain.close(old + 40, List.of());
            rig.chain.retain(20);
            archive.keepOldLedgers();
            rig.start("HISTORY_URL=" + archive.url())
                    .until(() -> assertThat(rig.table("pool/positions")).containsExactly("live", ALICE + " 5 " + old));
            assertThat(Cli.run(rig, "doctor").succeeded().out()).contains("is an RPC of this network");
        }
    }

    @Test
    void aDiscoveredContractsEntriesAreReadToo() {
        String file = "discover: {contract: factory, event: new_pair, field: pair}\n" + STORAGE;
        try (Rig rig = rig(Dialect.SQLITE, file)) {
            rig.write("contracts/factory.yaml", Soroswap.FACTORY_FILE);
            rig.start().settle();
            rig.chain.call(Calls.SENDER, List.of(position(BOB, 2)), List.of(Soroswap.newPair(POOL, POOL, POOL)));
            rig.until(
                    () -> assertThat(rig.table("pool/admin")).last().asString().startsWith(POOL + " " + ALICE));
            rig.until(() ->
                    assertThat(rig.table("pool/positions")).last().asString().startsWith(POOL + " " + BOB + " 2"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    storage: {a: {fields: {x: u32}}}                          | needs its key under one of instance
    storage: {a: {instance: A, temporary: A}}                 | needs its key under one of instance
    storage: {a: {instance: 7}}                               | as in {u32: 0}
    storage: {a: {instance: A}, b: {instance: A}}             | b is the same as storage.a
    storage: {a: {instance: A, fields: {previous: u32}}}      | has a field previous already
    storage: {a: {instance: A, fields: {ledger: u32}}}        | give your field another name
    storage: {a: {instance: A}}, reads: {a: {call: f}}        | has one of that name already
    calls: {"*": {x: u32}}                                    | any arguments
    calls: {f: {}}, alerts: {a: {events: call.g}}             | there is no event `call.g`
    reads: {a: {call: f, args: [BTC]}}                        | written with its type
    reads: {a: {call: f, args: [{u32: -1}]}}                  | out of the range of u32
    balances: [native]                                        | balances go with `wallets`
    alerts: {a: {expires: 14}}                                | expires
    """)
    void aMistakeIsRefusedWithItsCause(String part, String cause) {
        assertThatThrownBy(() -> Alerts.file(dir, "{id: " + POOL + ", " + part + "}"))
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @EachDialect
    void entriesThatOnlyHistoryKnewExpireUnannounced(Dialect dialect) {
        String head = HEAD + "startLedger: " + World.START + "\nalerts: {all: {}}\ncalls: {other: {}}\n";
        try (Rig rig = rig(dialect, head).start()) {
            long made = run(
                    rig,
                    write(POOL, TEMPORARY, key("PropAdmin"), Vals.address(BOB)),
                    write(POOL, TEMPORARY, key("Bid", Vals.u32(1)), Vals.u32(8)),
                    write(POOL, TEMPORARY, key("Bid", Vals.u32(2)), Vals.u32(9)));
            rig.chain
                    .storage()
                    .entries()
                    .liveUntil(LedgerKeys.data(POOL, TEMPORARY, Xdr.of(key("Bid", Vals.u32(2)))), made + 500);
            rig.chain.close(made + MockEntries.TEMPORARY_LEDGERS + 1, List.of());
            rig.settle();
            rig.edit("pool.yaml", head + STORAGE + "  bids: {temporary: [Bid, {n: u32}]}\n", "pool");
            rig.until(() -> assertThat(changes(rig, "proposed", "admin"))
                    .containsExactly("created - " + BOB, "removed " + BOB + " -"));
            rig.until(() -> assertThat(rig.table("pool/bids")).containsExactly("live", "2 9 " + made));
            rig.settle();
            assertThat(rig.table("pool/proposed")).containsExactly("live");
            assertThat(rig.chat("@guard")).isEmpty();
        }
    }

    @ParameterizedTest
    @EachDialect
    void whatAHalfWrittenFileLackedIsAnnouncedLateAndOnce(Dialect dialect) {
        String whole = HEAD + STORAGE + "calls: {write: {announce: true}}";
        try (Rig rig = rig(dialect, whole).start()) {
            rig.until(() -> assertThat(rig.table("pool/admin")).hasSize(2));
            rig.edit("pool.yaml", HEAD, "pool");
            long meanwhile = run(
                    rig,
                    admin(BOB)
                            .writing(
                                    PERSISTENT,
                                    key("Positions", Vals.address(BOB)),
                                    Vals.struct(Map.of("size", Vals.i128(4)))));
            rig.emit();
            rig.settle();
            rig.edit("pool.yaml", whole, "pool");
            rig.until(() -> assertThat(rig.table("pool/positions")).containsExactly("live", BOB + " 4 " + meanwhile));
            rig.until(() ->
                    assertThat(rig.count("known_values where due is not null")).isZero());
            rig.settle();
            assertThat(rig.chat("@guard"))
                    .map(text -> text.split(" ", 3)[1])
                    .containsExactly("call.write", "storage.admin");
        }
    }

    @ParameterizedTest
    @EachDialect
    void retentionKeepsTheValueOfAFixedEntrySoItsTableCanBeRebuilt(Dialect dialect) {
        String file = HEAD + "storage: {admin: {instance: Admin, value: bare, fields: {%s: address}}}";
        try (Rig rig = rig(dialect, file.formatted("admin")).start("EVENT_RETENTION_DAYS=1")) {
            rig.until(() -> assertThat(rig.table("pool/admin")).hasSize(2));
            long last = run(rig, admin(BOB));
            rig.emit();
            rig.settle();
            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(changes(rig, "admin", "admin")).containsExactly("updated " + ALICE + " " + BOB));
            rig.edit("pool.yaml", file.formatted("holder"), "pool");
            rig.until(() -> assertThat(rig.getJson("/tables/pool/admin").get("rows"))
                    .hasToString("[{\"holder\":\"" + BOB + "\",\"ledger\":" + last + "}]"));
            rig.untilHealth(200);
        }
    }

    @Test
    void anEarlierEntryThatTakesSomeKeysHasTheOthersTableRebuilt() {
        String general = "  positions: {persistent: [Positions, {user: address}], fields: {size: i128}}\n";
        String special = "  own: {persistent: [Positions, {address: " + BOB + "}], fields: {size: i128}}\n";
        try (Rig rig =
                rig(Dialect.SQLITE, HEAD + "storage:\n" + general + special).start()) {
            run(rig, position(ALICE, 1), position(BOB, 2));
            rig.until(() -> assertThat(rig.table("pool/positions")).hasSize(3));
            rig.edit("pool.yaml", HEAD + "storage:\n" + special + general, "pool");
            rig.until(() -> assertThat(rig.table("pool/positions")).hasSize(2));
            rig.until(() -> assertThat(rig.table("pool/own")).hasSize(2));
        }
    }
}
