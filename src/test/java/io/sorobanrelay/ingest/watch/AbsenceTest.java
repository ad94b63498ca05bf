package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PAYMENTS;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.STRANGER;
import static io.sorobanrelay.support.Edits.inForce;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.payment;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.remove;
import static io.sorobanrelay.support.Edits.replace;
import static io.sorobanrelay.support.Edits.untilSlowly;
import static io.sorobanrelay.support.Edits.untilTold;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.Main;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An address that an edit takes away loses nothing when it returns, and a new one misses nothing of the edit's minute. */
@Tag("long")
class AbsenceTest {
    private static final String STAYS = Vals.account("stays");
    private static final String CUT = Vals.account("cut from its list");
    private static final String DELETED = Vals.account("in a deleted file");
    private static final String RENAMED = Vals.account("in a renamed file");
    private static final String MOVED = Vals.account("moved to another file");
    private static final String BOTH = STAYS + "\n" + CUT;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String list) {
        Rig rig = Edits.rig(dir, dialect);
        rig.write("contracts/list.txt", list);
        rig.write("contracts/listed.yaml", wallets("./list.txt"));
        return rig;
    }

    private static String wallets(String which) {
        return "wallets: " + which + PAYMENTS + CHAT;
    }

    /** The renamed file and the moved address are in another place in each round. */
    private static void putBack(Rig rig, int round) {
        replace(rig, "list.txt", BOTH);
        replace(rig, "deleted.yaml", wallets(DELETED));
        replace(rig, "name" + round + ".yaml", wallets(RENAMED));
        replace(rig, "home" + round + ".yaml", wallets("[" + Vals.account("host" + round) + ", " + MOVED + "]"));
        replace(rig, "pools.yaml", "ids: [" + pool(1) + ", " + pool(2) + "]" + PINGS + CHAT);
        replace(rig, "single.yaml", "id: " + pool(3) + PINGS + CHAT);
    }

    private static void takeAway(Rig rig, int round) {
        replace(rig, "list.txt", STAYS);
        remove(rig, "deleted.yaml");
        remove(rig, "name" + round + ".yaml");
        replace(rig, "home" + round + ".yaml", wallets(Vals.account("host" + round)));
        replace(rig, "pools.yaml", "ids: [" + pool(1) + "]" + PINGS + CHAT);
        remove(rig, "single.yaml");
    }

    /** Closes a ledger with an event for each address, and gives their numbers. A number's last digit tells whose it is. */
    private static List<Long> oneForEach(Rig rig, long tens) {
        rig.emit(
                payment(STRANGER, STAYS, tens),
                payment(STRANGER, CUT, tens + 1),
                payment(STRANGER, DELETED, tens + 2),
                payment(STRANGER, RENAMED, tens + 3),
                payment(STRANGER, MOVED, tens + 4),
                ping(2, tens + 5),
                ping(3, tens + 6));
        return World.ids(tens, tens + 6);
    }

    /** The first absence is longer than any look-back. The second is so short that a look-back would repeat what came before it. */
    private static void leaveAndReturnTwice(Rig rig, Consumer<Runnable> edit) {
        List.of(1, 2).forEach(n -> rig.write("contracts/home" + n + ".yaml", wallets(Vals.account("host" + n))));
        putBack(rig, 0);
        List<Long> told = new ArrayList<>(oneForEach(rig.start(), 10));
        untilTold(rig, told);
        for (int round : List.of(1, 2)) {
            edit.accept(() -> takeAway(rig, round - 1));
            told.addAll(oneForEach(rig, round * 100L));
            pass(rig, round == 1 ? Duration.ofHours(20) : Duration.ofSeconds(5));
            rig.settle();
            edit.accept(() -> putBack(rig, round));
            told.addAll(oneForEach(rig, round * 100L + 10));
            untilTold(rig, told);
        }
        assertThat(rig.events("")).hasSameSizeAs(told);
        rig.until(() -> assertThat(rig.getJson("/contracts").findValues("missing"))
                .isNotEmpty()
                .allMatch(JsonNode::isEmpty));
        rig.untilHealth(200);
    }

    @ParameterizedTest
    @EachDialect
    void anAddressThatReturnsWithinADayHasItsAbsenceAnnouncedOnceHoweverItLeft(Dialect dialect) {
        try (Rig rig = rig(dialect, BOTH)) {
            leaveAndReturnTwice(rig, change -> inForce(rig, change));
        }
    }

    @ParameterizedTest
    @EachDialect
    void soDoesOneThatLeftAndReturnedBetweenStarts(Dialect dialect) {
        try (Rig rig = rig(dialect, BOTH)) {
            leaveAndReturnTwice(rig, change -> {
                rig.stop();
                change.run();
                rig.start();
            });
        }
    }

    @ParameterizedTest
    @EachDialect
    void anAbsenceOfMoreThanADayIsStoredAndNotAnnounced(Dialect dialect) {
        try (Rig rig = rig(dialect, BOTH).start()) {
            rig.emit(payment(STRANGER, CUT, 1));
            rig.settle();
            rig.edit("list.txt", STAYS, "listed");
            for (long amount : List.of(2L, 3L)) {
                rig.emit(payment(STRANGER, CUT, amount));
                pass(rig, Duration.ofHours(13));
                rig.settle();
            }

            rig.edit("list.txt", BOTH, "listed");
            rig.emit(payment(STRANGER, CUT, 4));

            rig.until(() -> assertThat(rig.events("contract=listed"))
                    .extracting(event -> event.at("/fields/amount").asLong())
                    .isEqualTo(World.ids(1, 4)));
            untilTold(rig, List.of(1L, 4L));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aNewAddressIsAnnouncedFromAMinuteBeforeTheEdit(Dialect dialect) {
        try (Rig rig = rig(dialect, STAYS).start()) {
            rig.emit(payment(STRANGER, CUT, 1));
            pass(rig, Duration.ofMinutes(3));
            rig.settle();
            rig.emit(payment(STRANGER, CUT, 2), payment(STRANGER, STAYS, 3));
            pass(rig, Duration.ofSeconds(20));
            untilSlowly(rig, () -> assertThat(rig.claims()).containsExactly(3L));

            inForce(rig, () -> {
                replace(rig, "list.txt", BOTH);
                rig.emit(payment(STRANGER, CUT, 4));
            });

            untilTold(rig, World.ids(2, 4));
        }
    }

    /** Starts a second instance, from a folder of its own in which the list lacks an address. */
    private static RelayService standbyWithAShorterList(Rig rig) {
        rig.write("other/steady.yaml", "id: " + pool(0) + PINGS + CHAT);
        rig.write("other/listed.yaml", wallets("./list.txt"));
        rig.set("CONTRACTS_DIR=" + rig.write("other/list.txt", STAYS).getParent());
        RelayService standby = RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock);
        rig.env.remove("CONTRACTS_DIR");
        return standby;
    }

    @Test
    void aReplicaIsDegradedWhileItsDefinitionsDifferFromThoseInForce() {
        try (Rig rig = rig(Dialect.POSTGRESQL, BOTH).start();
                RelayService standby = standbyWithAShorterList(rig)) {
            Supplier<HttpResponse<String>> health =
                    () -> rig.request("GET", standby.url().orElseThrow() + "/health");
            rig.untilStill(() -> assertThat(health.get().body()).contains("standby"));
            assertThat(health.get().body())
                    .as("an edit gets time to reach every replica")
                    .doesNotContain("differ");

            rig.until(() -> assertThat(
                            World.json(health.get().body()).path("problems").toString())
                    .contains("differ"));
            assertThat(health.get().statusCode()).isEqualTo(503);

            rig.write("other/list.txt", BOTH);
            rig.until(() -> assertThat(health.get().statusCode()).isEqualTo(200));
            rig.untilHealth(200);
        }
    }

    @Test
    void whatAReplicaWithAShorterListPassedOverIsAnnouncedByTheNextLeader() {
        try (Rig rig = rig(Dialect.POSTGRESQL, BOTH).start()) {
            rig.emit(payment(STRANGER, CUT, 1));
            rig.settle();
            try (RelayService standby = standbyWithAShorterList(rig)) {
                rig.stop();
                rig.emit(payment(STRANGER, CUT, 2), payment(STRANGER, STAYS, 3));
                pass(rig, Duration.ofHours(1));
                untilTold(rig, List.of(1L, 3L));
                assertThat(rig.request("GET", standby.url().orElseThrow() + "/metrics")
                                .body())
                        .contains("relay_leader 1");
            }

            rig.start().emit(payment(STRANGER, CUT, 4));

            untilTold(rig, World.ids(1, 4));
        }
    }

    @ParameterizedTest
    @EachDialect
    void anAddressThatJoinsAListWhichBeganDuringItsAbsenceHasAllOfThatAnnounced(Dialect dialect) {
        try (Rig rig = rig(dialect, BOTH).start()) {
            rig.emit(payment(STRANGER, CUT, 1));
            rig.settle();
            rig.edit("list.txt", STAYS, "listed");
            rig.emit(payment(STRANGER, CUT, 2));
            pass(rig, Duration.ofHours(5));
            rig.settle();
            inForce(rig, () -> replace(rig, "later.yaml", wallets(MOVED)));
            rig.settle();

            inForce(rig, () -> replace(rig, "later.yaml", wallets("[" + MOVED + ", " + CUT + "]")));

            untilTold(rig, World.ids(1, 2));
            rig.until(() -> assertThat(rig.events("contract=later")).hasSize(2));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWithdrawalToAnotherMemberIsAnnouncedOnceWhenItsSenderReturns(boolean byAlerts) {
        String leaves = "{when: {direction: [out, internal]}, template: 'claim #{{amount.full}}'}";
        String rules = byAlerts
                ? "alerts: {leaves: " + leaves
                        + ", large: {when: {amount: {atLeast: 0.0000003}}, template: 'claim #9'}}"
                : "events: {transfer: " + leaves + "}";
        try (Rig rig = rig(Dialect.SQLITE, BOTH)) {
            rig.write("contracts/listed.yaml", "wallets: ./list.txt\n" + rules + CHAT);
            rig.start().emit(payment(CUT, STAYS, 1));
            untilTold(rig, List.of(1L));
            rig.edit("list.txt", STAYS, "listed");
            rig.emit(payment(CUT, STAYS, 3), payment(STAYS, CUT, 2));
            untilTold(rig, byAlerts ? List.of(1L, 2L, 9L) : List.of(1L, 2L));

            rig.edit("list.txt", BOTH, "listed");

            untilTold(rig, byAlerts ? List.of(1L, 2L, 3L, 9L) : World.ids(1, 3));
        }
    }

    @ParameterizedTest
    @EachDialect
    void anAddressThatMovesToAndFroIsAnnouncedOnce(Dialect dialect) {
        try (Rig rig = rig(dialect, BOTH)) {
            List<Long> told = new ArrayList<>();
            for (long round = 1; round <= 5; round++) {
                boolean home = round % 2 == 1;
                rig.write("contracts/list.txt", home ? BOTH : STAYS);
                rig.write("contracts/other.yaml", wallets("[" + MOVED + (home ? "" : ", " + CUT) + "]"));
                rig.write(
                        "contracts/pools.yaml",
                        "ids: [" + pool(1) + ", " + pool(3) + (home ? ", " + pool(2) : "") + "]" + PINGS + CHAT);
                rig.write("contracts/single.yaml", "id: " + pool(2) + PINGS + CHAT);
                if (home) {
                    remove(rig, "single.yaml");
                }
                rig.start().emit(payment(STRANGER, CUT, round), ping(2, 10 + round));
                told.addAll(List.of(round, 10 + round));
                untilTold(rig, told);
                pass(rig, Duration.ofMinutes(10));
                rig.settle();
                rig.stop();
            }
            rig.start().until(() -> assertThat(rig.events("contract=listed")).hasSize(5));
        }
    }

    @Test
    void aFileWithNoAlertsDoesNotAnnounceSuchAPaymentAgainInItsNewDirection() {
        try (Rig rig = rig(Dialect.SQLITE, BOTH)) {
            rig.write(
                    "contracts/listed.yaml",
                    "wallets: ./list.txt\nevents: {transfer: {template: 'claim #{{amount.full}}'}}" + CHAT);
            rig.start().settle();
            rig.edit("list.txt", STAYS, "listed");
            rig.emit(payment(CUT, STAYS, 1), payment(CUT, STRANGER, 2));
            untilTold(rig, List.of(1L));

            rig.edit("list.txt", BOTH, "listed");

            untilTold(rig, World.ids(1, 2));
        }
    }
}
