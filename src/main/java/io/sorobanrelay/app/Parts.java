package io.sorobanrelay.app;

import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.outbox.Lanes;
import io.sorobanrelay.delivery.outbox.OutboxSweeper;
import io.sorobanrelay.delivery.route.RouteSender;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.ingest.RecentEvents;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.net.BoundedHttp;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.RpcPool;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.status.ProgressCache;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.watch.Catalog;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The objects that more than one flow shares. */
final class Parts {
    final Config config;
    final Catalog catalog;
    final Database database;
    final Ops ops;
    final Lease lease;
    final RpcPool rpc;
    final Schedule schedule;
    final Lanes lanes;
    final RecentEvents recent;
    final OutboxSweeper outbox;
    final ProgressCache progress;
    final TelegramSender telegram;
    final WebhookSender webhooks;
    final RouteSender ownRoutes = new RouteSender();
    final BoundedHttp http;
    final ExecutorService workers = Executors.newCachedThreadPool();
    final LeaderRoutePolicy leaderOnly = new LeaderRoutePolicy();
    final CamelRuntime routes = new CamelRuntime();

    Parts(Config config, Catalog catalog, Database database, ServiceClock clock) {
        this.config = config;
        this.catalog = catalog;
        this.database = database;
        ops = Ops.of(config, clock);
        lease = new Lease(database);
        http = ProxySettings.client(config);
        rpc = RpcSettings.rpc(config, clock, ops.meters()::rpcFailed);
        schedule = new Schedule(config, clock);
        telegram = new TelegramSender(config, clock);
        boolean announces = config.get(TelegramSettings.NOTIFY_ENABLED) && config.isSet(TelegramSettings.BOT_TOKEN);
        webhooks = new WebhookSender(config, catalog.webhooks(), http, clock);
        Map<Destination.Kind, Sender> channels =
                new EnumMap<>(Map.of(Destination.Kind.WEBHOOK, webhooks, Destination.Kind.ROUTE, ownRoutes));
        if (announces) {
            channels.put(Destination.Kind.TELEGRAM, telegram);
        }
        lanes = new Lanes(channels, clock);
        recent = new RecentEvents(config.get(RpcSettings.DEDUP_WINDOW));
        outbox = new OutboxSweeper(config, database, lanes, lease::epoch, ops);
        progress = new ProgressCache(ops);
    }
}
