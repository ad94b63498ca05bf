package io.sorobanrelay.ingest;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.DecodedEvent.Matched;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.MessageRenderer;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScVal.ScText;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.telegram.TelegramHtml;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
        return arrival.isNews()
                && !arrival.contract().destinations().isEmpty()
                && reasonToSkip(arrival.contract(), arrival.decoded()) == null;
    }

    public void render(Arrival arrival) {
        arrival.letters = letters(arrival.contract(), arrival.decoded());
    }

    /** Null for an event that is announced wherever its contract's events go. */
    public @Nullable String reasonToSkip(Followed contract, DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return "malformed: " + malformed.reason();
        }
        if (!(event.reading() instanceof Matched matched)) {
            return "no decoder";
        }
        if (!event.raw().inSuccessfulCall()) {
            return "its call failed";
        }
        if (!matched.definition().announced()) {
            return "not an announced event";
        }
        boolean filtered = !categories.isEmpty()
                && contract.role() == Followed.Role.MIMIR
                && "claim_created".equals(event.name())
                && matched.fields().get("category") instanceof ScText category
                && !categories.contains(category.value().strip().toLowerCase(Locale.ROOT));
        return filtered ? "its category is not in NOTIFY_CATEGORIES" : null;
    }

    /** A message too long for Telegram becomes several letters, and the last carries the link. */
    public List<Letter> letters(Followed contract, DecodedEvent event) {
        if (reasonToSkip(contract, event) != null) {
            return List.of();
        }
        RawEvent raw = event.raw();
        MessageRenderer.Message message = renderer.render(contract.definition(), event, (Matched) event.reading());
        List<String> parts = TelegramHtml.split(message.html());
        List<Letter> letters = new ArrayList<>();
        for (Destination destination : contract.destinations()) {
            for (int i = 0; i < parts.size(); i++) {
                letters.add(new Letter(
                        destination.key(),
                        raw.contractId(),
                        raw.key(),
                        event.label(),
                        raw.ledger(),
                        raw.closedAt(),
                        parts.get(i),
                        i == parts.size() - 1 ? message.link() : null,
                        false));
            }
        }
        return letters;
    }
}
