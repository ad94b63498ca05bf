package io.sorobanrelay.ingest.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.ops.Incident;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduleTest {
    private static final long TIP = 100_000;

    private final MovableClock clock = new MovableClock();
    private final Schedule schedule = new Schedule(Configs.of("INDEXER_MAX_PAGES_PER_TICK=3"), clock);

    private void follow(long... ledgers) {
        schedule.begin(TIP);
        schedule.follow(IntStream.range(0, ledgers.length)
                .mapToObj(i -> track(i, ledgers[i]))
                .toList());
        schedule.setOpen(true);
    }

    private static Track track(long id, long ledger) {
        return Alerts.track(id, WatchState.starting("c" + id, after(ledger), 0));
    }

    /** Follows c0 as the factory of c1. */
    private void followFactory(long factoryLedger, long groupLedger) {
        Track group = track(1, groupLedger);
        schedule.begin(TIP);
        schedule.follow(List.of(
                track(0, factoryLedger),
                new Track(
                        group.stored(),
                        group.watch(),
                        group.alerting(),
                        group.members(),
                        List.of(),
                        List.of(0L),
                        Map.of())));
        schedule.setOpen(true);
    }

    private static Position after(long ledger) {
        return new Position.After(EventId.endOf(ledger));
    }

    private Poll claimOne() {
        List<Poll> polls = schedule.claimDue();
        assertThat(polls).hasSize(1);
        return polls.get(0);
    }

    private void succeed(Poll poll, long through, long latest) {
        EventPage page = new EventPage(List.of(), after(through), false, latest, null, null, null);
        schedule.advanced(
                poll,
                page,
                poll.members().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                entry -> entry.getValue().state().after(page, List.of(), clock.instant()))),
                0,
                false);
        schedule.release(poll);
    }

    private Duration fail(Poll poll, Schedule.Blame blame) {
        Duration wait = schedule.failed(poll, new Incident(clock.instant(), "failed"), blame, Duration.ZERO);
        schedule.release(poll);
        return wait;
    }

    @Test
    void aHundredContractsAtTheTipShareOnePoll() {
        follow(LongStream.range(0, 100).map(i -> TIP - i % 7).toArray());
        assertThat(claimOne().members()).hasSize(100);
        assertThat(schedule.claimDue()).isEmpty();
    }

    @Test
    void nearbyContractsShareFromTheLowestCursorAndABackfillGoesAlone() {
        follow(TIP, TIP - 90, TIP - 5000);
        assertThat(schedule.claimDue())
                .extracting(Poll::label, Poll::from)
                .containsExactly(tuple("c1, c0", after(TIP - 90)), tuple("c2", after(TIP - 5000)));
    }

    @Test
    void aWatchThatWaitsForItsNeighbourToCatchUpIsNotStalled() {
        follow(TIP - 10, TIP - 90);
        for (int page = 1; page <= CursorHealth.STALL_POLLS; page++) {
            clock.advance(Duration.ofMinutes(1));
            succeed(claimOne(), TIP - 90 + page, TIP);
        }
        assertThat(schedule.status()).noneMatch(status -> status.cursor().isStalled());
    }

    @Test
    void aWatchThatIsAheadOfItsFactorySaysSoAndWaitsUntilThatHasCaughtUp() {
        followFactory(TIP - 5000, TIP - 10);
        Poll factory = claimOne();
        assertThat(factory.label()).isEqualTo("c0");
        assertThat(schedule.status().get(1).lastError().message()).contains("it waits for c0");
        assertThat(schedule.claimDue()).isEmpty();

        succeed(factory, TIP, TIP);
        Poll group = claimOne();
        assertThat(group.ids()).contains(1L);
        succeed(group, TIP, TIP);
        assertThat(schedule.status()).allMatch(status -> status.lastError() == null);
    }

    @Test
    void aWatchThatIsLevelWithItsFactorySharesItsRequestAndWaitsWhileThatFails() {
        followFactory(TIP, TIP);
        Poll shared = claimOne();
        assertThat(shared.ids()).containsExactlyInAnyOrder(0L, 1L);
        fail(shared, Schedule.Blame.REQUEST);
        Poll factory = claimOne();
        assertThat(factory.label()).isEqualTo("c0");
        assertThat(schedule.claimDue()).isEmpty();

        succeed(factory, TIP + 1, TIP + 1);
        assertThat(claimOne().label()).isEqualTo("c1");
    }

    @Test
    void aBackfillThatIsLevelWithItsFactoryAsksForNothingWhileThatRests() {
        followFactory(10, 30_000);
        for (int page = 1; page <= 3; page++) {
            succeed(claimOne(), page * 10_000L, TIP);
        }
        assertThat(schedule.claimDue()).as("its page could not be committed").isEmpty();
        clock.advance(Duration.ofSeconds(5));
        assertThat(schedule.claimDue()).extracting(Poll::label).contains("c0");
    }

    @Test
    void aWatchThatIsBehindAFailingFactoryIsStillRead() {
        followFactory(TIP, TIP - 5000);
        for (Poll poll : schedule.claimDue()) {
            if (poll.ids().contains(0L)) {
                fail(poll, Schedule.Blame.ELSEWHERE);
            } else {
                succeed(poll, TIP - 4000, TIP);
            }
        }
        assertThat(claimOne()).extracting(Poll::label, Poll::from).containsExactly("c1", after(TIP - 4000));
    }

    @Test
    void aLaggingNodeMovesNoCursorBack() {
        follow(TIP, TIP - 10);
        succeed(claimOne(), TIP - 4, TIP - 4);
        assertThat(schedule.status())
                .extracting(status -> status.state().position())
                .containsExactly(after(TIP), after(TIP - 4));
    }

    @Test
    void thereIsNoWaitWhileBehindUntilThePageBudgetIsSpent() {
        follow(10);
        for (int page = 1; page <= 3; page++) {
            succeed(claimOne(), page * 10_000L, TIP);
        }
        assertThat(schedule.claimDue()).isEmpty();
        clock.advance(Duration.ofSeconds(5));
        assertThat(claimOne().from()).isEqualTo(after(30_000));
    }

    @Test
    void aCursorThatDoesNotMoveEndsThePoll() {
        follow(10);
        succeed(claimOne(), 10, TIP);
        assertThat(schedule.claimDue()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"RPC", "ELSEWHERE"})
    void theWaitDoublesToItsCapAndResetsOnSuccess(Schedule.Blame blame) {
        follow(TIP, TIP);
        for (long seconds : new long[] {5, 10, 20, 40, 60, 60}) {
            assertThat(fail(claimOne(), blame)).hasSeconds(seconds);
            clock.advance(Duration.ofSeconds(seconds - 1));
            assertThat(schedule.claimDue()).isEmpty();
            clock.advance(Duration.ofSeconds(1));
        }
        succeed(claimOne(), TIP, TIP);
        clock.advance(Duration.ofSeconds(5));
        assertThat(fail(claimOne(), blame)).hasSeconds(5);
    }

    @Test
    void contractsThatFailTogetherTryAloneAtOnceAndThenRejoin() {
        follow(TIP, TIP);
        fail(claimOne(), Schedule.Blame.REQUEST);
        List<Poll> alone = schedule.claimDue();
        assertThat(alone).extracting(Poll::label).containsExactly("c0", "c1");
        alone.forEach(poll -> succeed(poll, TIP, TIP));
        clock.advance(Duration.ofSeconds(5));
        assertThat(claimOne().members()).hasSize(2);
    }

    @Test
    void anOutageIsWaitedOutTogetherAndTestedByOneRequest() {
        follow(LongStream.range(0, 500)
                .map(i -> i < 2 ? TIP - 5000 * (i + 1) : TIP)
                .toArray());
        assertThat(schedule.claimDue())
                .hasSize(3)
                .allSatisfy(poll -> assertThat(fail(poll, Schedule.Blame.RPC)).hasSeconds(5));
        assertThat(schedule.claimDue()).isEmpty();
        assertThat(schedule.status()).allMatch(status -> status.failures() == 1 && status.lastError() != null);

        clock.advance(Duration.ofSeconds(5));
        Poll test = claimOne();
        assertThat(schedule.claimDue()).isEmpty();
        succeed(test, TIP + 1, TIP + 1);
        assertThat(schedule.claimDue()).hasSize(2);
    }

    @Test
    void oneBadContractAmongTwentyFiveIsFoundInTwoSplits() {
        follow(LongStream.range(0, 25).map(i -> TIP).toArray());
        int requests = 0;
        for (List<Poll> due = schedule.claimDue(); !due.isEmpty(); due = schedule.claimDue()) {
            for (Poll poll : due) {
                requests++;
                if (poll.members().containsKey(17L)) {
                    fail(poll, Schedule.Blame.REQUEST);
                } else {
                    succeed(poll, TIP, TIP);
                }
            }
        }
        assertThat(requests).isEqualTo(11);
        assertThat(schedule.status())
                .filteredOn(status -> status.failures() > 0)
                .extracting(status -> status.source())
                .containsExactly("c17");
    }

    @Test
    void settingTheClockBackDelaysNoPoll() {
        follow(TIP);
        succeed(claimOne(), TIP, TIP);
        clock.set(clock.instant().minus(Duration.ofHours(1)));
        clock.advance(Duration.ofSeconds(5));
        claimOne();
    }

    private static EventPage fullThrough(long ledger) {
        return new EventPage(List.of(), after(ledger), true, TIP, null, null, null);
    }

    @Test
    void thePageAfterAFullOneIsReadAheadAndHasItsTurnOnceThatHasCommitted() {
        follow(10);
        Poll first = claimOne();
        schedule.fetched(first, fullThrough(20));
        Poll second = claimOne();
        assertThat(second.from()).isEqualTo(after(20));
        assertThat(schedule.hasTurn(second)).isFalse();
        assertThat(schedule.claimDue()).isEmpty();

        succeed(first, 20, TIP);
        assertThat(schedule.hasTurn(second)).isTrue();
        assertThat(schedule.claimDue()).as("the watch is still taken").isEmpty();
    }

    @Test
    void aPageThatWasReadAheadOfAFailureIsDroppedAndTheFailedOneIsReadAgain() throws InterruptedException {
        follow(10);
        Poll first = claimOne();
        schedule.fetched(first, fullThrough(20));
        Poll second = claimOne();
        Duration wait = fail(first, Schedule.Blame.ELSEWHERE);
        assertThat(schedule.isIdle()).as("nothing waits for its answer").isTrue();
        clock.advance(wait);
        Poll again = claimOne();
        assertThat(again.from()).isEqualTo(after(10));
        assertThat(schedule.awaitTurn(second)).isFalse();
        schedule.release(second);
        assertThat(schedule.hasTurn(again)).isTrue();
    }

    @Test
    void closingAbandonsWhatIsReadAheadAndNothingIsPastThePageBudget() {
        follow(10);
        succeed(claimOne(), 20, TIP);
        Poll second = claimOne();
        schedule.fetched(second, fullThrough(30));
        Poll abandoned = claimOne();
        schedule.setOpen(false);
        succeed(second, 30, TIP);
        assertThat(schedule.hasTurn(abandoned)).isFalse();
        assertThat(schedule.isIdle()).isTrue();
        schedule.setOpen(true);
        schedule.fetched(claimOne(), fullThrough(40));
        assertThat(schedule.claimDue()).isEmpty();
    }

    @Test
    void oneOfTwoBackfillsReadsAheadButNoneDoesWhileAThirdWaitsForAPlace() {
        follow(10, 5000);
        List<Poll> two = schedule.claimDue();
        two.forEach(poll -> schedule.fetched(poll, fullThrough(6000)));
        claimOne();
        two.forEach(schedule::release);

        follow(10, 5000, 9000);
        schedule.claimDue().forEach(poll -> schedule.fetched(poll, fullThrough(6000)));
        assertThat(schedule.claimDue()).isEmpty();
    }
}
