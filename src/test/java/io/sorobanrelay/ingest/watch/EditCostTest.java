package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PAYMENTS;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.STRANGER;
import static io.sorobanrelay.support.Edits.SUMS;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.payment;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pings;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.replace;
import static io.sorobanrelay.support.Edits.table;
import static io.sorobanrelay.support.Edits.untilPruned;
import static io.sorobanrelay.support.Edits.untilTold;
import static io.sorobanrelay.support.Edits.view;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit of a list costs what it changes, and holds up nothing else. */
class EditCostTest {
    private static final String ALICE = Vals.account("alice");
    private static final String BOB = Vals.account("bob");
    private static final String TREASURY = "wallets: ./list.txt" + PAYMENTS + CHAT
            + "\ntables: {flows: {event: transfer, key: {way: direction}, add: {total: amount}}}";

    /** Several times as long as the service takes to put an edit in force. */
    private static final Duration SLOW_PAGE = Duration.ofMillis(500);

    @TempDir
    Path dir;

    private int added;

    private Rig rig(Dialect dialect, String definition) {
        Rig rig = Edits.rig(dir, dialect);
        rig.write("contracts/list.txt", ALICE);
        rig.write("contracts/treasury.yaml", definition);
        return rig;
    }

    private static List<String> directions(Rig rig) {
        return rig.events("contract=treasury").stream()
                .map(event -> event.at("/fields/direction").asText())
                .toList();
    }

    /** The table's state, and then its totals that are not zero. */
    private static String flows(Rig rig) {
        JsonNode page = rig.getJson("/tables/treasury/flows?order=way");
        return page.path("rows")
                .valueStream()
                .filter(row -> row.path("total").asLong() != 0)
                .map(row ->
                        " " + row.path("way").asText() + "=" + row.path("total").asText())
                .collect(Collectors.joining("", page.path("state").asText(), ""));
    }

    /** Alice gets 100, which retention deletes, and then pays 5 to Bob, who is not yet on the list. */
    private static void pruneOneAndPayBob(Rig rig) {
        rig.start("EVENT_RETENTION_DAYS=1").emit(payment(STRANGER, ALICE, 100));
        rig.settle();
        pass(rig, Duration.ofDays(2));
        untilPruned(rig, "treasury");
        rig.emit(payment(ALICE, BOB, 5));
        pass(rig, Duration.ofMinutes(10));
        rig.settle();
        rig.until(() -> assertThat(flows(rig)).isEqualTo("live in=100 out=5"));
    }

    @ParameterizedTest
    @EachDialect
    void aListEditReadsNothingAgainAndEventsKeepTheirDirection(Dialect dialect) {
        try (Rig rig = rig(dialect, TREASURY)) {
            pruneOneAndPayBob(rig);

            rig.edit("list.txt", ALICE + "\n" + BOB, "treasury");
            assertThat(flows(rig)).isEqualTo("live in=100 out=5");
            rig.emit(payment(ALICE, BOB, 7));
            rig.settle();
            rig.edit("list.txt", ALICE, "treasury");
            rig.emit(payment(ALICE, BOB, 20));
            rig.restart().settle();

            rig.until(() -> assertThat(flows(rig)).isEqualTo("live in=100 internal=7 out=25"));
            assertThat(directions(rig)).containsExactly("out", "internal", "out");
            rig.until(() -> assertThat(view(rig, "select direction as v from treasury_transfer order by id"))
                    .containsExactly("out", "internal", "out"));
            assertThat(rig.log()).doesNotContain("read again");
            rig.untilHealth(200);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aStoredEventInANewAddresssOwnHistoryBecomesInternalAndItsTableIsCorrected(Dialect dialect) {
        try (Rig rig = rig(dialect, TREASURY + "\nstartLedger: " + World.START)) {
            pruneOneAndPayBob(rig);

            rig.edit("list.txt", ALICE + "\n" + BOB, "treasury");

            rig.until(() -> {
                assertThat(directions(rig)).containsExactly("internal");
                assertThat(view(rig, "select direction as v from treasury_transfer"))
                        .containsExactly("internal");
                assertThat(flows(rig)).isEqualTo("live in=100 internal=5");
            });
            untilTold(rig, List.of(100L, 5L));
            rig.untilHealth(200);
        }
    }

    private void swapAWallet(Rig rig) {
        replace(rig, "list.txt", ALICE + "\n" + Vals.account("customer" + added++));
    }

    @Tag("long")
    @ParameterizedTest
    @EachDialect
    void decodingAgainAndBuildingATableGoOnThroughEndlessEditsAndARestart(Dialect dialect) {
        int events = 8000;
        String own = "id: " + pool(1) + PINGS;
        try (Rig rig = rig(dialect, TREASURY)) {
            rig.write("contracts/own.yaml", own);
            rig.start().chain.close(pings(1, 1, events));
            rig.settle();

            rig.write(
                    "contracts/own.yaml",
                    (own + SUMS).replace("ping: {", "bid: {match: [ping], ").replace("event: ping", "event: bid"));
            rig.until(() -> assertThat(rig.log()).contains("being read again"));
            // A restart before the first commit would rightly begin again.
            rig.until(() -> assertThat(rig.count("readers where kind = 'DECODING' and seq = 0"))
                    .isZero());
            rig.restart();

            rig.until(() -> {
                swapAWallet(rig);
                assertThat(table(rig, "own/sums")).isEqualTo("live [{lot:7,total:" + events * (events + 1L) / 2 + "}]");
                assertThat(view(rig, "select count(*) as v from own_bid")).containsExactly("" + events);
            });
            assertThat(rig.log().lines().filter(line -> line.contains("being read again")))
                    .as("it begins only once")
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aListThatIsWrittenFasterThanAPageIsReadStopsNoOtherContract(boolean sameBytes) {
        try (Rig rig = rig(Dialect.SQLITE, TREASURY).start()) {
            rig.settle();
            rig.rpc.intercept((method, params, exchange) -> {
                if (method.equals("getEvents")) {
                    LockSupport.parkNanos(SLOW_PAGE.toNanos());
                }
                return false;
            });

            for (long n : List.of(1L, 2L)) {
                rig.emit(ping(0, n), payment(STRANGER, ALICE, 10 + n));
                rig.until(() -> {
                    if (sameBytes) {
                        replace(rig, "list.txt", ALICE);
                    } else {
                        swapAWallet(rig);
                    }
                    assertThat(rig.claims()).contains(n);
                });
            }

            rig.rpc.intercept(Interceptor.NONE);
            untilTold(rig, List.of(1L, 2L, 11L, 12L));
        }
    }
}
