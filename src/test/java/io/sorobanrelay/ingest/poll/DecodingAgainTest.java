package io.sorobanrelay.ingest.poll;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.follow;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pings;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.table;
import static io.sorobanrelay.support.Edits.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Events that are decoded again after an edit are treated as they would have been at first. */
class DecodingAgainTest {
    private static final String GOOD = "id: " + pool(1) + PINGS + CHAT;
    private static final String BROKEN = GOOD.replace("n: u32", "n: u64");

    @TempDir
    Path dir;

    private static String twins(String first, String second) {
        String event = ": {match: [ping], value: bare, fields: {n: u32}}";
        return "id: " + pool(1) + "\nevents: {" + first + event + ", " + second + event + "}"
                + "\ntables: {sums: [{event: bid, key: {n: n}, count: bids}, {event: ask, key: {n: n}, count: asks}]}";
    }

    @ParameterizedTest
    @EachDialect
    void reorderingTwoEventsWithOneMatchRenamesThemInTheFilterTheViewsAndTheTable(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", twins("bid", "ask"));
            rig.start().emit(ping(1, 1));
            rig.until(() -> assertThat(view(rig, "select n as v from own_bid")).containsExactly("1"));

            rig.edit("own.yaml", twins("ask", "bid"), "own");

            rig.until(() -> {
                assertThat(rig.events("name=ask")).hasSize(1);
                assertThat(rig.events("name=bid")).isEmpty();
                assertThat(view(rig, "select n as v from own_ask")).containsExactly("1");
                assertThat(view(rig, "select n as v from own_bid")).isEmpty();
                assertThat(table(rig, "own/sums")).isEqualTo("live [{n:1,bids:0,asks:1}]");
            });
        }
    }

    private static void failAndMend(Rig rig, int events) {
        rig.chain.close(pings(1, 1, events));
        rig.until(() ->
                assertThat(rig.contract("own").path("failedEventCount").asInt()).isEqualTo(events));
        rig.edit("own.yaml", GOOD, "own");
        rig.until(() -> assertThat(rig.contract("own").path("failedEventCount")).hasToString("0"));
        rig.settle();
        rig.emit(ping(1, 99));
        rig.settle();
    }

    @ParameterizedTest
    @EachDialect
    void aMendedEventReachesItsFollowers(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect).withBot()) {
            rig.write("contracts/own.yaml", BROKEN);
            follow(rig.start("FOLLOW_ENABLED=true"), 5, "own:7");

            failAndMend(rig, 2);

            assertThat(rig.claims()).containsExactly(1L, 2L, 99L);
            assertThat(rig.claims("5")).containsExactly(1L, 2L, 99L);
        }
    }

    @ParameterizedTest
    @EachDialect
    void mendedEventsObeyTheCapOnABurst(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", BROKEN);

            failAndMend(rig.start("NOTIFY_OVERFLOW=skip", "MAX_NOTIFICATIONS_PER_CYCLE=3"), 10);

            assertThat(rig.claims()).containsExactly(1L, 2L, 3L, 99L);
        }
    }
}
