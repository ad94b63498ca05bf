package io.sorobanrelay.platform.ops;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Holds back the repeats of a failure, so that an outage of hours costs a handful of log lines. */
public final class LogSampler {
    private final int linesPerWindow;
    private final Duration window;
    private final ServiceClock clock;
    private final Meters meters;
    private final Map<String, Window> windows = new HashMap<>();

    private record Window(Moment opened, long seen) {}

    LogSampler(Config config, ServiceClock clock, Meters meters) {
        this.linesPerWindow = config.get(OpsSettings.LOG_SAMPLE_MAX);
        this.window = config.get(OpsSettings.LOG_SAMPLE_WINDOW);
        this.clock = clock;
        this.meters = meters;
    }

    /**
     * The line to log, or empty when it is held back.
     *
     * @param key one of a fixed few, such as a contract or a destination; each has its own window
     */
    public synchronized Optional<String> admit(String key, String line) {
        Moment now = clock.moment();
        Window current = windows.get(key);
        if (current == null || !now.isBefore(current.opened().plus(window))) {
            windows.put(key, new Window(now, 1));
            long held = current == null ? 0 : current.seen() - linesPerWindow;
            String repeats = Text.count(held, "repeat") + " in the previous " + window.toSeconds() + "s";
            return Optional.of(held > 0 ? line + " (suppressed " + repeats + ")" : line);
        }
        windows.put(key, new Window(current.opened(), current.seen() + 1));
        if (current.seen() < linesPerWindow) {
            return Optional.of(line);
        }
        meters.add(Metric.LOGS_SUPPRESSED, 1);
        return Optional.empty();
    }
}
