package io.sorobanrelay.app;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.bot.Bot;
import io.sorobanrelay.bot.BotCommands;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.outbox.Dispatcher;
import io.sorobanrelay.delivery.telegram.BotApi;
import io.sorobanrelay.delivery.telegram.SafeTelegramComponent;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.telegram.UpdateFeed;
import io.sorobanrelay.event.Retention;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.http.RecentReplies;
import io.sorobanrelay.http.Replies;
import io.sorobanrelay.http.UnsentReplies;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.http.events.ActivityApi;
import io.sorobanrelay.http.events.EventsApi;
import io.sorobanrelay.http.events.LiveFeed;
import io.sorobanrelay.http.ops.DocsApi;
import io.sorobanrelay.http.ops.HealthApi;
import io.sorobanrelay.http.ops.StatusApi;
import io.sorobanrelay.ingest.CursorRecovery;
import io.sorobanrelay.ingest.DecodeSteps;
import io.sorobanrelay.ingest.FailedEventReplay;
import io.sorobanrelay.ingest.MirrorSteps;
import io.sorobanrelay.ingest.PageReport;
import io.sorobanrelay.ingest.PageWriter;
import io.sorobanrelay.ingest.Poller;
import io.sorobanrelay.ingest.ReadAhead;
import io.sorobanrelay.ingest.Redecoder;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.plugin.tricklepay.api.AccountApi;
import io.sorobanrelay.plugin.tricklepay.api.StreamEventsApi;
import io.sorobanrelay.plugin.tricklepay.api.StreamsApi;
import io.sorobanrelay.plugin.tricklepay.api.TotalsCache;
import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorRepair;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.source.RpcSource;
import io.sorobanrelay.status.Controls;
import io.sorobanrelay.status.Diagnostics;
import io.sorobanrelay.status.Gauges;
import io.sorobanrelay.status.Health;
import io.sorobanrelay.status.StatusFile;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.QueryJdbcComponent;
import io.sorobanrelay.store.Transactions;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives each route file the beans that it names. This is the one place where the parts are put together. */
final class Wiring {
    private final Parts parts;
    private final Leadership leadership;
    private final Health health;
    private final Diagnostics diagnostics;
    private final Config config;
    private final Catalog catalog;
    private final Database database;
    private final CamelRuntime routes;
    private final Ops ops;

    Wiring(Parts parts, Leadership leadership, Diagnostics diagnostics) {
        this.parts = parts;
        this.leadership = leadership;
        this.diagnostics = diagnostics;
        this.health = diagnostics.health();
        config = parts.config;
        catalog = parts.catalog;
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
            catalog.streams().ifPresent(this::mirror);
        }
    }

    private void ingest() {
        Announcer announcer = new Announcer(config);
        CursorRecovery recovery = new CursorRecovery(config, parts.rpc, database, parts.lease::epoch, ops);
        DecodeSteps sorter = new DecodeSteps(new Lookups(new ContractReader(parts.rpc), database, ops), announcer);
        sorter.eventSteps().forEach(routes::bind);
        routes.load("ingest")
                .bind("schedule", parts.schedule)
                .bind(
                        "poller",
                        new Poller(
                                new ReadAhead(new RpcSource(parts.rpc), parts.workers, ops.clock()),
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
                                catalog.streams().map(this::chainStreams).orElse(null), database.dialect()))
                .bind("recentEvents", parts.recent)
                .bind("announcer", announcer)
                .bind("pageWriter", new PageWriter(config, database.dialect(), parts.lease::epoch, ops.clock()));
    }

    private void delivery() {
        routes.load("delivery")
                .bind("lanes", parts.lanes)
                .bind("outboxSweeper", parts.outbox)
                .bind("webhookChannel", parts.webhooks)
                .bind("routeChannel", parts.ownRoutes)
                .bind("dispatcher", new Dispatcher(config, database, parts.lanes, parts.lease::epoch, ops));
    }

    private void upkeep(Controls controls, StatusFile statusFile) {
        FailedEventReplay replay = new FailedEventReplay(
                database, catalog, catalog.streams().map(this::chainStreams).orElse(null), config, ops);
        routes.load("upkeep")
                .bind("failedEventReplay", replay)
                .bind("progress", parts.progress)
                .bind("statusFile", statusFile)
                .bind(
                        "redecoder",
                        new Redecoder(
                                catalog,
                                database,
                                replay,
                                parts.lease::epoch,
                                () -> leadership.leadingSince().isPresent(),
                                ops))
                .bind("retention", new Retention(config, database, parts.lease::epoch, ops));
        Gauges.register(
                health,
                controls::snapshot,
                parts.progress,
                catalog.contracts().stream().collect(Collectors.toMap(Watch::id, Watch::source)),
                () -> catalog.lead(parts.progress.contracts()),
                ops);
    }

    private void telegram(Controls controls) {
        BotApi api = new BotApi(config, parts.http, ops.clock());
        BotCommands commands = new BotCommands(config, catalog, controls, diagnostics, ops);
        UpdateFeed feed = new UpdateFeed(api, commands.menu(), ops);
        routes.load("telegram")
                .bind("telegramChannel", parts.telegram)
                .prepare(camel -> camel.addComponent("telegram", new SafeTelegramComponent(api, feed)));
        if (config.get(TelegramSettings.COMMANDS)) {
            routes.load("bot").bind("bot", new Bot(config, commands, feed::username, leadership::leadingSince, ops));
        }
    }

    private void http(WebServer web) {
        boolean mirror = catalog.streams().isPresent();
        if (mirror && catalog.has(Watch.Role.MIMIR)) {
            HttpSettings.sharingWarnings(config).forEach(LoggerFactory.getLogger(Wiring.class)::warn);
        }
        LiveFeed feed = new LiveFeed(config, catalog, database, ops);
        web.serve(feed);
        UnsentReplies unsent = new UnsentReplies();
        routes.load("http")
                .load("events")
                .bind("eventsApi", new EventsApi(config, catalog, unsent))
                .bind("liveFeed", feed)
                .bind("recentReplies", new RecentReplies(ops.clock()))
                .bind("activityApi", new ActivityApi(ops.clock()))
                .prepare(camel -> web.attachTo(camel, database.apiConnections()))
                .bind("replies", new Replies(unsent, ops))
                .bind("statusApi", new StatusApi(catalog))
                .bind("docsApi", new DocsApi(mirror, config.get(HttpSettings.DOCS_UI)))
                .bind(
                        "healthApi",
                        new HealthApi(config, health, diagnostics, mirror && !catalog.has(Watch.Role.MIMIR), ops));
    }

    private void mirror(Watch contract) {
        StreamTable table = new StreamTable(database.dialect(), contract.id());
        routes.load("streams")
                .bind("streamsApi", new StreamsApi(table, ops.clock()))
                .bind("totalsCache", new TotalsCache(table, ops.clock()))
                .bind("streamEventsApi", new StreamEventsApi(contract))
                .bind("accountApi", new AccountApi(table, ops.clock()))
                .bind(
                        "mirrorRepair",
                        new MirrorRepair(
                                database,
                                chainStreams(contract),
                                () -> leadership.leadingSince().isPresent(),
                                ops));
    }

    private ChainStreams chainStreams(Watch contract) {
        return new ChainStreams(new ContractReader(parts.rpc), contract.id(), ops.redactor());
    }
}
