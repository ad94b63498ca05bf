package io.sorobanrelay.delivery.webhook;

import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import java.net.URI;
import java.time.Duration;

/** The webhook that hears every contract. */
public final class WebhookSettings {
    public static final SettingGroup GROUP = new SettingGroup("Webhooks");

    public static final Setting<URI> URL = GROUP.declare(
                    "WEBHOOK_URL",
                    Parsers::url,
                    "Gets a signed POST for every contract's events; a contract with a definition sends those that it announces.")
            .secret();
    public static final Setting<String> SECRET = GROUP.declare(
                    "WEBHOOK_SECRET",
                    Parsers::webhookSecret,
                    "Signs them: `whsec_` and then base64. Also the default for webhooks in definitions.")
            .secret();
    public static final Setting<Duration> TIMEOUT = GROUP.declare(
                    "WEBHOOK_TIMEOUT_MS", Parsers.millis(100), "Deadline for one POST.")
            .byDefault(15_000);

    private WebhookSettings() {}
}
