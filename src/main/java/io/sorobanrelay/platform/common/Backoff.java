package io.sorobanrelay.platform.common;

import java.time.Duration;

/** A delay that doubles with each failure in a row, from {@code first} up to {@code max}. */
public record Backoff(Duration first, Duration max) {
    public Duration after(int failures) {
        Duration doubled = first.multipliedBy(1L << Math.min(Math.max(failures - 1, 0), 20));
        return doubled.compareTo(max) < 0 ? doubled : max;
    }
}
