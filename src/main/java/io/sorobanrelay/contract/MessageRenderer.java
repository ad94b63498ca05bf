package io.sorobanrelay.contract;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.stellar.ScJson;
import io.sorobanrelay.telegram.TelegramHtml;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes an event's message: its template, then a footer with the ledger and a link to the transaction. */
public final class MessageRenderer {
    private static final String PREVIEW_BADGE = "🧪 <b>Channel preview</b>\n";

    private final Explorer explorer;
    private final boolean previewBadge;

    /** A message in Telegram HTML, and the page that its button opens. */
    public record Message(String html, @Nullable String link) {}

    public MessageRenderer(Config config) {
        this.explorer = ChainSettings.explorer(config);
        this.previewBadge = config.get(TelegramSettings.PREVIEW_MODE);
    }

    public Message render(Definition contract, DecodedEvent event, DecodedEvent.Matched matched) {
        String link = explorer.transaction(event.raw().txHash());
        String footer = "<i>ledger " + event.raw().ledger() + "</i>"
                + (link == null ? "" : " · <a href=\"" + TelegramHtml.escape(link) + "\">tx</a>");
        return new Message((previewBadge ? PREVIEW_BADGE : "") + body(contract, event, matched) + "\n" + footer, link);
    }

    /** How the contract's first announced event would look, with made-up values. */
    public Optional<String> sample(Followed contract) {
        return contract.definition().events().values().stream()
                .filter(EventDefinition::announced)
                .findFirst()
                .map(definition -> {
                    DecodedEvent event = DecodedEvent.sample(contract.id(), definition);
                    return render(contract.definition(), event, (DecodedEvent.Matched) event.reading())
                            .html();
                });
    }

    /** The same facts as one line of plain text, for reports. */
    public String summary(Definition contract, DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Matched matched
                && matched.definition().announced()) {
            return TelegramHtml.visibleText(body(contract, event, matched)).replace("\n", " · ");
        }
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return event.label() + " is malformed: " + malformed.reason();
        }
        DecodedEvent.Content content = requireNonNull(event.content());
        return Text.brief(ScJson.of(content.topics()) + " " + ScJson.of(content.value()), Text.MAX_ERROR_CHARS);
    }

    private String body(Definition contract, DecodedEvent event, DecodedEvent.Matched matched) {
        return matched.definition().template().render(contract.name(), event, matched.fields(), explorer);
    }
}
