package io.sorobanrelay.platform.common;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows how far a long job is: a bar that redraws itself on a terminal, an occasional line elsewhere. */
public final class Progress {
    private static final int WIDTH = 24;
    private static final Duration REDRAW = Duration.ofMillis(100);
    private static final Duration LINE = Duration.ofSeconds(10);

    private final String unit;
    private final ServiceClock clock;
    private final @Nullable PrintStream terminal;
    private final Consumer<String> lines;
    private final Moment started;
    private Moment shown;

    /** @param terminal null where a bar cannot be redrawn */
    public Progress(String unit, ServiceClock clock, @Nullable PrintStream terminal, Consumer<String> lines) {
        this.unit = unit;
        this.clock = clock;
        this.terminal = terminal;
        this.lines = lines;
        this.started = clock.moment();
        this.shown = started;
    }

    /** @param fraction of the whole job, from 0 to 1 */
    public void update(long count, double fraction) {
        Moment now = clock.moment();
        if (now.isBefore(shown.plus(terminal == null ? LINE : REDRAW))) {
            return;
        }
        shown = now;
        double done = Math.min(1, Math.max(fraction, 1e-6));
        long millis = now.since(started).toMillis();
        String left = Text.span(Duration.ofMillis((long) (millis / done) - millis));
        String rate = String.format(Locale.ROOT, "%,d %s, %,d/s", count, unit, count * 1000 / millis);
        String text = (int) (done * 100) + "%, " + rate + ", " + left + " left";
        if (terminal == null) {
            lines.accept(text);
        } else {
            int filled = (int) (done * WIDTH);
            terminal.print("\r\033[K[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + text);
            terminal.flush();
        }
    }

    /** Removes the bar, so that a line can be printed. */
    public void clear() {
        if (terminal != null) {
            terminal.print("\r\033[K");
            terminal.flush();
        }
    }
}
