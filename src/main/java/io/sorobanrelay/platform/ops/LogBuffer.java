package io.sorobanrelay.platform.ops;

import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The newest log lines, made safe to paste before they are kept. */
public final class LogBuffer {
    private static final int MAX_LINE_CHARS = 400;

    private final Deque<Line> lines = new ArrayDeque<>();
    private final int capacity;
    private final Ops ops;

    public record Line(Instant at, String level, String text) {}

    public LogBuffer(Config config, Ops ops) {
        this.capacity = config.get(OpsSettings.LOG_BUFFER_LINES);
        this.ops = ops;
    }

    synchronized void add(String level, String text) {
        lines.add(new Line(ops.now(), level, Text.clip(ops.redactor().redact(Text.oneLine(text)), MAX_LINE_CHARS)));
        if (lines.size() > capacity) {
            lines.remove();
        }
    }

    public int capacity() {
        return capacity;
    }

    public synchronized List<Line> lines() {
        return List.copyOf(lines);
    }
}
