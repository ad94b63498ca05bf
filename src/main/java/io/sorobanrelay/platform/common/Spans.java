package io.sorobanrelay.platform.common;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Spans of time as a definition writes them, such as {@code 90s} or {@code 1h30m}. */
public final class Spans {
    private static final Duration LONGEST = Duration.ofDays(366);
    private static final String PART =
            " *(\\d{1,9}) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)";
    private static final Map<Character, Integer> SECONDS =
            Map.of('s', 1, 'm', 60, 'h', 3600, 'd', 86_400, 'w', 604_800);

    private Spans() {}

    public static Duration parse(String given) {
        String text = given.toLowerCase(Locale.ROOT);
        long seconds = !text.matches("(" + PART + "){1,5}")
                ? 0
                : Pattern.compile(PART)
                        .matcher(text)
                        .results()
                        .mapToLong(part -> Long.parseLong(part.group(1))
                                * requireNonNull(SECONDS.get(part.group(2).charAt(0))))
                        .sum();
        if (seconds == 0 || seconds > LONGEST.toSeconds()) {
            throw new IllegalArgumentException(
                    "must be a span from 1s to 366d with its unit, such as 90s, 15m, 1h30m or 7d");
        }
        return Duration.ofSeconds(seconds);
    }

    /** Where the period that has this time in it begins. Periods are counted from 1970 in UTC, and whole weeks from its first Monday. */
    public static long startOf(Duration period, long millis) {
        long length = period.toMillis();
        long origin =
                length % Duration.ofDays(7).toMillis() == 0 ? Duration.ofDays(4).toMillis() : 0;
        return millis - Math.floorMod(millis - origin, length);
    }

    /** Exactly, to the second. */
    public static String show(Duration span) {
        String text = part(span.toDays(), "d")
                + part(span.toHoursPart(), "h")
                + part(span.toMinutesPart(), "m")
                + part(span.toSecondsPart(), "s");
        return text.isEmpty() ? "0s" : text.strip();
    }

    /** The same for a sentence, as in "1 hour 30 minutes". */
    public static String inWords(Duration span) {
        Map<String, String> units = Map.of("d", "day", "h", "hour", "m", "minute", "s", "second");
        return Pattern.compile("(\\d+)(\\w)")
                .matcher(show(span))
                .replaceAll(
                        part -> Text.count(Long.parseLong(part.group(1)), requireNonNull(units.get(part.group(2)))));
    }

    private static String part(long count, String unit) {
        return count == 0 ? "" : count + unit + " ";
    }
}
