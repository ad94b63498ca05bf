package io.sorobanrelay.ingest;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.DecodedEvent.Matched;
import io.sorobanrelay.contract.EventJson;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.MessageRenderer;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.stellar.ScVal.ScText;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.telegram.TelegramHtml;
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

    public boolean wants(Arrival arrival) {
        return !arrival.contract().destinations().isEmpty()
                && arrival.isNews()
                && definitionsReason(arrival.contract(), arrival.decoded()) == null;
    }

    public void render(Arrival arrival) {
        arrival.letters = letters(arrival.contract(), arrival.decoded(), arrival.page.facts(arrival));
    }

    /** Null for an event that is announced in its contract's chats. */
    public @Nullable String reasonToSkip(Followed contract, DecodedEvent event) {
        String reason = definitionsReason(contract, event);
        boolean filtered = !categories.isEmpty()
                && contract.role() == Followed.Role.MIMIR
                && "claim_created".equals(event.name())
                && event.reading() instanceof Matched matched
                && matched.fields().get("category") instanceof ScText category
                && !categories.contains(category.value().strip().toLowerCase(Locale.ROOT));
        return reason == null && filtered ? "its category is not in NOTIFY_CATEGORIES" : reason;
    }

    /** The part of the filter that holds for every kind of destination. */
    private static @Nullable String definitionsReason(Followed contract, DecodedEvent event) {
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
    public List<Letter> letters(Followed contract, DecodedEvent event, Map<String, ScVal> facts) {
        List<Letter> letters = new ArrayList<>();
        List<Destination> chats =
                contract.destinations().stream().filter(Destination::isChat).toList();
        if (!chats.isEmpty() && reasonToSkip(contract, event) == null) {
            MessageRenderer.Message message = renderer.render(contract.definition(), event, facts);
            List<String> parts = TelegramHtml.split(message.html());
            for (Destination chat : chats) {
                for (int i = 0; i < parts.size(); i++) {
                    letters.add(letter(chat, event, parts.get(i), i == parts.size() - 1 ? message.link() : null));
                }
            }
        }
        if (chats.size() < contract.destinations().size() && definitionsReason(contract, event) == null) {
            String body =
                    EventJson.of(contract, event.stored(0), event.reading()).toString();
            contract.destinations().stream()
                    .filter(destination -> !destination.isChat())
                    .forEach(destination -> letters.add(letter(destination, event, body, null)));
        }
        return letters;
    }

    private static Letter letter(Destination to, DecodedEvent event, String body, @Nullable String link) {
        RawEvent raw = event.raw();
        return new Letter(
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
