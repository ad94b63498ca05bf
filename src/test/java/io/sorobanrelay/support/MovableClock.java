package io.sorobanrelay.support;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.time.Duration;
import java.time.Instant;

/** A clock that stands still until a test moves it. */
public final class MovableClock extends ServiceClock {
    private Instant now = Instant.parse("2026-08-21T10:00:00Z");
    private Moment moment = new Moment(0);

    /** Lets time pass. */
    public synchronized void advance(Duration by) {
        now = now.plus(by);
        moment = moment.plus(by);
    }

    /** Sets the time of day, as an operator or NTP would. No time passes. */
    public synchronized void set(Instant time) {
        now = time;
    }

    @Override
    public synchronized Instant instant() {
        return now;
    }

    @Override
    public synchronized Moment moment() {
        return moment;
    }

    /** Its time can jump at any moment, so upkeep looks at it often. */
    @Override
    public Duration beat() {
        return Duration.ofMillis(100);
    }
}
