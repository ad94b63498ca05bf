package io.sorobanrelay.platform.common;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes text from outside the process safe to show. */
public final class Text {
    /** How much of an error from outside reaches a log, a report or the database. */
    public static final int MAX_ERROR_CHARS = 300;

    private static final DateTimeFormatter ISO_MILLIS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static Map.Entry<Instant, String> lastIso = Map.entry(Instant.EPOCH, ISO_MILLIS.format(Instant.EPOCH));

    private Text() {}

    /** At most {@code max} code points, the last being an ellipsis when something was cut. */
    public static String clip(String text, int max) {
        if (text.length() <= max || text.codePointCount(0, text.length()) <= max) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, max - 1)) + "…";
    }

    /**
     * One trimmed line with no control or direction characters. Line breaks become spaces, so the text cannot pose as
     * another line of a message or a log.
     */
    public static String oneLine(String text) {
        if (isPrintableAscii(text)) {
            return text.strip();
        }
        StringBuilder line = new StringBuilder(text.length());
        boolean afterBreak = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c >= '\t' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029) {
                if (!afterBreak) {
                    line.append(' ');
                }
                afterBreak = true;
            } else if (!Character.isISOControl(c) && !changesDirection(c)) {
                line.append(c);
                afterBreak = false;
            }
        }
        return line.toString().strip();
    }

    private static boolean isPrintableAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static boolean changesDirection(char c) {
        return (c >= 0x202A && c <= 0x202E)
                || (c >= 0x2066 && c <= 0x2069)
                || c == 0x200E
                || c == 0x200F
                || c == 0x061C;
    }

    /** {@link #oneLine} and then {@link #clip}. */
    public static String brief(String text, int max) {
        return clip(oneLine(text), max);
    }

    /** ISO-8601 in UTC, always with milliseconds, as JavaScript prints it. */
    public static String iso(Instant instant) {
        // The events of one ledger follow each other, and formatting is a tenth of writing one. Any thread's entry is
        // right.
        Map.Entry<Instant, String> known = lastIso;
        if (!known.getKey().equals(instant)) {
            known = Map.entry(instant, ISO_MILLIS.format(instant));
            lastIso = known;
        }
        return known.getValue();
    }

    public static @Nullable String isoOrNull(@Nullable Instant instant) {
        return instant == null ? null : iso(instant);
    }

    /** The same as {@code toString()}, which is several times slower for the usual small value. */
    public static String digits(BigInteger number) {
        return number.bitLength() < Long.SIZE ? Long.toString(number.longValue()) : number.toString();
    }

    /** A time as a message shows it, such as "2026-08-21 10:02 UTC". It has seconds unless they are 0. */
    public static String readable(Instant time) {
        return iso(time).replaceFirst("T(\\d\\d:\\d\\d)(?::00|(:\\d\\d))\\.\\d+Z", " $1$2 UTC");
    }

    /** Text whose byte order is that of the numbers, for a decimal number with no needless zeros and under 1,000 digits. */
    public static String sortable(String number) {
        int whole = number.indexOf('.') < 0 ? number.length() : number.indexOf('.');
        String digits = number.replace(".", "");
        // The sign and the length, and then the digits; for a negative number each is turned over.
        if (!number.startsWith("-")) {
            return (1000 + whole) + digits;
        }
        StringBuilder turned = new StringBuilder("0").append(999 - whole);
        digits.chars().skip(1).forEach(digit -> turned.append((char) ('9' - digit + '0')));
        return turned.toString();
    }

    /** A chat as logs and reports may show it: its sign or @, and its last four characters. */
    public static String maskChat(String chat) {
        String prefix = chat.startsWith("-") || chat.startsWith("@") ? chat.substring(0, 1) : "";
        return prefix + "…" + (chat.length() > prefix.length() + 4 ? chat.substring(chat.length() - 4) : "");
    }

    /** "1 event", "2 events". */
    public static String count(long n, String noun) {
        return n + " " + noun + (n == 1 ? "" : "s");
    }

    /** A span in its two largest units, such as "3m 20s". */
    public static String span(Duration span) {
        long s = Math.abs(span.toSeconds());
        if (s < 60) {
            return s + "s";
        }
        if (s < 3600) {
            return s / 60 + "m " + s % 60 + "s";
        }
        return s < 86400 ? s / 3600 + "h " + s % 3600 / 60 + "m" : s / 86400 + "d " + s % 86400 / 3600 + "h";
    }
}
