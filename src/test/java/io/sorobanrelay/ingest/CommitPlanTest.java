package io.sorobanrelay.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.projection.Projections;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.World;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.Tracks;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a page's transaction is to write, from the page and the marks alone. */
class CommitPlanTest {
    private static final Schema MARKET = Alerts.builtIn("mimir-market").schema();
    private static final Track TRACK = Alerts.track(World.MARKET);
    private static final Position FROM = new Position.After(EventId.endOf(9));
    private static final Position NEXT = new Position.After(EventId.endOf(20));
    private static final Instant NOW = Instant.parse("2026-08-21T10:00:00Z");

    private final List<PageEvent> events = new ArrayList<>();
    private final Set<String> storedKeys = new HashSet<>();
    private WatchState stored = WatchState.starting(World.MARKET, FROM, 0);
    private Projection projection = new Projections(List.of());
    private long revision;
    private int allowance = Integer.MAX_VALUE;
    private Database database;

    @BeforeEach
    void open(@TempDir Path dir) {
        database = Events.database(dir);
    }

    @AfterEach
    void close() {
        database.close();
    }

    private PageEvent add(RawEvent raw) {
        DecodedEvent decoded = MARKET.decode(raw);
        Function<String, List<OutboxMessage>> to = key -> List.of(new OutboxMessage(
                key, World.MARKET, raw.key(), "e", raw.ledger(), null, key + raw.ledger(), null, false));
        events.add(new PageEvent(
                raw.globalKey(),
                TRACK,
                StoredEvent.of(decoded, null),
                decoded,
                () -> raw,
                new PageEvent.Mail(to.apply("chat"), to.apply("hook"), null, List.of())));
        return events.get(events.size() - 1);
    }

    private void addClaims(long... ledgers) {
        LongStream.of(ledgers).forEach(ledger -> add(Events.at(ledger, 0, World.MIMIR.claimCreated(ledger, "art"))));
    }

    private CommitPlan plan() {
        Tracks.Placed member = new Tracks.Placed(TRACK, WatchState.starting(World.MARKET, FROM, 0));
        Poll poll = new Poll(Map.of(World.MARKET, member), FROM, "id", new Moment(0));
        EventPage fetched =
                new EventPage(events.stream().map(PageEvent::raw).toList(), NEXT, false, 20, null, null, null);
        CommitPlan.Marks marks = new CommitPlan.Marks(
                100 + events.size(), Map.of(World.MARKET, stored), Map.of(World.MARKET, revision), storedKeys);
        CommitPlan plan = CommitPlan.of(
                new DecodedPage(poll, fetched, events, events.size(), allowance, Map.of(), projection),
                marks,
                new MessageRenderer(Configs.of()),
                database,
                NOW);
        plan.statements().forEach(database::write);
        return plan;
    }

    private List<String> column(String select) {
        return database.read(Query.of(select)).stream()
                .map(row -> String.valueOf(row.columns().values().iterator().next()))
                .toList();
    }

    private void project(Function<List<Projection.Input>, Projection.Outcome> outcome) {
        projection = new Projection() {
            @Override
            public boolean follows(String contractId) {
                return true;
            }

            @Override
            public Projection.Input read(DecodedEvent event) {
                return event::raw;
            }

            @Override
            public Projection.Outcome apply(Sql transaction, List<Projection.Input> fresh) {
                return outcome.apply(fresh);
            }
        };
    }

    @Test
    void aQuietPollWritesOnlyTheCursor() {
        assertThat(plan().statements()).singleElement().asString().startsWith("insert into contracts");
        assertThat(WatchTable.all(database).get(World.MARKET).position()).isEqualTo(NEXT);
    }

    @Test
    void everyEventIsStoredButOnlyThoseAboveTheMarkAreAppliedAndAnnounced() {
        addClaims(10, 11, 12);
        stored = new WatchState(World.MARKET, FROM, false, events.get(1).raw().id(), 0, 11L, null, null, null);
        List<Long> applied = new ArrayList<>();
        project(fresh -> {
            fresh.forEach(event -> applied.add(event.raw().ledger()));
            return new Projection.Applied(List.of(), Map.of(), () -> {});
        });
        plan();
        assertThat(column("select seq || ':' || ledger from events order by seq"))
                .containsExactly("101:10", "102:11", "103:12");
        assertThat(applied).containsExactly(12L);
        assertThat(column("select body from outbox order by id")).containsExactly("chat12", "hook12");
        assertThat(WatchTable.all(database).get(World.MARKET).highWater())
                .isEqualTo(events.get(2).raw().id());
    }

    @Test
    void anEventWithNoIdIsNewUnlessTheTableHasIt() {
        MockEvent claim = World.MIMIR.claimCreated(1, "art");
        storedKeys.add(add(new RawEvent(World.MARKET, "v2:a", null, 10, null, "", true, claim.topics(), claim.value()))
                .key());
        add(new RawEvent(World.MARKET, "v2:b", null, 11, null, "", true, claim.topics(), claim.value()));
        assertThat(plan().fresh()).containsExactly(events.get(1));
    }

    @Test
    void aPageThatWasFetchedForAnotherPositionChangesNothing() {
        addClaims(10);
        stored = stored.movedTo(new Position.FromLedger(5), false);
        CommitPlan plan = plan();
        assertThat(plan.displaced()).isTrue();
        assertThat(plan.states()).containsEntry(World.MARKET, stored);
        assertThat(column("select id from outbox union all select seq from events"))
                .isEmpty();
    }

    @Test
    void aPageThatWasPlannedBeforeAnEditChangesNothing() {
        addClaims(10);
        revision++;
        assertThat(plan().displaced()).isTrue();
        assertThat(column("select id from outbox union all select seq from events"))
                .isEmpty();
        assertThat(WatchTable.all(database).get(World.MARKET).position()).isEqualTo(FROM);
    }

    @Test
    void chatsAreSparedWhatIsPastTheAllowanceButProgramsGetAll() {
        addClaims(10, 11, 12, 13);
        allowance = 1;
        CommitPlan.Mail mail = plan().mail();
        assertThat(mail.messages())
                .map(OutboxMessage::body)
                .containsExactly("chat10", "hook10", "hook11", "hook12", "hook13");
        assertThat(List.of(mail.announced(), mail.capped())).containsExactly(1, 3);
    }

    @Test
    void whatCannotBeDecodedOrAppliedIsKeptAndOnlyTheLatterIsTriedAgain() {
        addClaims(10);
        add(Events.at(11, 0, World.MIMIR.claimChallenged(1, -1)));
        project(fresh -> new Projection.Applied(List.of(), Map.of(fresh.get(0).raw(), "no answer"), () -> {}));
        assertThat(plan().failures())
                .containsExactly(
                        new FailedEventTable.Failure(
                                World.MARKET,
                                events.get(0).raw(),
                                "claim_created",
                                "no answer",
                                NOW.plusSeconds(5),
                                true),
                        new FailedEventTable.Failure(
                                World.MARKET,
                                events.get(1).raw(),
                                "claim_challenged",
                                "field stake is below 0",
                                null,
                                false));
        assertThat(column("select ledger from failed_events order by ledger")).containsExactly("10", "11");
    }

    @Test
    void nothingIsWrittenWhileAProjectionNeedsTheChain() {
        addClaims(10);
        project(fresh -> new Projection.Needs(() -> projection));
        assertThat(plan().statements()).isEmpty();
    }
}
