package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes an event's message: its template, then a footer with the ledger and a link to the transaction. */
public record MessageRenderer(Config config) {
    public static final SettingGroup SETTINGS = new SettingGroup("Telegram");
    public static final Setting<Boolean> PREVIEW_MODE = SETTINGS.declare(
                    "CHANNEL_PREVIEW_MODE", Parsers::flag, "Adds a preview badge to every announcement.")
            .byDefault(false);

    public static final Setting<URI> PUBLIC_URL = SETTINGS.declare(
            "PUBLIC_URL",
            MessageRenderer::publicUrl,
            "The address at which people reach this service. With it, an alert's message links to its firing in the dashboard.");

    private static final String PREVIEW_BADGE = "🧪 <b>Channel preview</b>\n";

    private static final int MAX_GENERIC_LINES = 12;

    /** A message's text, and the page that its button opens. */
    public record Message(String text, @Nullable String link) {
        public Message adding(String line) {
            return new Message(text + "\n" + line, link);
        }
    }

    /** It is shown in chats, so it may hold nothing secret. */
    private static URI publicUrl(String text) {
        URI url = Parsers.url(text.replaceFirst("(/+ui)?/*$", ""));
        if (!Urls.userInfo(url).isEmpty() || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "must be an address such as https://relay.example.com, with no password, ? or #");
        }
        return url;
    }

    /** A line that links to a firing's page, if the dashboard's address is known. */
    public Optional<String> firingLink(long id) {
        return config.find(PUBLIC_URL)
                .map(url -> "<a href=\"" + TelegramHtml.escape(url + "/ui#/firings/" + id) + "\">Details</a>");
    }

    /** In Telegram HTML, with what look-ups found under the names that templates use. */
    public Message render(Alerting alerting, DecodedEvent event, Map<String, ScVal> facts) {
        return finish(draft(alerting, event, facts), event.raw(), "");
    }

    /**
     * Makes a draft ready to send.
     *
     * @param event null for a message that is about no one event, and so has no footer
     * @param alert the name of the one that fired, or empty
     */
    public Message finish(String draft, @Nullable RawEvent event, String alert) {
        String text = (config.get(PREVIEW_MODE) ? PREVIEW_BADGE : "") + Inert.seal(draft);
        if (event == null) {
            return new Message(text, null);
        }
        String link = RpcSettings.explorer(config).transaction(event.txHash());
        String footer = "<i>ledger " + event.ledger() + "</i>"
                + (link == null ? "" : " · <a href=\"" + TelegramHtml.escape(link) + "\">tx</a>")
                + (alert.isEmpty() ? "" : " · " + alert);
        return new Message(text + "\n" + footer, link);
    }

    /** How the first announced event would look, with made-up values. */
    public Optional<String> sample(Alerting alerting) {
        return alerting.schema().events().values().stream()
                .map(DecodedEvent::sample)
                .filter(event -> alerting.alerts().isEmpty()
                        ? alerting.rule(event).orElseThrow().announced()
                        : alerting.alerts().stream()
                                .anyMatch(alert -> alert.rule(event).isPresent()))
                .findFirst()
                .map(event -> render(alerting, event, Map.of()).text());
    }

    /** The same facts as one line of plain text, for reports. */
    public String summary(Alerting alerting, DecodedEvent event) {
        if (alerting.rule(event).filter(Rule::announced).isPresent()) {
            return TelegramHtml.visibleText(Inert.unmarked(draft(alerting, event, Map.of())))
                    .replace("\n", " · ");
        }
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return event.label() + " is malformed: " + malformed.reason();
        }
        DecodedEvent.Content content = requireNonNull(event.content());
        return Text.brief(ScJson.of(content.topics()) + " " + ScJson.of(content.value()), Text.MAX_ERROR_CHARS);
    }

    private String draft(Alerting alerting, DecodedEvent event, Map<String, ScVal> facts) {
        return draft(alerting.schema(), alerting.rule(event).orElse(Rule.GENERIC), event, facts, Map.of());
    }

    /** @param ofAlert what a template may show of the alert that fired, already escaped */
    public String draft(
            Schema contract, Rule rule, DecodedEvent event, Map<String, ScVal> facts, Map<String, String> ofAlert) {
        if (rule.template() != null) {
            return rule.template().render(contract.name(), event, facts, ofAlert, RpcSettings.explorer(config));
        }
        DecodedEvent.Content content = requireNonNull(event.content());
        List<String> lines = new ArrayList<>(
                List.of("🔔 <b>" + Inert.mark(event.label()) + "</b> on " + TelegramHtml.escape(contract.name())));
        content.topics().stream()
                .skip(event.name() == null ? 0 : 1)
                .limit(MAX_GENERIC_LINES)
                .forEach(topic -> lines.add(generic(topic)));
        if (content.value() instanceof ScMap map) {
            map.entries().stream()
                    .limit(MAX_GENERIC_LINES)
                    .forEach(entry -> lines.add(generic(entry.key()) + ": " + generic(entry.value())));
        } else if (!(content.value() instanceof ScVoid)) {
            lines.add("value: " + generic(content.value()));
        }
        return String.join("\n", lines);
    }

    private static String generic(ScVal value) {
        return TemplateValues.draft(FieldType.plain(value.typeName()), value);
    }
}
