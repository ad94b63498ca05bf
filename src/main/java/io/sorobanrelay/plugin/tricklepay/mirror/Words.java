package io.sorobanrelay.plugin.tricklepay.mirror;

import java.math.BigInteger;

/** Reads a text of words and unsigned numbers, with one space between any two. */
final class Words {
    /** Any number with fewer digits fits in a long. */
    private static final int LONG_DIGITS = 19;

    private final String line;
    private int at;

    Words(String line) {
        this.line = line;
    }

    boolean hasMore() {
        return at < line.length();
    }

    /** Empty past the end. */
    String text() {
        int from = Math.min(at, line.length());
        int space = line.indexOf(' ', from);
        int to = space < 0 ? line.length() : space;
        at = to + 1;
        return line.substring(from, to);
    }

    BigInteger number() {
        int from = at;
        long value = 0;
        int to = from;
        for (; to < line.length() && line.charAt(to) != ' '; to++) {
            value = value * 10 + (line.charAt(to) - '0');
        }
        at = to + 1;
        return to - from < LONG_DIGITS ? BigInteger.valueOf(value) : new BigInteger(line.substring(from, to));
    }
}
