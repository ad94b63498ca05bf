package io.sorobanrelay.sim;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The time of day of the processes under test, which libfaketime lets a test set while they run. */
record SteppedClock(Path file) {
    SteppedClock {
        Tools.need("faketime");
    }

    Map<String, String> environment() throws IOException {
        if (!Files.exists(file)) {
            set(0);
        }
        return Map.of(
                "LD_PRELOAD", library(),
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // Otherwise each of the JVM's timed waits returns at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    /** Not through the wrapper, which fails when a killed process of the same id has left its semaphore behind. */
    private static String library() throws IOException {
        try (Stream<Path> found =
                Files.find(Path.of("/usr/lib"), 3, (path, attributes) -> path.endsWith("libfaketimeMT.so.1"))) {
            return found.findFirst().orElseThrow().toString();
        }
    }

    /** @param hours from the true time */
    void set(int hours) throws IOException {
        TextFiles.replace(file, String.format("%+dh%n", hours));
    }
}
