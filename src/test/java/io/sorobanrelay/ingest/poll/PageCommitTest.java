package io.sorobanrelay.ingest.poll;

import static io.sorobanrelay.support.World.MARKET;
import static io.sorobanrelay.support.World.MIMIR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.placement.ColdStart;
import io.sorobanrelay.ingest.placement.Placement;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one page's transaction writes, through the real routes and with no service around them. */
class PageCommitTest {
    private static final Position FROM = new Position.After(EventId.endOf(9));
    private static final Position NEXT = new Position.After(EventId.endOf(20));

    private final MovableClock clock = new MovableClock();
    private final List<RawEvent> events = new ArrayList<>();
    private final CamelRuntime routes = new CamelRuntime();
    private Function<List<Projection.Input>, Projection.Outcome> outcome = fresh -> applied(Map.of());
    private World world;
    private Database database;
    private Schedule schedule;
    private Track track;
    private Page page;

    @BeforeEach
    void open(@TempDir Path dir) {
        world = new World(dir, Dialect.SQLITE, clock);
        // Nothing is sent, since the delivery routes are not loaded.
        world.set("SQUAD_CONTRACT_ID=", "WEBHOOK_URL=http://127.0.0.1:9/hook", "WEBHOOK_SECRET=" + Receiver.SECRET);
        world.set("EVENT_DEDUP_WINDOW=0", "NOTIFY_OVERFLOW=skip", "MAX_NOTIFICATIONS_PER_CYCLE=2");
        Config config = world.config();
        database = Stored.migrate(config);
        Definitions definitions = world.assembly.definitions(config, clock);
        Catalog catalog = definitions.forService();
        Stored.writer(database).run(sql -> {
            new Placement(new ColdStart(config, catalog, false), catalog)
                    .apply(sql, world.chain.window(), null, clock.instant());
            WatchTable.put(sql, WatchState.starting(MARKET, FROM, 0));
        });
        track = List.copyOf(new Tracks(catalog).read(database).values()).get(0);
        schedule = new Schedule(config, clock);
        schedule.follow(List.of(track));
        BatchRoutes.load(
                routes,
                definitions,
                Stored.writer(database),
                RpcSettings.rpcOfACommand(config, clock),
                projection(fresh -> outcome.apply(fresh)),
                new KnownTerms(),
                destination -> {},
                Ops.of(config, clock));
        routes.startForCommand();
    }

    @AfterEach
    void close() {
        routes.close();
        database.close();
        world.close();
    }

    private static Projection projection(Function<List<Projection.Input>, Projection.Outcome> outcome) {
        return new Projection() {
            @Override
            public boolean follows(String contractId) {
                return true;
            }

            @Override
            public Projection.Input read(DecodedEvent event) {
                return event.reading() instanceof DecodedEvent.Matched ? event::raw : null;
            }

            @Override
            public Projection.Outcome apply(Sql transaction, List<Projection.Input> fresh) {
                return outcome.apply(fresh);
            }
        };
    }

    private static Projection.Outcome applied(Map<RawEvent, String> unapplied) {
        return new Projection.Applied(List.of(), unapplied, () -> {});
    }

    /** A page that keeps its commit for the test to see. */
    private record Observed(Page page, List<Commit> commits) implements Origin {
        @Override
        public Kind kind() {
            return page.kind();
        }

        @Override
        public List<Track> tracks() {
            return page.tracks();
        }

        @Override
        public boolean admit(Commit commit, Share share) {
            return page.admit(commit, share);
        }

        @Override
        public void advance(Commit commit) {
            page.advance(commit);
            commits.add(commit);
        }
    }

    /** Commits the events as a page that was fetched from {@link #FROM}. */
    private Commit commit() {
        Poll poll = new Poll(
                Map.of(track.id(), new Tracks.Placed(track, track.stored().state())), FROM, "id", clock.moment());
        page = new Page(poll, new EventPage(events, NEXT, false, 20, null, null, null), schedule);
        List<Commit> commits = new ArrayList<>();
        routes.send(
                BatchRoutes.TAKE,
                new Batch(new Observed(page, commits), page.batch().offered()));
        assertThat(commits).hasSize(1);
        return commits.get(0);
    }

    private void addClaims(long... ledgers) {
        LongStream.of(ledgers).forEach(ledger -> events.add(Events.at(ledger, 0, MIMIR.claimCreated(ledger, "art"))));
    }

    private WatchState state() {
        return WatchTable.get(database, track.id()).state();
    }

    private void put(WatchState state) {
        Stored.writer(database).run(sql -> WatchTable.put(sql, state));
    }

    private List<String> column(String select) {
        return world.rows(select).stream().map(row -> row.text("v")).toList();
    }

    /** Each message's kind of destination and its ledger, in the order queued. */
    private List<String> mail() {
        return column("select substr(destination, 1, instr(destination, ':')) || ledger as v from outbox order by id");
    }

    private long eventsAndMessages() {
        return world.count("events") + world.count("outbox");
    }

    @Test
    void aQuietPollWritesOnlyTheCursor() {
        // The control row is written to lock it.
        List<String> tables = column(
                "select name as v from sqlite_master where type = 'table' and name not like 'sqlite%' and name <> 'control'");
        world.execute("create table written (v text)");
        for (String table : tables) {
            for (String change : List.of("insert", "update", "delete")) {
                world.execute(
                        "create trigger %1$s_%2$s after %2$s on %1$s begin insert into written values ('%1$s'); end"
                                .formatted(table, change));
            }
        }
        commit();
        assertThat(column("select v from written")).containsExactly("watches");
        assertThat(world.count("control where last_seq = 0")).isOne();
        assertThat(state().position()).isEqualTo(NEXT);
    }

    @Test
    void everyEventIsStoredButOnlyThoseAboveTheMarkAreAppliedAndAnnounced() {
        addClaims(10, 11, 12);
        world.execute("update control set last_seq = 100");
        put(new WatchState(MARKET, FROM, false, events.get(1).id(), 0, 11L, null, null, null));
        List<Long> applied = new ArrayList<>();
        outcome = fresh -> {
            fresh.forEach(event -> applied.add(event.raw().ledger()));
            return applied(Map.of());
        };
        commit();
        assertThat(column("select seq || ':' || ledger as v from events order by seq"))
                .containsExactly("101:10", "102:11", "103:12");
        assertThat(applied).containsExactly(12L);
        assertThat(mail()).containsExactly("telegram:12", "webhook:12");
        assertThat(state().highWater()).isEqualTo(events.get(2).id());
    }

    @Test
    void anEventWithNoIdIsNewUnlessTheTableHasIt() {
        MockEvent claim = MIMIR.claimCreated(1, "art");
        events.add(new RawEvent(MARKET, "v2:a", null, 10, null, "", true, claim.topics(), claim.value()));
        assertThat(commit().fresh()).hasSize(1);

        put(state().movedTo(FROM, false));
        events.add(new RawEvent(MARKET, "v2:b", null, 11, null, "", true, claim.topics(), claim.value()));
        Commit again = commit();
        assertThat(again.entries()).as("the log is asked about both").hasSize(2);
        assertThat(again.fresh()).map(Entry::raw).containsExactly(events.get(1));
    }

    @Test
    void aPageThatWasFetchedForAnotherPositionChangesNothing() {
        addClaims(10);
        WatchState moved = state().movedTo(new Position.FromLedger(5), false);
        put(moved);
        commit();
        assertThat(page.displaced).isTrue();
        assertThat(page.states).containsEntry(track.id(), moved);
        assertThat(state()).isEqualTo(moved);
        assertThat(eventsAndMessages()).isZero();
    }

    @Test
    void aPageThatWasPlannedBeforeAnEditChangesNothing() {
        addClaims(10);
        database.write(WatchTable.revise(track.id()));
        commit();
        assertThat(page.displaced).isTrue();
        assertThat(eventsAndMessages()).isZero();
        assertThat(state().position()).isEqualTo(FROM);
    }

    @Test
    void chatsAreSparedWhatIsPastTheAllowanceButProgramsGetAll() {
        addClaims(10, 11, 12, 13, 14);
        Commit commit = commit();
        assertThat(mail())
                .containsExactly(
                        "telegram:10",
                        "webhook:10",
                        "telegram:11",
                        "webhook:11",
                        "webhook:12",
                        "webhook:13",
                        "webhook:14");
        assertThat(List.of(
                        commit.announcements().announced(),
                        commit.announcements().capped()))
                .containsExactly(2, 3);
    }

    @Test
    void whatCannotBeDecodedOrAppliedIsKeptAndOnlyTheLatterIsTriedAgain() {
        addClaims(10);
        events.add(Events.at(11, 0, MIMIR.claimChallenged(1, -1)));
        outcome = fresh -> applied(Map.of(fresh.get(0).raw(), "no answer"));
        commit();
        List<FailedEventTable.Failed> failed = FailedEventTable.after(database, track.id(), null, 10);
        assertThat(failed).map(one -> one.event().raw()).isEqualTo(events);
        assertThat(failed)
                .map(FailedEventTable.Failed::failure)
                .extracting(Failure::name, Failure::reason, Failure::retryAt, Failure::announced)
                .containsExactly(
                        tuple("claim_created", "no answer", clock.instant().plusSeconds(5), true),
                        tuple("claim_challenged", "field stake is below 0", null, false));
    }

    @Test
    void nothingIsWrittenWhileAProjectionNeedsTheChain() {
        addClaims(10);
        List<Object> whileAsking = new ArrayList<>();
        outcome = fresh -> new Projection.Needs(() -> {
            whileAsking.addAll(List.of(eventsAndMessages(), state().position()));
            return projection(again -> applied(Map.of()));
        });
        commit();
        assertThat(whileAsking).containsExactly(0L, FROM);
        assertThat(world.count("events")).isOne();
        assertThat(mail()).containsExactly("telegram:10", "webhook:10");
    }
}
