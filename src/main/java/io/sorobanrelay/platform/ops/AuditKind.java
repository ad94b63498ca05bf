package io.sorobanrelay.platform.ops;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What an audit entry is about. The first ten are the Mimir bot's. */
public enum AuditKind {
    BOOT(false),
    SHUTDOWN(false),
    CURSOR_LOADED(false),
    CYCLE_RECOVERED(false),
    EVENT_SKIPPED(false),
    CAP_REACHED(false),
    CYCLE_FAILED(true),
    SEND_FAILED(true),
    CURSOR_PERSIST_FAILED(true),
    STALE_CURSOR(true),
    DEAD_LETTERED(true),
    DEAD_LETTER_DROPPED(true),
    LEADERSHIP(false),
    OPERATOR_ACTION(false);

    final boolean isError;

    AuditKind(boolean isError) {
        this.isError = isError;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<AuditKind> of(String label) {
        return Stream.of(values()).filter(kind -> kind.label().equals(label)).findFirst();
    }
}
