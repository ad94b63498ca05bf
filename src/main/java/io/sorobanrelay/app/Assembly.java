package io.sorobanrelay.app;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.chat.ChatSender;
import io.sorobanrelay.delivery.chat.Discord;
import io.sorobanrelay.delivery.chat.Slack;
import io.sorobanrelay.delivery.kafka.KafkaSender;
import io.sorobanrelay.delivery.oncall.EmailSender;
import io.sorobanrelay.delivery.oncall.PagerDutySender;
import io.sorobanrelay.delivery.route.RouteSender;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.projection.Projections;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DotEnv;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.platform.net.ProxySettings;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.StorageSettings;
import io.sorobanrelay.serve.bot.Bot;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.status.Health;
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
                EmailSender.SETTINGS,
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
                new PagerDutySender(
                        config, () -> config.get(RpcSettings.NETWORK).label(), http, clock),
                new EmailSender(config, clock),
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
        return new Definitions(config, senders(config, clock), plugins, new KnownFacts(), new ManagedLists());
    }
}
