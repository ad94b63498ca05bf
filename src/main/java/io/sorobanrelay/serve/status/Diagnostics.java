package io.sorobanrelay.serve.status;

import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.LogBuffer;
import io.sorobanrelay.platform.ops.Redactor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The report behind /export and /health/diag: the state, and then the recent log, oldest line first. */
public record Diagnostics(Health health, StatusText text, LogBuffer log) {
    private static final int MAX_CHARS = 32_000;
    private static final int HEAD_CHARS = 2000;
    private static final String CUT = "\n[older lines left out]";
    private static final Pattern ADDRESS = Pattern.compile("\\b([GC][A-Z2-7]{3})[A-Z2-7]{48}([A-Z2-7]{4})\\b");

    /** Empty when no log is kept. */
    public Optional<String> report(Viewer viewer) {
        if (log.capacity() == 0) {
            return Optional.empty();
        }
        String state = Text.clip(shorten(text.status(health.check(viewer))), HEAD_CHARS);
        if (!viewer.isOperator()) {
            return Optional.of(Redactor.withoutDatabaseText(state) + "\n\nOnly the operator can read the log.\n");
        }
        Instant now = text.ops().now();
        List<LogBuffer.Line> lines = log.lines();
        String head = state + "\n\nLog, " + lines.size() + " of at most " + log.capacity() + " lines:";
        String tail = shorten(lines.stream()
                        .map(line -> "\n" + Text.span(Duration.between(line.at(), now)) + " ago " + line.level() + " "
                                + line.text())
                        .collect(Collectors.joining()))
                + "\n";
        int over = head.length() + CUT.length() + tail.length() - MAX_CHARS;
        return Optional.of(head + (over > 0 ? CUT + tail.substring(tail.indexOf('\n', over)) : tail));
    }

    private static String shorten(String text) {
        return ADDRESS.matcher(text).replaceAll("$1…$2");
    }
}
