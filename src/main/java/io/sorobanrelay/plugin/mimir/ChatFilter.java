package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.alert.Category;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.definition.schema.DecodedEvent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps two things out of Mimir's chats: new claims of a category that was not chosen, and what the bot has posted already. */
final class ChatFilter implements Category {
    private final List<String> chosen;
    private volatile Map<String, EventId> toldThrough = Map.of();

    /** @param chosen in lower case; none chooses all */
    ChatFilter(List<String> chosen) {
        this.chosen = chosen;
    }

    /** Each new leader calls this before it reads any event. The marks do not change while it leads. */
    void skipThrough(Map<String, EventId> byContract) {
        toldThrough = Map.copyOf(byContract);
    }

    @Override
    public @Nullable String reasonToSkip(DecodedEvent event) {
        EventId told = toldThrough.get(event.raw().contractId());
        if (told != null && new Position.After(told).covers(event.raw())) {
            return "the bot has posted it";
        }
        return isChosen(event) ? null : "its category is not in " + MimirSettings.CATEGORIES.name();
    }

    /** The bot has no followers, so what it posted is still news to them. */
    @Override
    public boolean admitsForFollowers(DecodedEvent event) {
        return isChosen(event);
    }

    private boolean isChosen(DecodedEvent event) {
        return chosen.isEmpty()
                || !"claim_created".equals(event.name())
                || !(event.reading() instanceof DecodedEvent.Matched matched
                        && matched.fields().get("category") instanceof ScText text)
                || chosen.contains(text.value().strip().toLowerCase(Locale.ROOT));
    }
}
