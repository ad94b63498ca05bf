package io.sorobanrelay.common;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** This machine's name, as logs and the lock file give it. */
public final class Host {
    public static final String NAME = name();

    private Host() {}

    @SuppressWarnings("SystemConsoleNull") // Main selects the console that is null off a terminal.
    public static boolean isTerminal() {
        return System.console() != null;
    }

    private static String name() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return System.getenv().getOrDefault("HOSTNAME", "unknown");
        }
    }
}
