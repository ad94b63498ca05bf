package io.sorobanrelay.alert;

import io.sorobanrelay.definition.schema.DecodedEvent;
import org.jspecify.annotations.Nullable;

/** A plug-in's filter on what the chats of one watch hear. Programs still get every event. */
public interface Category {
    Category ANY = event -> null;

    /** Why the watch's chats do not hear of the event, or null. */
    @Nullable
    String reasonToSkip(DecodedEvent event);

    default boolean admits(DecodedEvent event) {
        return reasonToSkip(event) == null;
    }

    /** Whether the chats that follow an address or a subject may hear of the event. */
    default boolean admitsForFollowers(DecodedEvent event) {
        return admits(event);
    }
}
