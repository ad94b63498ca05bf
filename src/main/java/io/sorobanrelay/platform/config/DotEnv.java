package io.sorobanrelay.platform.config;

import io.sorobanrelay.platform.common.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed {@code .env} file. Problems name a line but never quote it, since it may hold a secret.
 *
 * @param values by upper-case name
 */
public record DotEnv(boolean present, Map<String, String> values, List<String> problems) {
    public static final DotEnv ABSENT = new DotEnv(false, Map.of(), List.of());

    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern ENTRY = Pattern.compile("(?is)(?:export\\s+)?([a-z_][\\w.-]*)\\s*=(.*)");
    private static final Pattern COMMENT = Pattern.compile("\\s#");

    public static DotEnv read(Path file) {
        return Files.exists(file) ? parse(TextFiles.read(file, MAX_BYTES)) : ABSENT;
    }

    public static DotEnv parse(String text) {
        Map<String, String> values = new LinkedHashMap<>();
        List<String> problems = new ArrayList<>();
        // Web pages and word processors paste no-break spaces.
        List<String> lines =
                text.replace('\u00A0', ' ').lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
                continue;
            }
            Matcher entry = ENTRY.matcher(lines.get(i));
            try {
                if (!entry.matches()) {
                    throw new IllegalArgumentException("is not NAME=value");
                }
                // The last entry wins, but a template's blank line does not undo one typed above it.
                values.merge(
                        entry.group(1).toUpperCase(Locale.ROOT),
                        value(entry.group(2)),
                        (old, next) -> next.isEmpty() ? old : next);
            } catch (IllegalArgumentException e) {
                problems.add(".env line " + (i + 1) + " " + e.getMessage());
            }
        }
        return new DotEnv(true, values, problems);
    }

    private static String value(String text) {
        String value = text.strip();
        if (value.isEmpty()) {
            return value;
        }
        char first = value.charAt(0);
        if ("“”‘’".indexOf(first) >= 0) {
            throw new IllegalArgumentException("has typographic quotes; use straight ones, or none");
        }
        if ("\"'`".indexOf(first) < 0) {
            Matcher comment = COMMENT.matcher(text);
            return comment.find() ? text.substring(0, comment.start()).strip() : value;
        }
        int close = value.indexOf(first, 1);
        if (close < 0) {
            throw new IllegalArgumentException("opens a quote that it does not close");
        }
        String rest = value.substring(close + 1).strip();
        if (!rest.isEmpty() && !rest.startsWith("#")) {
            throw new IllegalArgumentException("has text after its closing quote");
        }
        return value.substring(1, close).strip();
    }
}
