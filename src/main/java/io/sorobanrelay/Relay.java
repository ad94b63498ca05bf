package io.sorobanrelay;

import io.sorobanrelay.common.BoundedHttp;
import io.sorobanrelay.common.Resources;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.HttpSettings;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.config.Provenance;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.ChatChanges;
import io.sorobanrelay.delivery.Courier;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Lanes;
import io.sorobanrelay.delivery.OutboxKeeper;
import io.sorobanrelay.http.AccountApi;
import io.sorobanrelay.http.DocsApi;
import io.sorobanrelay.http.HealthApi;
import io.sorobanrelay.http.Replies;
import io.sorobanrelay.http.StatusApi;
import io.sorobanrelay.http.StreamEventsApi;
import io.sorobanrelay.http.StreamsApi;
import io.sorobanrelay.http.TotalsCache;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.ingest.Announcer;
import io.sorobanrelay.ingest.ChainCheck;
import io.sorobanrelay.ingest.ColdStart;
import io.sorobanrelay.ingest.FailedEventReplay;
import io.sorobanrelay.ingest.MirrorSteps;
import io.sorobanrelay.ingest.PageReport;
import io.sorobanrelay.ingest.PageWriter;
import io.sorobanrelay.ingest.Poller;
import io.sorobanrelay.ingest.RecentEvents;
import io.sorobanrelay.ingest.Schedule;
import io.sorobanrelay.ingest.Sorter;
import io.sorobanrelay.ops.Health;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.ContractReader;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.RpcEndpoint;
import io.sorobanrelay.stellar.StellarRpc;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.InstanceLock;
import io.sorobanrelay.store.QueryJdbcComponent;
import io.sorobanrelay.store.Transactions;
import io.sorobanrelay.stream.ChainStreams;
import io.sorobanrelay.stream.MirrorKeeper;
import io.sorobanrelay.stream.StreamTable;
import io.sorobanrelay.telegram.BotApi;
import io.sorobanrelay.telegram.SafeTelegramComponent;
import io.sorobanrelay.telegram.TelegramChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running service. This is the one place where the parts are put together. */
public final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    private final Config config;
    private final Watchlist watchlist;
    private final Ops ops;
    private final BoundedHttp http = new BoundedHttp();
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final AtomicLong epoch = new AtomicLong(-1);
    private final Schedule schedule;
    private final Lanes lanes;
    private final TelegramChannel telegram;
    private final LeaderOnly leaderOnly = new LeaderOnly();
    private @Nullable WebServer web;
    private volatile boolean working;

    private Relay(Config config, Watchlist watchlist, Clock clock) {
        this.config = config;
        this.watchlist = watchlist;
        this.ops = Ops.of(config, clock);
        this.schedule = new Schedule(config, clock);
        this.telegram = new TelegramChannel(config);
        this.lanes = new Lanes(announcesOnTelegram() ? Map.of(Destination.Kind.TELEGRAM, telegram) : Map.of(), clock);
    }

    /**
     * Returns once HTTP is up. Polling begins when the RPC has passed its check; {@link #ended} fails if it does not.
     *
     * @throws OperatorError for settings, storage or a port that cannot be used
     */
    public static Relay start(Config config, Clock clock) {
        Watchlist watchlist = Watchlist.forService(config);
        Relay relay = new Relay(config.check(Config.SETTINGS, watchlist.problems()), watchlist, clock);
        try {
            relay.open();
            return relay;
        } catch (RuntimeException e) {
            relay.release();
            throw e;
        }
    }

    private void open() {
        closers.push(InstanceLock.acquire(config, ops.clock())::close);
        Database database = Databases.migrate(config);
        closers.push(database::close);
        ControlTable.checkNetwork(database, config.get(ChainSettings.NETWORK));
        logStart(database);

        Routes routes = new Routes()
                .bind("workers", workers)
                .bind("leaderOnly", leaderOnly)
                .bind("metricsRegistry", ops.meters().registry());
        wireStore(routes, database);
        wireIngest(routes, database);
        OutboxKeeper outbox = wireDelivery(routes);
        HttpSettings.binding(config)
                .ifPresent(binding ->
                        wireHttp(routes, binding, new Health(config, schedule::status, outbox::status, ops)));
        watchlist.streams().ifPresent(contract -> wireMirror(routes, database, contract));
        closers.push(routes::close);
        closers.push(this::stopWorkers);
        routes.start();
        if (web != null) {
            web.listen();
        }
        workers.execute(() -> begin(database));
    }

    private void wireStore(Routes routes, Database database) {
        Transactions transactions = new Transactions(database);
        routes.bind("writer", database.writer())
                .bind("reader", database.reader())
                .bind("transaction", transactions)
                .prepare(camel -> camel.addComponent("jdbc", new QueryJdbcComponent(transactions)));
    }

    private void wireIngest(Routes routes, Database database) {
        Announcer announcer = new Announcer(config);
        RecentEvents recent = new RecentEvents(config.get(ChainSettings.DEDUP_WINDOW));
        routes.load("ingest")
                .bind("schedule", schedule)
                .bind(
                        "poller",
                        new Poller(
                                rpc(config.get(ChainSettings.RPC_TIMEOUT)),
                                schedule,
                                recent,
                                new PageReport(announcer, ops),
                                lanes,
                                ops))
                .bind("sorter", new Sorter())
                .bind(
                        "mirror",
                        new MirrorSteps(
                                watchlist.streams().map(this::chainStreams).orElse(null), database.dialect()))
                .bind("recentEvents", recent)
                .bind("announcer", announcer)
                .bind("pageWriter", new PageWriter(config, database.dialect(), epoch::get, ops.clock()));
    }

    private OutboxKeeper wireDelivery(Routes routes) {
        OutboxKeeper keeper = new OutboxKeeper(config, lanes, epoch::get, ops);
        routes.load("delivery")
                .bind("lanes", lanes)
                .bind("outboxKeeper", keeper)
                .bind("courier", new Courier(config, lanes, epoch::get, ops));
        if (announcesOnTelegram()) {
            routes.load("telegram")
                    .bind("telegramChannel", telegram)
                    .prepare(camel -> camel.addComponent(
                            "telegram", new SafeTelegramComponent(new BotApi(config, http, ops.clock()))));
        }
        return keeper;
    }

    private void wireHttp(Routes routes, HttpSettings.Binding binding, Health health) {
        web = new WebServer(config, binding, ops);
        closers.push(web::close);
        routes.load("http")
                .prepare(web::attachTo)
                .bind("replies", new Replies(ops))
                .bind("statusApi", new StatusApi(watchlist))
                .bind("docsApi", new DocsApi(watchlist.streams().isPresent()))
                .bind(
                        "healthApi",
                        new HealthApi(
                                config,
                                health,
                                watchlist.streams().isPresent() && !watchlist.has(Followed.Role.MIMIR),
                                ops));
    }

    private void wireMirror(Routes routes, Database database, Followed contract) {
        StreamTable table = new StreamTable(database.dialect(), contract.id());
        routes.load("streams")
                .bind("streamsApi", new StreamsApi(table, ops.clock()))
                .bind("totalsCache", new TotalsCache(table, ops.clock()))
                .bind("streamEventsApi", new StreamEventsApi(contract))
                .bind("accountApi", new AccountApi(table, ops.clock()))
                .bind("mirrorKeeper", new MirrorKeeper(database, chainStreams(contract), () -> working, ops))
                .bind(
                        "failedEventReplay",
                        new FailedEventReplay(database, watchlist, chainStreams(contract), new Announcer(config), ops));
    }

    private ChainStreams chainStreams(Followed contract) {
        return new ChainStreams(
                new ContractReader(new RpcEndpoint(
                        http, ChainSettings.rpcUrl(config), config.get(ChainSettings.RPC_TIMEOUT), ops.clock())),
                contract.id(),
                ops.redactor());
    }

    private boolean announcesOnTelegram() {
        return config.get(TelegramSettings.NOTIFY_ENABLED)
                && config.find(TelegramSettings.BOT_TOKEN).isPresent();
    }

    private StellarRpc rpc(Duration deadline) {
        return new StellarRpc(new RpcEndpoint(http, ChainSettings.rpcUrl(config), deadline, ops.clock()));
    }

    private void logStart(Database database) {
        LOG.info(
                "Soroban Relay {} on {}, RPC {}, database {}",
                Resources.version(),
                config.get(ChainSettings.NETWORK).label(),
                RpcEndpoint.origin(ChainSettings.rpcUrl(config)),
                database.name());
        Provenance provenance = new Provenance(config);
        LOG.info("config {}", provenance.summary());
        provenance.warnings().forEach(warning -> LOG.warn("config {}", warning));
        watchlist.notes().forEach(LOG::info);
    }

    private void begin(Database database) {
        try {
            LedgerWindow window = new ChainCheck(config, this::rpc, ops).await();
            Map<String, ContractState> states = database.transaction(sql -> {
                epoch.set(ControlTable.takeOver(sql));
                ControlTable.recordNetwork(sql, config.get(ChainSettings.NETWORK));
                Map<String, ContractState> placed = new ColdStart(config).place(sql, watchlist.contracts(), window);
                watchlist.contracts().forEach(contract -> ChatChanges.apply(sql, contract.id(), contract.chats(), ops));
                return placed;
            });
            schedule.follow(watchlist.contracts(), states, window.latest());
            LOG.info(
                    "following {}; the RPC holds ledgers {}",
                    Text.count(watchlist.contracts().size(), "contract"),
                    window);
            setWorking(true);
            leaderOnly.lead();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            ended.completeExceptionally(e);
        }
    }

    private synchronized void setWorking(boolean working) {
        this.working = working && !ended.isDone();
        schedule.setOpen(working && !ended.isDone());
        lanes.setOpen(working && !ended.isDone());
    }

    /** Completes when the service is closed, and exceptionally when it cannot go on. */
    public CompletableFuture<Void> ended() {
        return ended;
    }

    public Optional<String> url() {
        return Optional.ofNullable(web).map(WebServer::url);
    }

    /** Lets the page and the sends in hand finish, within SHUTDOWN_TIMEOUT_MS. Unsent messages stay in the outbox. */
    @Override
    public void close() {
        ended.complete(null);
        setWorking(false);
        Duration limit = config.get(OpsSettings.SHUTDOWN_TIMEOUT);
        Wakeup.awaitUntil(() -> schedule.isIdle() && lanes.isIdle(), limit);
        leaderOnly.standBy();
        if (web != null) {
            web.drain(limit);
        }
        release();
    }

    private void release() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private void stopWorkers() {
        workers.shutdownNow();
        try {
            if (!workers.awaitTermination(1, TimeUnit.SECONDS)) {
                LOG.warn("stopping with work in hand; it is done again at the next start");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
