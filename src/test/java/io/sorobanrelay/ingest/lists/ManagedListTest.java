package io.sorobanrelay.ingest.lists;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManagedListTest {
    private static final String OPS = "ops-token-0123456789";
    private static final String[] AS_OPERATOR = {"Authorization", "Bearer " + OPS};
    private static final String ALICE = Vals.account("alice");
    private static final String BOB = Vals.account("bob");
    private static final String CUSTOMERS =
            "lists: {Customers: managed}\nwallets: Customers" + Edits.CHAT + Edits.PAYMENTS
                    + "\ntables: {sums: {event: transfer, when: {direction: in}, key: {who: to, asset: asset}, add: {total: amount}}}";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String file) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/customers.yaml", file);
        rig.start("OPS_TOKEN=" + OPS).untilCaughtUp();
        return rig;
    }

    private static HttpResponse<String> write(Rig rig, String method, String path, String body) {
        return rig.send(method, rig.url() + "/lists/" + path, body, AS_OPERATOR);
    }

    private static long change(Rig rig, String method, String address) {
        HttpResponse<String> reply = write(rig, method, "customers/" + address, "");
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return World.json(reply.body()).path("fromLedger").asLong();
    }

    private static long deposit(Rig rig, String to, long amount) {
        return rig.emit(Edits.payment(Edits.STRANGER, to, amount)).get(0).id().ledger();
    }

    private static JsonNode read(Rig rig, String path) {
        return World.json(rig.get(path, AS_OPERATOR).body());
    }

    private static void untilGone(Rig rig) {
        rig.until(() -> {
            rig.emit();
            assertThat(rig.count("members where left_at is null") + rig.count("list_entries where state <> 'GONE'"))
                    .isZero();
        });
    }

    @EachDialect
    void everyDepositFromTheAnsweredLedgerIsAnnouncedAndNoneAfterARemovalHasBeenRead(Dialect dialect) {
        try (Rig rig = rig(dialect, CUSTOMERS)) {
            deposit(rig, ALICE, 1);
            rig.settle();
            assertThat(change(rig, "PUT", ALICE.toLowerCase(Locale.ROOT))).isEqualTo(deposit(rig, ALICE, 2));
            Edits.untilTold(rig, List.of(2L));
            rig.restart();
            deposit(rig, ALICE, 3);
            Edits.untilTold(rig, List.of(2L, 3L));

            change(rig, "DELETE", ALICE);
            untilGone(rig);
            deposit(rig, ALICE, 4);
            rig.settle();
            assertThat(change(rig, "PUT", ALICE)).isEqualTo(deposit(rig, ALICE, 5));
            // Her absence is stored as history, so her sum is whole.
            rig.until(() -> assertThat(read(rig, "/tables/customers/sums")
                            .at("/rows/0/total")
                            .asText())
                    .isEqualTo("14"));
            Edits.untilTold(rig, List.of(2L, 3L, 5L));
            assertThat(rig.count("list_promises")).isZero();
            assertThat(dir.resolve("data/audit.jsonl"))
                    .content()
                    .contains("the list customers gained " + ALICE, "the list customers lost " + ALICE);
        }
    }

    /** The leader's cursor passes the deposits before it takes the address up, and by then the address has been removed again. */
    @EachDialect
    void aPromiseIsKeptThoughTheLeaderTakesTheChangeUpMuchLater(Dialect dialect) {
        try (Rig rig = rig(dialect, CUSTOMERS)) {
            Watch watch = rig.assembly
                    .definitions(rig.config(), rig.clock)
                    .forTool()
                    .watches()
                    .get(0);
            rig.stop();
            Writer other = new Writer(rig.database(), null);
            other.run(sql -> new ListChange("customers", List.of(watch), Set.of(ALICE), Set.of())
                    .apply(sql, rig.clock.instant()));
            deposit(rig, ALICE, 1);
            rig.clock.advance(Duration.ofHours(1));
            rig.chain.close(World.START + 900, List.of());
            rig.execute("update watches set chain_ledger = " + (World.START + 900) + ", rpc_cursor = '"
                    + EventId.endOf(World.START + 900) + "'");
            deposit(rig, ALICE, 2);
            other.run(sql -> new ListChange("customers", List.of(watch), Set.of(), Set.of(ALICE))
                    .apply(sql, rig.clock.instant()));
            rig.start();
            untilGone(rig);
            rig.settle();
            assertThat(rig.claims()).containsExactlyInAnyOrder(1L, 2L);
        }
    }

    /** The RPC answers promptly, but does not yet have the ledger with the deposit. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRemovalWaitsForTheLedgersThatClosedBeforeIt(boolean followed) {
        String tested = "extends: sep41-token\nid: "
                + Edits.payment(ALICE, BOB, 1).contractId() + "\nlists: {customers: managed}" + Edits.CHAT
                + "\nalerts: {paid: {events: transfer, when: {to: {in: customers}}, template: 'claim #4'}}";
        try (Rig rig = rig(Dialect.SQLITE, followed ? CUSTOMERS : tested)) {
            rig.chain.keepTipFresh(false);
            change(rig, "PUT", ALICE);
            Instant paid = rig.clock.instant().plusSeconds(10);
            rig.clock.advance(Duration.ofSeconds(20));
            change(rig, "DELETE", ALICE);
            long later = rig.clock.instant().plusSeconds(30).toEpochMilli();
            rig.until(() ->
                    assertThat(rig.count("watches where polled_at > " + later)).isOne());
            rig.closeAt(paid, Edits.payment(Edits.STRANGER, ALICE, 4));
            Edits.untilTold(rig, List.of(4L));
        }
    }

    @Test
    void aListGoesOnChangingWhileAnEditOfItsFileIsRefused() {
        try (Rig rig = rig(Dialect.SQLITE, CUSTOMERS)) {
            rig.write("contracts/customers.yaml", CUSTOMERS + "\nnonsense: 1");
            rig.until(() -> assertThat(rig.log()).contains("an edit is refused"));
            change(rig, "PUT", BOB);
            deposit(rig, BOB, 7);
            Edits.untilTold(rig, List.of(7L));
            assertThat(rig.log()).doesNotContain("the edit is in force");
        }
    }

    @Test
    void aConditionSeesAWriteThatCameAfterItsPageWasMatched() {
        String token = Edits.payment(ALICE, BOB, 1).contractId();
        try (Rig rig = rig(
                Dialect.SQLITE,
                "extends: sep41-token\nid: " + token + "\nlists: {customers: managed}" + Edits.CHAT
                        + "\ntypes: {units: {type: i128, token: event.contractId}}\nevents: {transfer: {fields: {amount: units}}}"
                        + "\nalerts: {paid: {events: transfer, when: {to: {in: customers}}, template: 'claim #{{amount.full}}'}}")) {
            // The page asks for its token's decimals once it has been matched. The token gives none, so nothing else
            // matches it again.
            AtomicLong promised = new AtomicLong();
            rig.rpc.intercept((method, request, exchange) -> {
                if (method.equals("simulateTransaction") && promised.get() == 0) {
                    promised.set(change(rig, "PUT", BOB));
                }
                return false;
            });
            long ledger = deposit(rig, BOB, 9);
            Edits.untilTold(rig, List.of(9L));
            assertThat(promised).hasValue(ledger);
        }
    }

    @EachDialect
    void writesNeedTheTokenAndAreRefusedWholeWhenAnyPartIsWrong(Dialect dialect) {
        try (Rig rig = rig(dialect, CUSTOMERS)) {
            String secret = "SB" + "A".repeat(54);
            List<String> many = IntStream.range(0, 1001)
                    .mapToObj(n -> Vals.account("c" + n))
                    .sorted()
                    .toList();
            Function<List<String>, String> adding =
                    some -> Json.MAPPER.valueToTree(Map.of("add", some)).toString();
            assertThat(rig.request("PUT", rig.url() + "/lists/customers/" + ALICE)
                            .statusCode())
                    .isEqualTo(401);
            assertThat(rig.get("/lists/customers").statusCode()).isEqualTo(401);
            assertThat(write(rig, "PUT", "others/" + ALICE, "").body()).contains("there are customers");
            assertThat(write(rig, "POST", "customers", adding.apply(List.of(ALICE, secret)))
                            .body())
                    .contains("add[1]")
                    .doesNotContain(secret);
            assertThat(write(rig, "PUT", "customers/" + secret, "").body()).doesNotContain(secret);
            rig.untilStill(() -> assertThat(rig.log())
                    .contains("PUT /lists/customers/[redacted:secret key] 400")
                    .doesNotContain(secret));
            assertThat(write(rig, "POST", "customers", adding.apply(many)).statusCode())
                    .isEqualTo(413);
            assertThat(List.of(
                            "",
                            "[]",
                            "{\"added\": []}",
                            "{\"add\": \"" + ALICE + "\"}",
                            "{\"add\": [\"" + ALICE + "\"], \"remove\": [\"" + ALICE + "\"]}"))
                    .allSatisfy(body -> assertThat(
                                    write(rig, "POST", "customers", body).statusCode())
                            .isEqualTo(400));
            assertThat(read(rig, "/lists/customers").path("total").asInt(-1)).isZero();

            assertThat(World.json(write(rig, "POST", "CUSTOMERS", adding.apply(many.subList(0, 1000)))
                                    .body())
                            .path("added")
                            .asInt())
                    .isEqualTo(1000);
            JsonNode first = read(rig, "/lists/customers?limit=600");
            JsonNode second = read(
                    rig, "/lists/customers?cursor=" + first.path("nextCursor").asText());
            assertThat(Stream.of(first, second)
                            .flatMap(page -> page.path("addresses").valueStream())
                            .map(JsonNode::asText))
                    .isEqualTo(many.subList(0, 1000));
            assertThat(second.path("nextCursor").isNull()).isTrue();

            rig.execute("update lists set addresses = 100000");
            assertThat(write(rig, "PUT", "customers/" + ALICE, "").statusCode()).isEqualTo(409);
            // The clock stands still, so all these fall in one second.
            assertThat(IntStream.range(0, 101)
                            .map(n -> write(rig, "PUT", "customers/" + many.get(0), "")
                                    .statusCode())
                            .boxed())
                    .startsWith(200)
                    .endsWith(429);
        }
    }

    @Test
    void withoutATokenEvenThisMachineCannotWriteAndABackupHasTheList() {
        try (Rig rig = rig(Dialect.SQLITE, CUSTOMERS)) {
            change(rig, "PUT", ALICE);
            Cli.run(rig, "backup", dir.resolve("restored/relay.db").toString()).succeeded();
            rig.closeDatabase();
            rig.restart(
                    "OPS_TOKEN=",
                    "CONTRACTS_DIR=" + dir.resolve("data/contracts"),
                    "DATA_DIR=" + dir.resolve("restored"));
            assertThat(rig.getJson("/lists/customers").path("addresses").toString())
                    .contains(ALICE);
            assertThat(rig.request("DELETE", rig.url() + "/lists/customers/" + ALICE)
                            .body())
                    .contains("set OPS_TOKEN");
            deposit(rig, ALICE, 3);
            Edits.untilTold(rig, List.of(3L));
        }
    }

    @Test
    void aListOfContractsTakesNoAccountAndATablesRuleTakesNoManagedList() {
        try (Rig rig = rig(Dialect.SQLITE, "lists: {customers: managed}\nids: customers" + Edits.PINGS)) {
            assertThat(write(rig, "PUT", "customers/" + ALICE, "").body()).contains("is not a contract");
            change(rig, "PUT", Edits.pool(1));
            rig.emit(Edits.ping(1, 6), Edits.ping(2, 7));
            rig.until(
                    () -> assertThat(rig.events("")).singleElement().asString().contains(Edits.pool(1)));
            assertThat(Cli.run(
                                    rig,
                                    "check",
                                    dir.resolve("data/contracts/customers.yaml").toString(),
                                    "--show",
                                    "0")
                            .succeeded()
                            .out())
                    .contains("for 1 contract", "managed list customers: it holds 1 ");
            Path file = rig.write("other.yaml", CUSTOMERS.replace("direction: in", "to: {in: Customers}"));
            Cli.run(rig, "check", file.toString(), "--show", "0").assertFailed(1, "cannot name a managed list");
        }
    }
}
