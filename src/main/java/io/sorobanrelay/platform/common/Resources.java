package io.sorobanrelay.platform.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Files packaged in the jar. */
public final class Resources {
    private Resources() {}

    public static String version() {
        return text("relay-version.txt").strip();
    }

    public static boolean exists(String name) {
        return Resources.class.getResource("/" + name) != null;
    }

    public static String text(String name) {
        return new String(bytes(name), UTF_8);
    }

    public static byte[] bytes(String name) {
        try (InputStream in = Resources.class.getResourceAsStream("/" + name)) {
            return requireNonNull(in, name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
