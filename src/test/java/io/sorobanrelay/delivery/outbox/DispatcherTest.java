package io.sorobanrelay.delivery.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Dispatcher;
import io.sorobanrelay.delivery.Lane;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.SendFailure.DestinationFault;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.PlaySender;
import io.sorobanrelay.support.Stored;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The outbox's decisions, stepped by hand on a real database and a clock that only the test moves. */
class DispatcherTest {
    private static final SendFailure DOWN = DestinationFault.passing("down");
    private static final SendFailure REFUSED = new SendFailure.MessageFault("refused");

    private final MovableClock clock = new MovableClock();
    private final PlaySender sender = new PlaySender("play");
    private final Senders senders = new Senders(List.of(sender, new PlaySender("other")));
    private final Config config = Configs.of("DEAD_LETTER_MAX_ATTEMPTS=2", "MAX_NOTIFICATIONS_PER_CYCLE=3");
    private final Ops ops = Ops.of(config, clock);
    private final Dispatcher dispatcher = new Dispatcher();
    private Database database;
    private Lanes lanes;

    @BeforeEach
    void open(@TempDir Path dir) {
        database = Events.database(dir);
        restart();
    }

    @AfterEach
    void close() {
        database.close();
    }

    private void restart() {
        lanes = new Lanes(config, senders, database, () -> 1, ops);
        lanes.setOpen(true);
        lanes.wake("play:a");
    }

    private void queue(String... bodies) {
        queueFor(2, bodies);
    }

    private void queueFor(long watchId, String... bodies) {
        List<OutboxMessage> messages = Stream.of(bodies)
                .map(body -> new OutboxMessage("play:a", watchId, "C", body, "note", 1, null, body, null, false, ""))
                .toList();
        database.write(OutboxTable.enqueue(Dialect.SQLITE, messages, clock.instant()));
        lanes.wake("play:a");
    }

    /** Does what the delivery routes do, until nothing is due, and gives the tries that it made. */
    private List<String> deliver() {
        sender.tries.clear();
        for (List<Lane> due = lanes.claimDue(); !due.isEmpty(); due = lanes.claimDue()) {
            due.forEach(this::serve);
        }
        return sender.tries;
    }

    private void serve(Lane lane) {
        // As Camel's loop does, it asks once more after a failure, and then ends.
        for (boolean sound = true; dispatcher.hasTurn(lane) && sound; ) {
            sound = sendOnce(lane);
        }
        lanes.release(lane);
    }

    private boolean sendOnce(Lane lane) {
        boolean sound = true;
        Parcel parcel = dispatcher.load(lane);
        if (parcel != null) {
            try {
                dispatcher.send(parcel);
                dispatcher.delivered(lane, parcel);
            } catch (SendException e) {
                dispatcher.failed(lane, parcel, e);
                sound = false;
            }
        }
        while (dispatcher.hasUnrecorded(lane)) {
            dispatcher.recorded(
                    lane,
                    database.write(dispatcher.unrecorded(lane)).stream()
                            .map(Row::columns)
                            .toList());
        }
        return sound;
    }

    @Test
    void aLaneWithNoPaceSendsOnUntilItsMomentEndsItFailsOrSendingCloses() {
        sender.pace = Pace.NONE;
        queue("1", "2", "3", "4", "5");
        Lane lane = lanes.claimDue().get(0);
        for (int sends = 0; sends < 2; sends++) {
            assertThat(dispatcher.hasTurn(lane)).isTrue();
            sendOnce(lane);
        }
        clock.advance(Duration.ofMillis(100));
        assertThat(dispatcher.hasTurn(lane)).isFalse();
        lanes.release(lane);

        assertThat(lanes.claimDue()).containsExactly(lane);
        assertThat(dispatcher.hasTurn(lane)).isTrue();
        sendOnce(lane);
        lanes.setOpen(false);
        assertThat(dispatcher.hasTurn(lane)).isFalse();
        lanes.release(lane);
        lanes.setOpen(true);

        sender.failures.add(DOWN);
        assertThat(deliver()).containsExactly("a 4");
        assertThat(deliverAfter(Duration.ofSeconds(1))).containsExactly("a 4", "a 5");

        queue("6", "7");
        sender.failures.addAll(List.of(REFUSED, REFUSED));
        assertThat(deliver()).containsExactly("a 6");
        clock.advance(Duration.ofMinutes(1));
        assertThat(deliver()).as("the one behind a dead letter follows at once").containsExactly("a 6", "a 7");
    }

    @Test
    void aLaneThatSendsOnKeepsTheOrderWhenOtherContractsJoinItsQueue() {
        sender.pace = Pace.NONE;
        queue("c1", "c2", "c3");
        Lane lane = lanes.claimDue().get(0);
        sendOnce(lane);
        queueFor(1, "b1", "b2");
        queueFor(3, "d1", "d2");
        queue("c4");
        sender.tries.clear();
        serve(lane);
        assertThat(sender.tries).containsExactly("a c2", "a c3", "a b1", "a b2", "a d1", "a d2", "a c4");
        assertThat(left()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void messagesThatWereReadAheadDoNotGoToADestinationThatAnEditHasRemoved(boolean replaced) {
        sender.pace = Pace.NONE;
        queue("1", "2", "3", "4", "5");
        Lane lane = lanes.claimDue().get(0);
        sendOnce(lane);
        sendOnce(lane);
        database.write(
                replaced
                        ? OutboxTable.readdress(2, "play:a", "play:b")
                        : OutboxTable.abandon(2, "play:a", "removed", clock.instant()));
        serve(lane);

        assertThat(sender.tries).as("only one was as good as under way").containsExactly("a 1", "a 2", "a 3");
        assertThat(database.read(Query.of("select body from outbox order by id")))
                .map(row -> row.text("body"))
                .containsExactly("4", "5");
    }

    @Test
    void aLaneThatSendsOnStopsWhenItsInstanceIsReplaced() {
        sender.pace = Pace.NONE;
        queue("1", "2");
        Lane lane = lanes.claimDue().get(0);
        sendOnce(lane);
        database.write(Query.of("update control set epoch = epoch + 1"));
        assertThat(dispatcher.load(lane)).isNull();
    }

    /** Nothing is tried until exactly this much later. */
    private List<String> deliverAfter(Duration wait) {
        clock.advance(wait.minusMillis(1));
        assertThat(deliver()).isEmpty();
        clock.advance(Duration.ofMillis(1));
        return deliver();
    }

    private List<String> left() {
        return database.read(Query.of("select * from outbox order by id")).stream()
                .map(OutboxRow::of)
                .map(row -> row.message().destination() + " " + row.message().body() + " " + row.attempts()
                        + (row.deadAt() == null ? "" : " dead"))
                .toList();
    }

    @Test
    void aFailingDestinationIsBackedOffKeepsItsOrderAndCostsNoAttempt() {
        queue("1", "2");
        sender.failures.addAll(Collections.nCopies(8, DOWN));
        assertThat(deliver()).containsExactly("a 1");
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 60}) {
            assertThat(deliverAfter(Duration.ofSeconds(seconds))).containsExactly("a 1");
        }
        assertThat(left()).containsExactly("play:a 1 0", "play:a 2 0");
        assertThat(deliverAfter(Duration.ofSeconds(60))).containsExactly("a 1", "a 2");

        queue("3");
        sender.failures.add(DOWN);
        deliver();
        assertThat(deliverAfter(Duration.ofSeconds(1)))
                .as("the wait begins anew")
                .containsExactly("a 3");
        assertThat(left()).isEmpty();
    }

    @Test
    void aWaitThatWasAskedForOutlastsARestart() {
        queue("1");
        sender.failures.add(new DestinationFault("slow down", Duration.ofSeconds(90), false));
        deliver();
        clock.advance(Duration.ofSeconds(30));
        restart();
        assertThat(deliver()).isEmpty();
        assertThat(deliverAfter(Duration.ofSeconds(60))).containsExactly("a 1");
    }

    @Test
    void aRefusedMessageSpendsItsAttemptsAndThenLetsTheNextPass() {
        queue("1", "2");
        sender.failures.addAll(List.of(REFUSED, REFUSED));
        assertThat(deliver()).containsExactly("a 1");
        assertThat(deliverAfter(Duration.ofSeconds(1))).containsExactly("a 1", "a 2");
        assertThat(left()).containsExactly("play:a 1 2 dead");
        assertThat(ops.meters().total(Metric.DEAD_LETTERS_ENQUEUED)).isOne();
    }

    @Test
    void rejectedMarkupGetsOnePlainResendForFree() {
        queue("1");
        sender.failures.addAll(Collections.nCopies(2, new SendFailure.MarkupRejected("entities")));
        assertThat(deliver()).containsExactly("a 1", "a 1 plain");
        assertThat(left()).containsExactly("play:a 1 1");
    }

    @Test
    void aCrowdedQueueIsPackedAndARejectedPackGoesOneByOne() {
        queue("1", "2", "3", "4", "5", "6", "7", "8");
        sender.failures.add(REFUSED);
        assertThat(deliver()).containsExactly("a 1+2+3", "a 1", "a 2", "a 3", "a 4+5+6", "a 7", "a 8");
    }

    @Test
    void aMoveIsFollowedAndRememberedButTwoThatPointAtEachOtherArePaced() {
        queue("1");
        sender.failures.addAll(List.of(new SendFailure.Moved("moved", "b"), new SendFailure.Moved("moved", "c")));
        assertThat(deliver()).containsExactly("a 1", "b 1");
        assertThat(deliverAfter(Duration.ofSeconds(1))).containsExactly("c 1");
        restart();
        queue("2");
        assertThat(deliver()).containsExactly("c 2");
    }

    @Test
    void anInstanceThatHasBeenReplacedSendsNothing() {
        queue("1");
        database.write(Query.of("update control set epoch = epoch + 1"));
        assertThat(deliver()).isEmpty();
        assertThat(left()).containsExactly("play:a 1 0");
    }

    @ParameterizedTest
    @CsvSource({
        "play:b, play:b, play:b 1 0",
        "play:a play:b, play:a play:b, play:a 1 0",
        "play:z, play:z, play:a 1 0 dead",
        "other:b, play:a play:z other:b, play:a 1 0"
    })
    void mailFollowsAReplacedDestinationDiesWithARemovedOneAndWaitsWhileThereIsNoneOfItsKind(
            String now, String kept, String mail) {
        queue("1");
        List<Destination> configured =
                Stream.of(now.split(" ", -1)).map(senders::ofKey).toList();
        List<String> recorded = Stored.writer(database)
                .get(sql -> new DestinationChanges(senders, ops)
                        .apply(sql, 2, "C", List.of("play:a", "play:z"), configured));
        assertThat(recorded).containsExactly(kept.split(" ", -1));
        assertThat(left()).containsExactly(mail);
    }
}
