package io.sorobanrelay.alert;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.DecodedEvent.Matched;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.event.EventJson;
import io.sorobanrelay.ingest.PageEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.stellar.ScVal.ScText;
import io.sorobanrelay.watch.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which events are announced, and writes their letters. */
public final class Announcer {
    private final MessageRenderer renderer;
    private final Set<String> categories;

    public Announcer(Config config) {
        this.renderer = new MessageRenderer(config);
        this.categories = Set.copyOf(config.list(TelegramSettings.CATEGORIES));
    }

    public boolean wants(PageEvent arrival) {
        return !arrival.contract().destinations().isEmpty()
                && arrival.isNews()
                && definitionsReason(arrival.contract(), arrival.decoded()) == null;
    }

    public void render(PageEvent arrival) {
        arrival.messages = messages(arrival.contract(), arrival.decoded(), arrival.page.facts(arrival));
    }

    /** Null for an event that is announced in its contract's chats. */
    public @Nullable String reasonToSkip(Watch contract, DecodedEvent event) {
        String reason = definitionsReason(contract, event);
        boolean filtered = !categories.isEmpty()
                && contract.role() == Watch.Role.MIMIR
                && "claim_created".equals(event.name())
                && event.reading() instanceof Matched matched
                && matched.fields().get("category") instanceof ScText category
                && !categories.contains(category.value().strip().toLowerCase(Locale.ROOT));
        return reason == null && filtered ? "its category is not in NOTIFY_CATEGORIES" : reason;
    }

    /** The part of the filter that holds for every kind of destination. */
    private static @Nullable String definitionsReason(Watch contract, DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return "malformed: " + malformed.reason();
        }
        if (!event.raw().inSuccessfulCall()) {
            return "its call failed";
        }
        if (!(event.reading() instanceof Matched matched)) {
            // The network's own event, which only a definition that names it announces.
            return contract.definition().events().isEmpty() && !"executable_update".equals(event.name())
                    ? null
                    : "no decoder";
        }
        if (!matched.definition().announced()) {
            return "not an announced event";
        }
        return matched.definition().conditions().stream().allMatch(condition -> condition.holds(matched.fields()))
                ? null
                : "it does not meet the conditions";
    }

    /** A message too long for Telegram becomes several letters, and the last carries the link. */
    public List<OutboxMessage> messages(Watch contract, DecodedEvent event, Map<String, ScVal> facts) {
        List<OutboxMessage> messages = new ArrayList<>();
        List<Destination> chats =
                contract.destinations().stream().filter(Destination::isChat).toList();
        if (!chats.isEmpty() && reasonToSkip(contract, event) == null) {
            MessageRenderer.Message message = renderer.render(contract.definition(), event, facts);
            List<String> parts = TelegramHtml.split(message.html());
            for (Destination chat : chats) {
                for (int i = 0; i < parts.size(); i++) {
                    messages.add(letter(chat, event, parts.get(i), i == parts.size() - 1 ? message.link() : null));
                }
            }
        }
        if (chats.size() < contract.destinations().size() && definitionsReason(contract, event) == null) {
            String body =
                    EventJson.of(contract, event.stored(0), event.reading()).toString();
            contract.destinations().stream()
                    .filter(destination -> !destination.isChat())
                    .forEach(destination -> messages.add(letter(destination, event, body, null)));
        }
        return messages;
    }

    private static OutboxMessage letter(Destination to, DecodedEvent event, String body, @Nullable String link) {
        RawEvent raw = event.raw();
        return new OutboxMessage(
                to.key(),
                raw.contractId(),
                raw.key(),
                event.label(),
                raw.ledger(),
                raw.closedAt(),
                body,
                link,
                event.reading() instanceof Matched matched
                        && matched.definition().silent());
    }
}
