package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.SUMS;
import static io.sorobanrelay.support.Edits.inForce;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pings;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.remove;
import static io.sorobanrelay.support.Edits.replace;
import static io.sorobanrelay.support.Edits.table;
import static io.sorobanrelay.support.Edits.untilPruned;
import static io.sorobanrelay.support.Edits.untilTold;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** The state that an edit takes away resumes if it returns within a day, and retention waits for it that long. */
class SetAsideTest {
    private static final String OWN = "id: " + pool(1) + PINGS;

    @TempDir
    Path dir;

    /** Closes a ledger that retention may delete at once, and waits until it has deleted what the steady definition has there. */
    private static void closeOld(Rig rig, MockEvent event) {
        rig.closeAt(rig.clock.instant().minus(Duration.ofDays(2)), event, ping(0, 99));
        rig.settle();
        untilPruned(rig, "steady");
    }

    @ParameterizedTest
    @EachDialect
    void aWindowResumesWhenItsAlertOrItsFileReturnsWithinADay(Dialect dialect) {
        String alerting =
                OWN + CHAT + "\nalerts: {many: {over: {window: 7d, count: {atLeast: 3}}, template: 'claim #{{n}}'}}";
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", alerting);
            rig.start().emit(ping(1, 1));
            rig.settle();
            rig.edit("own.yaml", OWN + CHAT, "own");
            pass(rig, Duration.ofHours(20));
            rig.settle();
            rig.edit("own.yaml", alerting, "own");
            rig.emit(ping(1, 2));
            rig.settle();
            inForce(rig, () -> remove(rig, "own.yaml"));
            rig.restart().settle();
            rig.edit("own.yaml", alerting, "own");

            rig.emit(ping(1, 3));

            untilTold(rig, List.of(3L));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aRemovedTableHoldsBackRetentionForADayAndThenNoLonger(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", OWN + SUMS);
            closeOld(rig.start("EVENT_RETENTION_DAYS=1"), ping(1, 1));
            untilPruned(rig, "own");
            rig.edit("own.yaml", OWN, "own");
            closeOld(rig, ping(1, 2));

            rig.edit("own.yaml", OWN + SUMS, "own");
            rig.until(() -> assertThat(table(rig, "own/sums")).isEqualTo("live [{lot:7,total:3}]"));
            rig.untilHealth(200);

            rig.edit("own.yaml", OWN, "own");
            closeOld(rig, ping(1, 4));
            pass(rig, Duration.ofHours(25));
            untilPruned(rig, "own");
        }
    }

    @ParameterizedTest
    @EachDialect
    void aStuckSinkWhoseFileWasAwayForAStartGetsEveryEvent(Dialect dialect) {
        try (Receiver sink = new Receiver();
                Rig rig = Edits.rig(dir, dialect)) {
            String own = OWN + "\nsink: {webhook: '" + sink.url() + "', secret: " + Receiver.SECRET + "}";
            sink.status = call -> 503;
            rig.write("contracts/own.yaml", own);
            rig.start().chain.close(pings(1, 1, 100));
            rig.emit(ping(0, 99));
            pass(rig, Duration.ofDays(2));
            rig.settle();
            rig.stop();

            remove(rig, "own.yaml");
            untilPruned(rig.start("EVENT_RETENTION_DAYS=1"), "steady");
            rig.stop();
            sink.calls.clear();
            sink.status = call -> 204;
            rig.write("contracts/own.yaml", own);
            rig.start().emit(ping(1, 101));

            rig.until(() -> assertThat(sink.calls)
                    .anyMatch(call -> call.event().path("value").asLong() == 101));
            assertThat(sink.calls)
                    .extracting(call -> call.event().path("value").asLong())
                    .isEqualTo(World.ids(1, 101));
        }
    }

    @ParameterizedTest
    @EachDialect
    void discoveredContractsReturnWithTheirRuleThoughTheEventsThatNamedThemAreGone(Dialect dialect) {
        String listed = "ids: " + pool(1) + PINGS + CHAT;
        String discovering = listed + "\ndiscover: {contract: factory, event: made, field: pair}";
        String factory = Vals.contract("factory");
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write(
                    "contracts/factory.yaml",
                    "id: " + factory + "\nevents: {made: {value: bare, fields: {pair: address}}}");
            rig.write("contracts/pools.yaml", discovering);
            rig.start("EVENT_RETENTION_DAYS=1")
                    .emit(MockEvent.of(factory, "made", List.of(), Vals.address(pool(2))), ping(2, 1));
            untilTold(rig, List.of(1L));
            pass(rig, Duration.ofDays(2));
            untilPruned(rig, "factory");

            rig.edit("pools.yaml", listed, "pools");
            rig.emit(ping(2, 2));
            pass(rig, Duration.ofHours(1));
            untilTold(rig, List.of(1L));
            rig.edit("pools.yaml", discovering, "pools");
            rig.emit(ping(2, 3));

            untilTold(rig, World.ids(1, 3));
            assertThat(rig.contract("pools").path("discovered").asInt()).isOne();
        }
    }

    @ParameterizedTest
    @EachDialect
    void sumsThatCannotBeMadeAgainOutliveATableThatWasCutShortAndBuilt(Dialect dialect) {
        String cut = OWN.replace("events: {", "events: {pong: {value: bare, fields: {n: u32}}, ")
                + "\ntables:\n  sums:\n    - {event: pong, key: {lot: n}, add: {total: n}}";
        String whole = cut + "\n    - {event: ping, key: {lot: lot}, add: {total: n}}";
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", whole);
            closeOld(rig.start("EVENT_RETENTION_DAYS=1"), ping(1, 1));
            untilPruned(rig, "own");
            rig.edit("own.yaml", cut, "own");
            rig.until(() -> assertThat(table(rig, "own/sums")).isEqualTo("live []"));
            rig.emit(ping(1, 2));
            rig.settle();

            rig.edit("own.yaml", whole, "own");

            rig.until(() -> assertThat(table(rig, "own/sums")).isEqualTo("live [{lot:7,total:3}]"));
            rig.untilHealth(200);
        }
    }

    @ParameterizedTest
    @EachDialect
    void aContractThatWasNamedWhileItsGroupWasAwayIsAnnounced(Dialect dialect) {
        String factory = Vals.contract("factory");
        String pools = "discover: {contract: factory, event: made, field: pair}" + PINGS + CHAT;
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write(
                    "contracts/factory.yaml",
                    "id: " + factory + "\nevents: {made: {value: bare, fields: {pair: address}}}");
            rig.write("contracts/pools.yaml", pools);
            rig.start().emit(MockEvent.of(factory, "made", List.of(), Vals.address(pool(1))), ping(1, 1));
            untilTold(rig, List.of(1L));
            inForce(rig, () -> remove(rig, "pools.yaml"));
            rig.emit(MockEvent.of(factory, "made", List.of(), Vals.address(pool(2))), ping(2, 2));
            pass(rig, Duration.ofHours(2));
            rig.settle();

            inForce(rig, () -> replace(rig, "pools.yaml", pools));

            untilTold(rig, World.ids(1, 2));
        }
    }
}
