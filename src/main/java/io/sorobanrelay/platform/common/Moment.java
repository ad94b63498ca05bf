package io.sorobanrelay.platform.common;

import java.time.Duration;

/**
 * A reading of the monotonic clock. Waits and deadlines use it, since the time of day can be set back. It means nothing
 * outside this process, so it is never stored or shown.
 */
public record Moment(long nanos) implements Comparable<Moment> {
    /** Before every reading. */
    public static final Moment LONG_AGO = new Moment(Long.MIN_VALUE / 2);

    public Moment plus(Duration span) {
        return new Moment(nanos + span.toNanos());
    }

    public Duration since(Moment earlier) {
        return Duration.ofNanos(nanos - earlier.nanos);
    }

    public boolean isAfter(Moment other) {
        return nanos > other.nanos;
    }

    public boolean isBefore(Moment other) {
        return nanos < other.nanos;
    }

    public Moment orLater(Moment other) {
        return other.isAfter(this) ? other : this;
    }

    @Override
    public int compareTo(Moment other) {
        return Long.compare(nanos, other.nanos);
    }
}
