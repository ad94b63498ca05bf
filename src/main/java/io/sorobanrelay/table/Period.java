package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of ledger time, in UTC, that a table can be keyed by. Its text sorts in time order.
 *
 * @param span zero for a month
 */
public record Period(CellType type, Duration span) {
    private static final Pattern SPAN = Pattern.compile("event\\.(\\d\\w*)");
    private static final Duration WEEK = Duration.ofDays(7);

    private static final Map<String, Period> NAMED = Map.of(
            "event.closedAt", new Period(CellType.TIME, Duration.ofSeconds(1)),
            "event.hour", new Period(CellType.HOUR, Duration.ofHours(1)),
            "event.day", new Period(CellType.DAY, Duration.ofDays(1)),
            "event.month", new Period(CellType.MONTH, Duration.ZERO));

    private static final Map<CellType, Spelling> SPELLINGS = Map.of(
            CellType.TIME, Spelling.of("uuuu-MM-dd'T'HH:mm:ss'Z'", "a time such as 2026-06-19T14:05:00Z"),
            CellType.HOUR, Spelling.of("uuuu-MM-dd'T'HH':00:00Z'", "a whole hour such as 2026-06-19T14:00:00Z"),
            CellType.DAY, Spelling.of("uuuu-MM-dd", "a day such as 2026-06-19"),
            CellType.MONTH, Spelling.of("uuuu-MM", "a month such as 2026-06"));

    private record Spelling(DateTimeFormatter format, String example) {
        static Spelling of(String pattern, String example) {
            return new Spelling(
                    DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                            .withZone(ZoneOffset.UTC)
                            .withResolverStyle(ResolverStyle.STRICT),
                    example);
        }
    }

    static Optional<Period> named(YamlNode source) {
        Matcher given = SPAN.matcher(source.text());
        if (!given.matches()) {
            return Optional.ofNullable(NAMED.get(source.text()));
        }
        Duration span = source.as(text -> Spans.parse(given.group(1)));
        if (Duration.ofDays(1).toSeconds() % span.toSeconds() != 0 && !span.equals(WEEK)) {
            throw source.error(
                    source.text()
                            + " neither divides a day nor is a week; write a span such as event.5m, event.4h or event.1w, or event.month");
        }
        return Optional.of(new Period(CellType.TIME, span));
    }

    public static boolean isTime(CellType type) {
        return SPELLINGS.containsKey(type);
    }

    /** Of the period that has this time in it. */
    String text(Instant time) {
        return requireNonNull(SPELLINGS.get(type))
                .format()
                .format(span.isZero() ? time : Instant.ofEpochMilli(Spans.startOf(span, time.toEpochMilli())));
    }

    /** @throws IllegalArgumentException naming the key, unless the text is how a row spells such a period */
    public static String checked(Column key, String text) {
        Spelling spelling = requireNonNull(SPELLINGS.get(key.type()));
        try {
            return spelling.format().format(spelling.format().parse(text));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(key.name() + " must be " + spelling.example(), e);
        }
    }
}
