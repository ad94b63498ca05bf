package io.sorobanrelay.release;

import static io.sorobanrelay.release.Answers.assertSame;
import static io.sorobanrelay.release.TeamHistory.NEW_POOL;
import static io.sorobanrelay.release.TeamHistory.NEW_WALLET;
import static io.sorobanrelay.release.TeamHistory.OLD_POOL;
import static io.sorobanrelay.release.TeamHistory.OLD_WALLET;
import static io.sorobanrelay.release.TeamHistory.POOLS_CHAT;
import static io.sorobanrelay.release.TeamHistory.SHOP;
import static io.sorobanrelay.release.TeamHistory.TREASURY_CHAT;
import static io.sorobanrelay.release.TeamHistory.UNIT;
import static io.sorobanrelay.release.TeamHistory.UNSEEN_POOL;
import static io.sorobanrelay.release.TeamHistory.USDC;
import static io.sorobanrelay.release.TeamHistory.WHALE;
import static io.sorobanrelay.release.TeamHistory.newPair;
import static io.sorobanrelay.release.TeamHistory.pay;
import static io.sorobanrelay.release.TeamHistory.payLumens;
import static io.sorobanrelay.release.TeamHistory.swap;
import static io.sorobanrelay.release.TeamHistory.sync;
import static io.sorobanrelay.support.StreamHistory.MAX_I128;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Groups, tables, missing ledgers and views go on from where 0.2.0 left them. {@link TeamHistory} says where that is. */
class DataCarriesOnTest extends OnPinnedData {
    private static final Release RELEASE = Release.V0_2_0;

    @ParameterizedTest
    @EachDialect
    void poolsAndWalletsAreStillFollowedAndTablesAddToTheirPrunedSums(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        Service service = start();
        rig.posts.clear();

        String nextPool = Vals.contract("next pool");
        rig.emit(swap(OLD_POOL, 10), swap(Vals.contract("no pool"), 11), swap(NEW_POOL, 12), sync());
        rig.emit(pay(WHALE, OLD_WALLET, 100), payLumens(SHOP, WHALE, 13), payLumens(NEW_WALLET, SHOP, 14));
        rig.emit(newPair(nextPool), swap(nextPool, 15));
        rig.until(() -> {
            assertThat(told(POOLS_CHAT)).containsExactly("Swap of 10", "Swap of 12", "Swap of 15");
            assertThat(told(TREASURY_CHAT)).containsExactly("in 100.0000000 " + USDC.label(), "out 14.0000000 XLM");
        });

        // The first figure of each sum, and the opening and largest swap, come from events that are gone.
        assertRow(service, "coin/holders?holder=" + WHALE, Map.of("balance", (9000 - 500 - 70 - 1000 - 100) * UNIT));
        assertRow(service, "savings/spent", Map.of("total", (500 + 70 + 1000 + 100) * UNIT, "times", 4));
        assertRow(
                service,
                "pools/volume?pool=" + OLD_POOL,
                Map.of("total", 900 + 20 + 3 + 6 + 10, "opening", 900, "largest", 900, "latest", 10));
        assertRow(service, "pools/reserves", Map.of("total", MAX_I128.multiply(BigInteger.valueOf(3))));
    }

    @ParameterizedTest
    @EachDialect
    void missingLedgersAreListedAndThenFilledFromALakeOnceAndUnannounced(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        Service withoutLake = start();
        withoutLake.untilStreamsAreMended();
        assertSame(
                "what is missing",
                withoutLake.get("/contracts"),
                RELEASE.answers().get("pages").get("/contracts"));
        rig.stop();
        rig.posts.clear();
        webhook.calls.clear();
        sink.calls.clear();

        rig.set("HISTORY_URL=" + rig.rpc.lakeUrl());
        Service service = start();
        rig.until(() -> assertThat(service.get("/contracts").get("contracts"))
                .allMatch(contract -> contract.get("missing").isEmpty()));
        assertThat(amounts(service, "pools&name=swap")).containsExactly(3L, 60L, 4000L, 5L, 6L);
        // The new wallet's lumens lie before the outage, in ledgers that the old wallet had read.
        assertThat(amounts(service, "treasury")).containsExactly(70 * UNIT, 11 * UNIT, 30 * UNIT, 40 * UNIT);
        assertRow(service, "coin/holders?holder=" + OLD_WALLET, Map.of("balance", (500 - 30 - 40) * UNIT));
        assertRow(service, "pools/volume?pool=" + OLD_POOL, Map.of("total", 900 + 20 + 3 + 4000 + 6, "latest", 6));
        assertRow(service, "treasury/flows?asset=native&direction=out", Map.of("total", 9 * UNIT));
        rig.until(() -> assertThat(sunk())
                .map(call -> call.split(" ", -1)[0])
                .containsExactlyInAnyOrder("coin", "pools", "pools", "treasury", "treasury"));

        String news = emitOne(swap(UNSEEN_POOL, 7));
        rig.until(() -> assertThat(told(POOLS_CHAT)).containsExactly("Swap of 7"));
        service.settle();
        assertThat(webhook.calls).map(call -> call.event().path("id").asText()).containsExactly(news);
        assertRow(service, "pools/volume?pool=" + UNSEEN_POOL, Map.of("total", 60 + 7));
    }

    @ParameterizedTest
    @EnumSource
    void viewsGiveTheRecordedRowsAndGoOnGrowingAsDoesAUsersOwn(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        start();
        JsonNode answers = RELEASE.answers();
        // A view can be short of rows while an upgrade reads its events again.
        rig.until(() -> assertThat(answers.get("views").properties())
                .isNotEmpty()
                .allSatisfy(view -> assertSame(view.getKey(), Answers.view(rig, view.getKey()), view.getValue())));
        if (dialect == Dialect.POSTGRESQL) {
            assertSame("the user's view", Answers.view(rig, "analyst.payers"), answers.get("usersView"));
        }

        // A view that had been left standing on the old rows would give the recorded answer for ever.
        String paid = emitOne(pay(WHALE, OLD_WALLET, 100));
        String swapped = emitOne(swap(OLD_POOL, 10));
        String balance = "balance = " + (9000 - 500 - 70 - 1000 - 100) * UNIT;
        untilOneRow("coin_transfer where id = '" + paid + "' and amount = " + 100 * UNIT);
        untilOneRow("treasury_transfer where id = '" + paid + "' and direction = 'in'");
        untilOneRow("pools_swap where id = '" + swapped + "' and amount = 10");
        untilOneRow("coin_holders where holder = '" + WHALE + "' and " + balance);
        if (dialect == Dialect.POSTGRESQL) {
            untilOneRow("analyst.payers where paid = " + (70 + 1000 + 100) * UNIT + " and " + balance);
        }
    }

    private void untilOneRow(String from) {
        rig.until(() -> assertThat(Jdbc.count(rig, from)).as(from).isOne());
    }

    /** The table's page comes to have one row, with these cells. */
    private static void assertRow(Service service, String page, Map<String, Object> cells) {
        service.until(() -> assertThat(service.get("/tables/" + page).get("rows"))
                .singleElement()
                .satisfies(row -> cells.forEach(
                        (column, value) -> assertThat(row.path(column).asText())
                                .as("%s of %s", column, page)
                                .isEqualTo(value.toString()))));
    }

    /** Of the events that fit their definition, oldest first. */
    private static List<Long> amounts(Service service, String contract) {
        return service.get("/events?order=asc&contract=" + contract)
                .get("events")
                .valueStream()
                .filter(event -> event.has("fields"))
                .map(event -> event.at("/fields/amount").asLong())
                .toList();
    }
}
