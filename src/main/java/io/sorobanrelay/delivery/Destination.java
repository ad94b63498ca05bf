package io.sorobanrelay.delivery;

import java.util.Locale;

/** Where a message goes. Its {@link #key} is what the outbox stores. */
public record Destination(Kind kind, String address) {
    public enum Kind {
        TELEGRAM
    }

    public static Destination chat(String chat) {
        return new Destination(Kind.TELEGRAM, chat);
    }

    public static Destination ofKey(String key) {
        int colon = key.indexOf(':');
        return new Destination(
                Kind.valueOf(key.substring(0, colon).toUpperCase(Locale.ROOT)), key.substring(colon + 1));
    }

    public String key() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + address;
    }

    /** A chat as logs and reports may show it: its sign or @, and its last four characters. */
    public static String mask(String chat) {
        String prefix = chat.startsWith("-") || chat.startsWith("@") ? chat.substring(0, 1) : "";
        return prefix + "…" + (chat.length() > prefix.length() + 4 ? chat.substring(chat.length() - 4) : "");
    }

    @Override
    public String toString() {
        return "chat " + mask(address);
    }
}
