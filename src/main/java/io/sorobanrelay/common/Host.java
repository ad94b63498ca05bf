package io.sorobanrelay.common;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** This machine's name, as logs and the lock file give it. */
public final class Host {
    public static final String NAME = name();

    private Host() {}

    private static String name() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return System.getenv().getOrDefault("HOSTNAME", "unknown");
        }
    }
}
