package io.sorobanrelay;

import io.sorobanrelay.common.BoundedHttp;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.ProxySettings;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.Channel;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Lanes;
import io.sorobanrelay.delivery.OutboxKeeper;
import io.sorobanrelay.delivery.RouteChannel;
import io.sorobanrelay.delivery.WebhookChannel;
import io.sorobanrelay.ingest.RecentEvents;
import io.sorobanrelay.ingest.Schedule;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Standing;
import io.sorobanrelay.stellar.RpcPool;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.telegram.TelegramChannel;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The objects that more than one flow shares. */
final class Parts {
    final Config config;
    final Watchlist watchlist;
    final Database database;
    final Ops ops;
    final Lease lease;
    final RpcPool rpc;
    final Schedule schedule;
    final Lanes lanes;
    final RecentEvents recent;
    final OutboxKeeper outbox;
    final Standing standing;
    final TelegramChannel telegram;
    final WebhookChannel webhooks;
    final RouteChannel ownRoutes = new RouteChannel();
    final BoundedHttp http;
    final ExecutorService workers = Executors.newCachedThreadPool();
    final LeaderOnly leaderOnly = new LeaderOnly();
    final Routes routes = new Routes();

    Parts(Config config, Watchlist watchlist, Database database, ServiceClock clock) {
        this.config = config;
        this.watchlist = watchlist;
        this.database = database;
        ops = Ops.of(config, clock);
        lease = new Lease(database);
        http = ProxySettings.client(config);
        rpc = ChainSettings.rpc(config, clock, ops.meters()::rpcFailed);
        schedule = new Schedule(config, clock);
        telegram = new TelegramChannel(config, clock);
        boolean announces = config.get(TelegramSettings.NOTIFY_ENABLED) && config.isSet(TelegramSettings.BOT_TOKEN);
        webhooks = new WebhookChannel(config, watchlist.webhooks(), http, clock);
        Map<Destination.Kind, Channel> channels =
                new EnumMap<>(Map.of(Destination.Kind.WEBHOOK, webhooks, Destination.Kind.ROUTE, ownRoutes));
        if (announces) {
            channels.put(Destination.Kind.TELEGRAM, telegram);
        }
        lanes = new Lanes(channels, clock);
        recent = new RecentEvents(config.get(ChainSettings.DEDUP_WINDOW));
        outbox = new OutboxKeeper(config, database, lanes, lease::epoch, ops);
        standing = new Standing(ops);
    }
}
