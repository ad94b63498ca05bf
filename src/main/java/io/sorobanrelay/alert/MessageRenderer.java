package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.EventSchema;
import io.sorobanrelay.contract.FieldType;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.stellar.ScJson;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.stellar.ScVal.ScMap;
import io.sorobanrelay.stellar.ScVal.ScVoid;
import io.sorobanrelay.watch.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes an event's message: its template, then a footer with the ledger and a link to the transaction. */
public final class MessageRenderer {
    private static final String PREVIEW_BADGE = "🧪 <b>Channel preview</b>\n";

    private static final int MAX_GENERIC_LINES = 12;

    private final Explorer explorer;
    private final boolean previewBadge;

    /** A message in Telegram HTML, and the page that its button opens. */
    public record Message(String html, @Nullable String link) {}

    public MessageRenderer(Config config) {
        this.explorer = RpcSettings.explorer(config);
        this.previewBadge = config.get(TelegramSettings.PREVIEW_MODE);
    }

    /** @param facts what look-ups found, under the names that templates use */
    public Message render(Schema contract, DecodedEvent event, Map<String, ScVal> facts) {
        String link = explorer.transaction(event.raw().txHash());
        String footer = "<i>ledger " + event.raw().ledger() + "</i>"
                + (link == null ? "" : " · <a href=\"" + TelegramHtml.escape(link) + "\">tx</a>");
        return new Message(
                (previewBadge ? PREVIEW_BADGE : "") + Inert.seal(draft(contract, event, facts)) + "\n" + footer, link);
    }

    /** How the contract's first announced event would look, with made-up values. */
    public Optional<String> sample(Watch contract) {
        return contract.definition().events().values().stream()
                .filter(EventSchema::announced)
                .findFirst()
                .map(definition -> {
                    DecodedEvent event = DecodedEvent.sample(contract.id(), definition);
                    return render(contract.definition(), event, Map.of()).html();
                });
    }

    /** The same facts as one line of plain text, for reports. */
    public String summary(Schema contract, DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Matched matched
                && matched.definition().announced()) {
            return TelegramHtml.visibleText(Inert.unmarked(draft(contract, event, Map.of())))
                    .replace("\n", " · ");
        }
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return event.label() + " is malformed: " + malformed.reason();
        }
        DecodedEvent.Content content = requireNonNull(event.content());
        return Text.brief(ScJson.of(content.topics()) + " " + ScJson.of(content.value()), Text.MAX_ERROR_CHARS);
    }

    private String draft(Schema contract, DecodedEvent event, Map<String, ScVal> facts) {
        if (event.reading() instanceof DecodedEvent.Matched matched) {
            Map<String, ScVal> values = new HashMap<>(facts);
            values.putAll(matched.fields());
            return matched.definition().template().render(contract.name(), event, values, explorer);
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
        return FieldType.plain(value.typeName()).draft(value);
    }
}
