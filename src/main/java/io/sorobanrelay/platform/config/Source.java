package io.sorobanrelay.platform.config;

import java.util.Locale;

/** Where a setting's value came from. The first four are the layers, highest first. */
public enum Source {
    PROCESS_ENV,
    ENV_FILE,
    PROFILE_DEFAULT,
    BUILT_IN_DEFAULT,
    DERIVED,
    UNSET;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
