package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.Locale;

/**
 * What a destination for people is told, before its sender gives that a form.
 *
 * @param text in Telegram HTML
 *
 */
public record Notice(String text, Incident incident) {
    public enum Severity {
        CRITICAL,
        ERROR,
        WARNING,
        INFO;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** From an alert's entry in its file. */
        public static Severity of(YamlNode alert) {
            return alert.find("severity")
                    .map(given -> given.as(Parsers.oneOf("critical", "error", "warning", "info")))
                    .map(word -> valueOf(word.toUpperCase(Locale.ROOT)))
                    .orElse(WARNING);
        }
    }

    /**
     * What has gone wrong, for a destination that keeps track of that.
     *
     * @param source the definition's name
     * @param key the same in the notice that ends it as in the one that began it, and in no other of its definition
     */
    public record Incident(String source, String key, Severity severity, boolean ends) {}
}
