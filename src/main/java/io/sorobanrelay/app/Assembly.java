package io.sorobanrelay.app;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.bot.Bot;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.DotEnv;
import io.sorobanrelay.config.SettingGroup;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.chat.ChatSender;
import io.sorobanrelay.delivery.chat.Discord;
import io.sorobanrelay.delivery.chat.Slack;
import io.sorobanrelay.delivery.kafka.KafkaSender;
import io.sorobanrelay.delivery.route.RouteSender;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.ingest.Retention;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.lake.LakeSettings;
import io.sorobanrelay.net.BoundedHttp;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.OpsSettings;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.projection.Projections;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.source.RpcPool;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.status.Health;
import io.sorobanrelay.store.StorageSettings;
import io.sorobanrelay.watch.WatchSettings;
import io.sorobanrelay.watch.definition.Definitions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The lists of what the relay is made of, for the service and the tools alike. */
public record Assembly(List<Plugin> plugins) {
    /** In the order of the reference page. */
    public List<SettingGroup> settings() {
        List<SettingGroup> core = List.of(
                Config.GENERAL,
                RpcSettings.GROUP,
                WatchSettings.GROUP,
                LakeSettings.GROUP,
                PollSettings.GROUP,
                TelegramSettings.GROUP,
                MessageRenderer.SETTINGS,
                Bot.SETTINGS,
                DeliverySettings.GROUP,
                UserRoutes.SETTINGS,
                WebhookSender.SETTINGS,
                ProxySettings.GROUP,
                StorageSettings.GROUP,
                Retention.SETTINGS,
                HttpSettings.GROUP,
                OpsSettings.GROUP,
                Health.SETTINGS,
                RelayService.SETTINGS);
        return Stream.concat(core.stream(), plugins.stream().map(Plugin::settings))
                .toList();
    }

    public Senders senders(Config config, ServiceClock clock) {
        BoundedHttp http = ProxySettings.client(config);
        TelegramSender telegram = new TelegramSender(config, http, clock);
        // Lanes ask for their turn in this order, so followers get what the rest leave.
        return new Senders(List.of(
                telegram,
                new ChatSender(new Slack(), config, http, clock),
                new ChatSender(new Discord(), config, http, clock),
                new WebhookSender(config, http, clock),
                new KafkaSender(config),
                new RouteSender(),
                new FollowerSender(telegram)));
    }

    public Projection projections(Config config, RpcPool rpc, Ops ops) {
        return new Projections(plugins.stream()
                .flatMap(plugin -> plugin.projections(config, new ContractReader(rpc), ops).stream())
                .toList());
    }

    public Config config(Map<String, String> environment, DotEnv file) {
        return new Config(environment, file, this::settings);
    }

    public Definitions definitions(Config config, ServiceClock clock) {
        return new Definitions(config, senders(config, clock), plugins);
    }
}
