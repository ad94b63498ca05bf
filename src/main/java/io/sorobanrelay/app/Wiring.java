package io.sorobanrelay.app;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.firing.AlertSweeper;
import io.sorobanrelay.alert.rows.RowWatcher;
import io.sorobanrelay.alert.upkeep.IncidentKeeper;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.Pager;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.file.LiveCatalog;
import io.sorobanrelay.delivery.Dispatcher;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.outbox.DestinationChanges;
import io.sorobanrelay.delivery.outbox.FollowerMail;
import io.sorobanrelay.delivery.outbox.Lanes;
import io.sorobanrelay.delivery.outbox.OutboxSweeper;
import io.sorobanrelay.delivery.sink.Sinks;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.delivery.telegram.SafeTelegramComponent;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.telegram.UpdateFeed;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.history.HistorySchedule;
import io.sorobanrelay.ingest.history.PassSteps;
import io.sorobanrelay.ingest.lists.Removals;
import io.sorobanrelay.ingest.placement.ChainCheck;
import io.sorobanrelay.ingest.placement.LeaderStartup;
import io.sorobanrelay.ingest.placement.TrackKeeper;
import io.sorobanrelay.ingest.poll.CursorRecovery;
import io.sorobanrelay.ingest.poll.PageReport;
import io.sorobanrelay.ingest.poll.Poller;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.reread.Rereader;
import io.sorobanrelay.ingest.reread.Retries;
import io.sorobanrelay.ingest.reread.Settler;
import io.sorobanrelay.ingest.reread.TableUpkeep;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.state.BalancePoller;
import io.sorobanrelay.ingest.state.EntryPoller;
import io.sorobanrelay.ingest.state.GetterPoller;
import io.sorobanrelay.ingest.state.LifetimePoller;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.log.search.IndexSweeper;
import io.sorobanrelay.log.search.Indexer;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.LogBuffer;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.serve.bot.Bot;
import io.sorobanrelay.serve.bot.BotCommands;
import io.sorobanrelay.serve.bot.FollowCommands;
import io.sorobanrelay.serve.bot.ReplyBudget;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Downloads;
import io.sorobanrelay.serve.http.Replies;
import io.sorobanrelay.serve.http.Scans;
import io.sorobanrelay.serve.http.UnsentReplies;
import io.sorobanrelay.serve.http.WebServer;
import io.sorobanrelay.serve.http.events.ActivityApi;
import io.sorobanrelay.serve.http.events.ContractsApi;
import io.sorobanrelay.serve.http.events.EventsApi;
import io.sorobanrelay.serve.http.events.LiveFeed;
import io.sorobanrelay.serve.http.events.SharedReads;
import io.sorobanrelay.serve.http.events.Subscribers;
import io.sorobanrelay.serve.http.events.TableFeed;
import io.sorobanrelay.serve.http.events.TablesApi;
import io.sorobanrelay.serve.http.ops.AlertsApi;
import io.sorobanrelay.serve.http.ops.DestinationsApi;
import io.sorobanrelay.serve.http.ops.DocsApi;
import io.sorobanrelay.serve.http.ops.FailedEventsApi;
import io.sorobanrelay.serve.http.ops.FiringsApi;
import io.sorobanrelay.serve.http.ops.HealthApi;
import io.sorobanrelay.serve.http.ops.ListsApi;
import io.sorobanrelay.serve.http.ops.StatusApi;
import io.sorobanrelay.serve.status.Controls;
import io.sorobanrelay.serve.status.DefinitionCheck;
import io.sorobanrelay.serve.status.Diagnostics;
import io.sorobanrelay.serve.status.FailingEvents;
import io.sorobanrelay.serve.status.Gauges;
import io.sorobanrelay.serve.status.Health;
import io.sorobanrelay.serve.status.ProgressCache;
import io.sorobanrelay.serve.status.ProtocolWatch;
import io.sorobanrelay.serve.status.RelayBean;
import io.sorobanrelay.serve.status.Setbacks;
import io.sorobanrelay.serve.status.StatusFile;
import io.sorobanrelay.serve.status.StatusText;
import io.sorobanrelay.table.Indexes;
import io.sorobanrelay.table.query.QueryKeeper;
import io.sorobanrelay.table.view.ViewKeeper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Gives each route file the beans that it names. This is the one place where the service is put together. */
final class Wiring {
    final CamelRuntime routes = new CamelRuntime();
    final ExecutorService workers = Executors.newCachedThreadPool();
    final RpcPool rpc;

    private final LeaderRoutePolicy leaderOnly = new LeaderRoutePolicy();
    private final List<LeaderStartup.Task> startup = new ArrayList<>();
    private final Assembly assembly;
    private final Config config;
    private final Senders senders;
    private final LiveCatalog catalog;
    private final Database database;
    private final Ops ops;
    private final Lease lease;
    private final Writer leader;
    private final Definitions definitions;
    private final Projection projection;
    private final PollHistory polls;
    private final Access access;

    Wiring(Assembly assembly, Definitions definitions, LiveCatalog catalog, Database database, Ops ops) {
        this.assembly = assembly;
        this.config = definitions.config();
        this.senders = definitions.senders();
        this.catalog = catalog;
        this.database = database;
        this.ops = ops;
        this.definitions = definitions;
        lease = new Lease(database);
        leader = new Writer(database, lease::epoch);
        rpc = RpcSettings.rpc(config, ops.clock(), ops.meters()::rpcFailed);
        projection = assembly.projections(config, rpc, ops);
        polls = new PollHistory(ops.clock());
        access = new Access(config, catalog);
        routes.bind("workers", workers)
                .bind("leaderOnly", leaderOnly)
                .bind("metricsRegistry", ops.meters().registry())
                .bind("reader", database.reader())
                .bind("api", database.api());
    }

    /** What the service starts and stops by itself. */
    record Wired(Leadership leadership, StatusFile statusFile, RelayBean bean, HistorySchedule history) {}

    Wired wire(InstanceLock lock, LogBuffer log, @Nullable WebServer web) {
        Schedule schedule = new Schedule(config, ops.clock());
        Lanes lanes = new Lanes(config, senders, database, lease::epoch, ops);
        TrackKeeper keeper = new TrackKeeper(database, schedule);
        BatchRoutes.Loaded batches = ingest(schedule, keeper, lanes);
        OutboxSweeper outbox = delivery(lanes);
        ChainCheck chain = new ChainCheck(config, rpc, polls, ops);
        LeaderStartup takeOver = new LeaderStartup(
                config,
                catalog,
                catalog.get(),
                database,
                chain,
                new DestinationChanges(senders, ops),
                startup,
                keeper,
                ops);
        Pause pause = new Pause(database, leaderOnly, schedule);
        Sinks sinks = new Sinks(keeper::catalog, lanes::isOpen, database, lease::epoch, ops);
        routes.load("sinks").bind("sinks", sinks);
        Leadership leadership = new Leadership(
                lease,
                lock,
                takeOver,
                new Leadership.Work(schedule, batches.recent(), lanes, sinks, leaderOnly, pause));
        routes.bind("pause", pause);
        ProgressCache progress = new ProgressCache(ops);
        Controls controls =
                new OperatorControls(catalog, database, leadership, routes, progress, outbox, rpc, polls, ops);
        FailingEvents failingEvents = new FailingEvents(catalog, progress, database, ops.clock());
        routes.bind("failingEvents", failingEvents);
        Health health = new Health(config, catalog, controls::snapshot, failingEvents, progress, ops);
        Diagnostics diagnostics = new Diagnostics(health, new StatusText(config, ops), log);
        StatusFile statusFile = new StatusFile(config, health, ops);
        BooleanSupplier leading = () -> leadership.leadingSince().isPresent();

        Gauges gauges = new Gauges(health, controls::snapshot, progress, catalog, ops);
        gauges.register();
        routes.bind(
                "definitionSteps",
                new DefinitionSteps(catalog, progress, gauges, database, takeOver, lease::epoch, ops));
        upkeep(progress, statusFile, keeper, batches.tokens(), leading);
        routes.load("state")
                .bind("entryPoller", new EntryPoller(rpc, leader, keeper::tracks, ops))
                .bind("getterPoller", new GetterPoller(new ContractReader(rpc), database, keeper::tracks, ops))
                .bind("balancePoller", new BalancePoller(rpc, leader, keeper::tracks, batches.tokens(), ops))
                .bind("lifetimePoller", new LifetimePoller(rpc, leader, keeper::tracks, ops));
        if (config.isSet(TelegramSettings.BOT_TOKEN)) {
            telegram(new BotCommands(config, catalog, controls, diagnostics, follows(), ops), leadership);
        }
        if (web != null) {
            http(web, diagnostics, new DestinationsApi(catalog, outbox, sinks));
        }
        Plugin.Service service = new Plugin.Service(
                config,
                catalog,
                database,
                new ContractReader(rpc),
                batches.tokens(),
                routes,
                web,
                access,
                leading,
                startup,
                ops);
        assembly.plugins().forEach(plugin -> plugin.install(service));
        return new Wired(leadership, statusFile, new RelayBean(health, controls), history(keeper, leading));
    }

    private BatchRoutes.Loaded ingest(Schedule schedule, TrackKeeper keeper, Lanes lanes) {
        KnownTerms terms = new KnownTerms();
        BatchRoutes.Loaded batches =
                BatchRoutes.load(routes, definitions, leader, rpc, projection, terms, lanes::wake, ops);

        CursorRecovery recovery = new CursorRecovery(config, rpc, leader, projection, new FloorEvidence(), ops);
        Semaphore room = new Semaphore(RpcTransport.MAX_REPLY_BYTES, true);
        PageReport report = new PageReport(polls, database, ops);
        routes.load("ingest")
                .bind("schedule", schedule)
                .bind(
                        "poller",
                        new Poller(new Pages(rpc, Pager.LARGEST), schedule, keeper, report, recovery, room, ops));
        TableUpkeep tables = new TableUpkeep(leader, keeper::tracks, ops);
        routes.load("queries")
                .bind("indexer", new Indexer(leader, terms))
                .bind("indexSweeper", new IndexSweeper(leader, ops.clock()))
                .bind("tableUpkeep", tables)
                .bind("tableIndexes", new Indexes(leader, tables::hasMoreToRead))
                .bind("viewKeeper", new ViewKeeper(leader, keeper::catalog, ops))
                .bind("queryKeeper", new QueryKeeper(leader, keeper::catalog, keeper::tracks, ops))
                .bind(
                        "rowWatcher",
                        new RowWatcher(leader, keeper::tracks, new MessageRenderer(config), lanes::wake, ops))
                .bind(
                        "incidentKeeper",
                        new IncidentKeeper(
                                leader, keeper::tracks, senders, new MessageRenderer(config), lanes::wake, ops));
        return batches;
    }

    private OutboxSweeper delivery(Lanes lanes) {
        OutboxSweeper sweeper = new OutboxSweeper(config, database, lanes, lease::epoch, ops);
        routes.load("delivery")
                .bind("lanes", lanes)
                .bind("telegramSender", senders.get(TelegramSender.class))
                .bind("outboxSweeper", sweeper)
                .bind("followerMail", new FollowerMail(database, config.list(Bot.ALLOWED_CHATS), lanes, lease::epoch))
                .bind("dispatcher", new Dispatcher())
                .prepare(senders::open);
        if (config.get(TelegramSettings.FOLLOW_ENABLED)) {
            routes.load("follows");
        }
        return sweeper;
    }

    private HistorySchedule history(TrackKeeper keeper, BooleanSupplier leading) {
        BooleanSupplier open = () -> leading.getAsBoolean() && !leaderOnly.isHeld(Pause.POLL_ROUTE);
        HistorySchedule history = new HistorySchedule(
                config, () -> keeper.catalog().filter(any -> open.getAsBoolean()), database, rpc, true, ops);
        history.afterLateNews(keeper::refresh);
        keeper.afterChange(history::wake);
        routes.load("history")
                .load("passes")
                .bind("history", history)
                .bind("passSteps", new PassSteps(history, database, open, () -> false, ops));
        return history;
    }

    private FollowCommands follows() {
        return new FollowCommands(
                senders.get(FollowerSender.class), config.isSet(Bot.ALLOWED_CHATS), catalog, database, ops);
    }

    private void upkeep(
            ProgressCache progress,
            StatusFile statusFile,
            TrackKeeper keeper,
            TokenReader tokens,
            BooleanSupplier leading) {
        Setbacks setbacks = new Setbacks(ops);
        Processor failed = exchange -> setbacks.failed(
                exchange.getFromRouteId(), exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class));
        Supplier<Map<Long, Track>> tracks = () -> leading.getAsBoolean() ? keeper.tracks() : Map.of();
        Retries retries = new Retries(config, database, tracks, ops.clock());
        routes.load("upkeep")
                .bind("progress", progress)
                .bind("statusFile", statusFile)
                .bind("setbacks", setbacks)
                .bind("definitionCheck", new DefinitionCheck(catalog, progress, leading, ops))
                .bind("retries", retries)
                .bind("removals", new Removals(leader, tracks, ops.clock()))
                .bind("settler", new Settler(config, leader, tracks, tokens, ops))
                .bind("rereader", new Rereader(database, tracks, retries, ops.clock()))
                .bind("retention", new Retention(config, leader, ops))
                .bind("protocolWatch", new ProtocolWatch(rpc, ops))
                .bind(
                        "alertSweeper",
                        new AlertSweeper(leader, Duration.ofDays(config.get(Retention.RETENTION_DAYS)), ops.clock()))
                .bind("upkeepFailed", failed);
    }

    private void telegram(BotCommands commands, Leadership leadership) {
        TelegramSender sender = senders.get(TelegramSender.class);
        UpdateFeed feed = new UpdateFeed(sender.api(), commands.menu(), ops);
        routes.load("telegram")
                .prepare(camel -> camel.addComponent("telegram", new SafeTelegramComponent(sender.api(), feed)));
        if (config.get(Bot.COMMANDS)) {
            ReplyBudget budget = new ReplyBudget(ops.clock(), sender.pace()::admitReply);
            routes.load("bot")
                    .bind("bot", new Bot(config, commands, feed::username, leadership::leadingSince, budget, ops));
        }
    }

    private void http(WebServer web, Diagnostics diagnostics, DestinationsApi destinations) {
        Subscribers subscribers = new Subscribers(config, ops);
        LiveFeed feed = new LiveFeed(config, subscribers, access, database, ops);
        TableFeed tableFeed = new TableFeed(subscribers, access, database, ops);
        web.serveFeeds(
                Map.of("/events/stream", feed::accept, "/tables/:contract/:table/stream", tableFeed::accept),
                subscribers::endAll);
        UnsentReplies unsent = new UnsentReplies();
        Scans scans =
                new Scans(ops.clock(), "this filter needs a scan, and too many are waiting; try again, or narrow it");
        routes.load("http")
                .load("events")
                .load("lists")
                .bind("access", access)
                .bind("eventsApi", new EventsApi(access, new SharedReads(database.forApi()), unsent, scans))
                .bind("failedEventsApi", new FailedEventsApi(catalog, database.forApi()))
                .bind("contractsApi", new ContractsApi(config, access, ops.clock()))
                .bind("destinationsApi", destinations)
                .bind("tablesApi", new TablesApi(access, database.forApi(), scans, ops.clock()))
                .bind("downloads", new Downloads(ops))
                .bind("alertsApi", new AlertsApi(catalog, database.forApi(), ops.clock()))
                .bind("firingsApi", new FiringsApi(catalog, database.forApi()))
                .bind("listsApi", new ListsApi(catalog, database, ops))
                .bind("liveFeed", feed)
                .bind("tableFeed", tableFeed)
                .bind("activityApi", new ActivityApi(access, ops.clock()))
                .bind("replies", new Replies(unsent, ops))
                .bind("statusApi", new StatusApi(access, projection, database))
                .bind("docsApi", new DocsApi("soroban-relay", config, web, access, database.forApi()))
                .bind("healthApi", new HealthApi(config, access, diagnostics, ops))
                .prepare(camel -> web.attachTo(camel, database.apiConnections(), access));
    }
}
