package io.sorobanrelay.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The time of day of the processes under test, which libfaketime lets a test set while they run. */
record SteppedClock(Path file) {
    SteppedClock {
        Tools.need("faketime");
    }

    Map<String, String> environment() throws IOException {
        if (!Files.exists(file)) {
            set(0);
        }
        // The wrapper knows where its library is. It is not kept, since a signal has to reach Java itself.
        Process wrapper = new ProcessBuilder("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD").start();
        return Map.of(
                "LD_PRELOAD", new String(wrapper.getInputStream().readAllBytes(), UTF_8).strip(),
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_CACHE_DURATION", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // Otherwise each of the JVM's timed waits returns at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    /** @param hours from the true time */
    void set(int hours) throws IOException {
        TextFiles.replace(file, String.format("%+dh%n", hours));
    }
}
