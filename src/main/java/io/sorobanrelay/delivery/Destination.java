package io.sorobanrelay.delivery;

import io.sorobanrelay.common.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a message goes. Its {@link #key} is what the outbox stores. */
public record Destination(Kind kind, String address) {
    public enum Kind {
        TELEGRAM,
        WEBHOOK,
        ROUTE
    }

    public static Destination chat(String chat) {
        return new Destination(Kind.TELEGRAM, chat);
    }

    public static Destination ofKey(String key) {
        int colon = key.indexOf(':');
        return new Destination(
                Kind.valueOf(key.substring(0, colon).toUpperCase(Locale.ROOT)), key.substring(colon + 1));
    }

    public boolean isChat() {
        return kind == Kind.TELEGRAM;
    }

    public String key() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + address;
    }

    /** A chat's address is its id, and then a slash and a number if it names a forum topic. */
    public String chatId() {
        return address.split("/", 2)[0];
    }

    public @Nullable Long topic() {
        return address.contains("/") ? Long.valueOf(address.substring(address.indexOf('/') + 1)) : null;
    }

    @Override
    public String toString() {
        if (!isChat()) {
            return kind.name().toLowerCase(Locale.ROOT) + " " + address;
        }
        return "chat " + Text.maskChat(chatId()) + (topic() == null ? "" : " topic " + topic());
    }
}
