package io.sorobanrelay.plugin.tricklepay.mirror;

import java.util.Locale;

/** Where a stream stands at one moment. */
public enum StreamStatus {
    PENDING,
    STREAMING,
    COMPLETED,
    CANCELLED;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
