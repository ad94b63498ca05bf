package io.sorobanrelay.cli.cases;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.rows.RowWatcher;
import io.sorobanrelay.alert.upkeep.IncidentKeeper;
import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.Pager;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.lists.ListChange;
import io.sorobanrelay.ingest.placement.ChainCheck;
import io.sorobanrelay.ingest.placement.LeaderStartup;
import io.sorobanrelay.ingest.placement.TrackKeeper;
import io.sorobanrelay.ingest.poll.CursorRecovery;
import io.sorobanrelay.ingest.poll.PageReport;
import io.sorobanrelay.ingest.poll.Poller;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.projection.Projections;
import io.sorobanrelay.ingest.reread.Rereader;
import io.sorobanrelay.ingest.reread.Retries;
import io.sorobanrelay.ingest.reread.Settler;
import io.sorobanrelay.ingest.reread.TableUpkeep;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.state.BalancePoller;
import io.sorobanrelay.ingest.state.EntryPoller;
import io.sorobanrelay.ingest.state.GetterPoller;
import io.sorobanrelay.ingest.state.LifetimePoller;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.query.QueryKeeper;
import io.sorobanrelay.table.view.ViewKeeper;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The service's own steps for one case, on an empty database and a mock chain. The service runs them on many threads by the clock. Here
 * they take turns on one, so a case always has the same outcome.
 */
final class Stage implements AutoCloseable {
    private static final long FIRST_LEDGER = 1000;

    /** One is enough for each step from an event to an alert on a query of a query. */
    private static final int MOST_ROUNDS = 20;

    private static final Duration FOR_A_FACT = Duration.ofSeconds(30);

    /** It changes whenever a round has stored, folded or told anything. */
    private static final Query PROGRESS = Query.of("""
            select last_seq, last_firing, (select count(*) from outbox) as told, (select count(*) from due_balances) as due,
              (select sum(changes) + count(*) filter (where ready) from table_versions) as tables, (select count(*) from sql_views) as views
            from control""");

    final CaseClock clock = new CaseClock();
    final MockChain chain;

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final CamelRuntime routes = new CamelRuntime();
    private final Definitions definitions;
    private final Set<String> cast;
    private final Database database;
    private final Lease lease;
    private final Ops ops;
    private final Schedule schedule;
    private final TrackKeeper keeper;
    private final LeaderStartup startup;
    private final Poller poller;
    private final TokenReader tokens;
    private final List<Runnable> round;
    private Catalog catalog;

    Stage(Assembly assembly, Config settings, Case played) {
        chain = new MockChain(settings.get(RpcSettings.NETWORK), clock);
        chain.close(FIRST_LEDGER, List.of());
        try {
            MockRpc server = new MockRpc(chain, 0);
            closers.push(server::close);
            Config config = settings.with(RpcSettings.RPC_URL, server.url());
            Senders senders = new Senders(
                    Stream.concat(assembly.senders(config, clock).all().stream(), Stream.of(new Transcript()))
                            .toList());
            definitions = new Definitions(config, senders, assembly.plugins(), new KnownFacts(), new ManagedLists());
            Catalog whole = definitions.forTool();
            cast = played.cast(whole);
            catalog = whole.forTrial(cast);
            database = Databases.open(config);
            closers.push(database::close);
            lease = new Lease(database);
            lease.claim();
            ops = Ops.of(config, clock);
            Writer writer = new Writer(database, lease::epoch);
            RpcPool rpc = RpcSettings.rpc(config, clock, method -> {});
            Projection none = new Projections(List.of());
            tokens = BatchRoutes.load(routes, definitions, writer, rpc, none, new KnownTerms(), any -> {}, ops)
                    .tokens();
            closers.push(routes::close);
            routes.startForCommand();
            schedule = new Schedule(config, clock);
            keeper = new TrackKeeper(database, schedule);
            PollHistory polls = new PollHistory(clock);
            startup = new LeaderStartup(
                    config,
                    this::catalog,
                    catalog,
                    database,
                    new ChainCheck(config, rpc, polls, ops),
                    new DestinationChanges(senders, ops),
                    List.of(),
                    keeper,
                    ops);
            poller = new Poller(
                    new Pages(rpc, Pager.LARGEST),
                    schedule,
                    keeper,
                    new PageReport(polls, database, ops),
                    new CursorRecovery(config, rpc, writer, none, new FloorEvidence(), ops),
                    new Semaphore(RpcTransport.MAX_REPLY_BYTES),
                    ops);
            round = round(config, writer, rpc);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private List<Runnable> round(Config config, Writer writer, RpcPool rpc) {
        Supplier<Map<Long, Track>> tracks = keeper::tracks;
        Rereader rereader = new Rereader(database, tracks, new Retries(config, database, tracks, clock), clock);
        Settler settler = new Settler(config, writer, tracks, tokens, ops);
        EntryPoller entries = new EntryPoller(rpc, writer, tracks, ops);
        GetterPoller getters = new GetterPoller(new ContractReader(rpc), database, tracks, ops);
        LifetimePoller lifetimes = new LifetimePoller(rpc, writer, tracks, ops);
        MessageRenderer renderer = new MessageRenderer(config);
        return List.of(
                () -> Stream.generate(rereader::next)
                        .takeWhile(Optional::isPresent)
                        .forEach(batch -> take(batch.orElseThrow())),
                () -> {
                    WaitTable.wanted(database, false, "", 1000).keySet().stream()
                            .filter(KnownFacts::isAsked)
                            .forEach(this::learn);
                    for (settler.look(); settler.hasNext(); ) {
                        take(settler.next());
                    }
                },
                () -> entries.poll().forEach(this::take),
                // These two do only a few in a turn.
                () -> tracks.get().values().forEach(track -> {
                    lifetimes.poll();
                    long count = (long) track.members().size()
                            * track.watch().schema().observed(Observed.READING).size();
                    LongStream.range(0, count).forEach(turn -> getters.poll().forEach(this::take));
                }),
                new BalancePoller(rpc, writer, tracks, tokens, ops)::poll,
                new TableUpkeep(writer, tracks, ops)::tend,
                new ViewKeeper(writer, keeper::catalog, ops)::keep,
                new QueryKeeper(writer, keeper::catalog, tracks, ops)::refresh,
                new RowWatcher(writer, tracks, renderer, any -> {}, ops)::look,
                new IncidentKeeper(writer, tracks, definitions.senders(), renderer, any -> {}, ops)::keep);
    }

    /** Counted from 1. */
    static long stepOf(long ledger) {
        return ledger - FIRST_LEDGER;
    }

    Catalog catalog() {
        return catalog;
    }

    Database database() {
        return database;
    }

    Ops ops() {
        return ops;
    }

    /** @param lists by name, what the managed lists hold from the start */
    void begin(Map<String, Set<String>> lists) {
        startup.prepare(lease);
        schedule.setOpen(true);
        if (!lists.isEmpty()) {
            lists.forEach((name, addresses) -> new Writer(database, null)
                    .run(sql -> new ListChange(name, catalog.declaring(name), addresses, Set.of())
                            .apply(sql, clock.instant())));
            definitions.lists().refresh(database);
            catalog = definitions.forTool().forTrial(cast);
            startup.followEdits(lease.epoch());
        }
        settle();
    }

    /** Waits for a token's decimals or an error's name, which are read on another thread. */
    void learn(String fact) {
        Wakeup.awaitUntil(() -> tokens.learn(Set.of(fact)), FOR_A_FACT);
    }

    /** Reads the chain to its tip, and does all that follows from that. */
    void settle() {
        String tip = EventId.endOf(chain.window().latest()).toString();
        for (int tries = 0;
                database.exists(Query.of("select 1 from watches where coalesce(rpc_cursor, '') <> ?", tip));
                tries++) {
            if (tries == MOST_ROUNDS) {
                throw new IllegalStateException("a case's definitions do not come to the end of its chain");
            }
            read();
        }
        String before = "";
        for (int rounds = 0; rounds < MOST_ROUNDS; rounds++) {
            clock.endWaits();
            round.forEach(Runnable::run);
            String now = new TreeMap<>(database.one(PROGRESS).columns()).toString();
            if (now.equals(before)) {
                return;
            }
            before = now;
        }
    }

    private void read() {
        schedule.hurry();
        try {
            for (Poll poll : schedule.awaitDue()) {
                Batch batch = poller.fetch(poll);
                poller.committed(take(batch));
                poller.finished(poll, batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private Commit take(Batch batch) {
        return routes.send(BatchRoutes.TAKE, batch).getProperty("commit", Commit.class);
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
