package io.sorobanrelay;

import io.sorobanrelay.bot.Bot;
import io.sorobanrelay.bot.BotCommands;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.HttpSettings;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.Courier;
import io.sorobanrelay.http.AccountApi;
import io.sorobanrelay.http.ActivityApi;
import io.sorobanrelay.http.DocsApi;
import io.sorobanrelay.http.EventsApi;
import io.sorobanrelay.http.HealthApi;
import io.sorobanrelay.http.LiveFeed;
import io.sorobanrelay.http.RecentReplies;
import io.sorobanrelay.http.Replies;
import io.sorobanrelay.http.StatusApi;
import io.sorobanrelay.http.StreamEventsApi;
import io.sorobanrelay.http.StreamsApi;
import io.sorobanrelay.http.TotalsCache;
import io.sorobanrelay.http.UnsentReplies;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.ingest.Announcer;
import io.sorobanrelay.ingest.FailedEventReplay;
import io.sorobanrelay.ingest.Lookups;
import io.sorobanrelay.ingest.MirrorSteps;
import io.sorobanrelay.ingest.PageReport;
import io.sorobanrelay.ingest.PageWriter;
import io.sorobanrelay.ingest.Poller;
import io.sorobanrelay.ingest.ReadAhead;
import io.sorobanrelay.ingest.Recovery;
import io.sorobanrelay.ingest.Redecoder;
import io.sorobanrelay.ingest.Retention;
import io.sorobanrelay.ingest.Sorter;
import io.sorobanrelay.ops.Controls;
import io.sorobanrelay.ops.Diagnostics;
import io.sorobanrelay.ops.Gauges;
import io.sorobanrelay.ops.Health;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.StatusFile;
import io.sorobanrelay.stellar.ContractReader;
import io.sorobanrelay.stellar.StellarRpc;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.QueryJdbcComponent;
import io.sorobanrelay.store.Transactions;
import io.sorobanrelay.stream.ChainStreams;
import io.sorobanrelay.stream.MirrorKeeper;
import io.sorobanrelay.stream.StreamTable;
import io.sorobanrelay.telegram.BotApi;
import io.sorobanrelay.telegram.SafeTelegramComponent;
import io.sorobanrelay.telegram.UpdateFeed;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives each route file the beans that it names. This is the one place where the parts are put together. */
final class Wiring {
    private final Parts parts;
    private final Duty duty;
    private final Health health;
    private final Diagnostics diagnostics;
    private final Config config;
    private final Watchlist watchlist;
    private final Database database;
    private final Routes routes;
    private final Ops ops;

    Wiring(Parts parts, Duty duty, Diagnostics diagnostics) {
        this.parts = parts;
        this.duty = duty;
        this.diagnostics = diagnostics;
        this.health = diagnostics.health();
        config = parts.config;
        watchlist = parts.watchlist;
        database = parts.database;
        routes = parts.routes;
        ops = parts.ops;
    }

    void wire(Controls controls, StatusFile statusFile, @Nullable WebServer web) {
        Transactions transactions = new Transactions(database);
        routes.bind("workers", parts.workers)
                .bind("leaderOnly", parts.leaderOnly)
                .bind("metricsRegistry", ops.meters().registry())
                .bind("writer", database.writer())
                .bind("reader", database.reader())
                .bind("api", database.api())
                .bind("transaction", transactions)
                .prepare(camel -> camel.addComponent("jdbc", new QueryJdbcComponent(transactions)));
        ingest();
        delivery();
        upkeep(controls, statusFile);
        if (config.isSet(TelegramSettings.BOT_TOKEN)) {
            telegram(controls);
        }
        if (web != null) {
            http(web);
            watchlist.streams().ifPresent(this::mirror);
        }
    }

    private void ingest() {
        Announcer announcer = new Announcer(config);
        Recovery recovery = new Recovery(config, parts.rpc, database, parts.lease::epoch, ops);
        Sorter sorter = new Sorter(new Lookups(new ContractReader(parts.rpc), database, ops), announcer);
        sorter.eventSteps().forEach(routes::bind);
        routes.load("ingest")
                .bind("schedule", parts.schedule)
                .bind(
                        "poller",
                        new Poller(
                                new ReadAhead(new StellarRpc(parts.rpc), parts.workers, ops.clock()),
                                parts.schedule,
                                parts.recent,
                                new PageReport(announcer, ops),
                                parts.lanes,
                                recovery,
                                ops))
                .bind("sorter", sorter)
                .bind(
                        "mirror",
                        new MirrorSteps(
                                watchlist.streams().map(this::chainStreams).orElse(null), database.dialect()))
                .bind("recentEvents", parts.recent)
                .bind("announcer", announcer)
                .bind("pageWriter", new PageWriter(config, database.dialect(), parts.lease::epoch, ops.clock()));
    }

    private void delivery() {
        routes.load("delivery")
                .bind("lanes", parts.lanes)
                .bind("outboxKeeper", parts.outbox)
                .bind("webhookChannel", parts.webhooks)
                .bind("routeChannel", parts.ownRoutes)
                .bind("courier", new Courier(config, database, parts.lanes, parts.lease::epoch, ops));
    }

    private void upkeep(Controls controls, StatusFile statusFile) {
        FailedEventReplay replay = new FailedEventReplay(
                database, watchlist, watchlist.streams().map(this::chainStreams).orElse(null), config, ops);
        routes.load("upkeep")
                .bind("failedEventReplay", replay)
                .bind("standing", parts.standing)
                .bind("statusFile", statusFile)
                .bind(
                        "redecoder",
                        new Redecoder(
                                watchlist,
                                database,
                                replay,
                                parts.lease::epoch,
                                () -> duty.leadingSince().isPresent(),
                                ops))
                .bind("retention", new Retention(config, database, parts.lease::epoch, ops));
        Gauges.register(
                health,
                controls::vitals,
                parts.standing,
                watchlist.contracts().stream().collect(Collectors.toMap(Followed::id, Followed::source)),
                () -> watchlist.lead(parts.standing.contracts()),
                ops);
    }

    private void telegram(Controls controls) {
        BotApi api = new BotApi(config, parts.http, ops.clock());
        BotCommands commands = new BotCommands(config, watchlist, controls, diagnostics, ops);
        UpdateFeed feed = new UpdateFeed(api, commands.menu(), ops);
        routes.load("telegram")
                .bind("telegramChannel", parts.telegram)
                .prepare(camel -> camel.addComponent("telegram", new SafeTelegramComponent(api, feed)));
        if (config.get(TelegramSettings.COMMANDS)) {
            routes.load("bot").bind("bot", new Bot(config, commands, feed::username, duty::leadingSince, ops));
        }
    }

    private void http(WebServer web) {
        boolean mirror = watchlist.streams().isPresent();
        if (mirror && watchlist.has(Followed.Role.MIMIR)) {
            HttpSettings.sharingWarnings(config).forEach(LoggerFactory.getLogger(Wiring.class)::warn);
        }
        LiveFeed feed = new LiveFeed(config, watchlist, database, ops);
        web.serve(feed);
        UnsentReplies unsent = new UnsentReplies();
        routes.load("http")
                .load("events")
                .bind("eventsApi", new EventsApi(config, watchlist, unsent))
                .bind("liveFeed", feed)
                .bind("recentReplies", new RecentReplies(ops.clock()))
                .bind("activityApi", new ActivityApi(ops.clock()))
                .prepare(camel -> web.attachTo(camel, database.apiConnections()))
                .bind("replies", new Replies(unsent, ops))
                .bind("statusApi", new StatusApi(watchlist))
                .bind("docsApi", new DocsApi(mirror, config.get(HttpSettings.DOCS_UI)))
                .bind(
                        "healthApi",
                        new HealthApi(config, health, diagnostics, mirror && !watchlist.has(Followed.Role.MIMIR), ops));
    }

    private void mirror(Followed contract) {
        StreamTable table = new StreamTable(database.dialect(), contract.id());
        routes.load("streams")
                .bind("streamsApi", new StreamsApi(table, ops.clock()))
                .bind("totalsCache", new TotalsCache(table, ops.clock()))
                .bind("streamEventsApi", new StreamEventsApi(contract))
                .bind("accountApi", new AccountApi(table, ops.clock()))
                .bind(
                        "mirrorKeeper",
                        new MirrorKeeper(
                                database,
                                chainStreams(contract),
                                () -> duty.leadingSince().isPresent(),
                                ops));
    }

    private ChainStreams chainStreams(Followed contract) {
        return new ChainStreams(new ContractReader(parts.rpc), contract.id(), ops.redactor());
    }
}
