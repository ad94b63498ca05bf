package io.sorobanrelay.platform.common;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The time of day, for what is stored or shown, and a monotonic time, for every wait. */
public abstract class ServiceClock extends Clock {
    public static ServiceClock system() {
        long origin = System.nanoTime();
        return new ServiceClock() {
            @Override
            public Instant instant() {
                return Instant.now();
            }

            @Override
            public Moment moment() {
                return new Moment(System.nanoTime() - origin);
            }
        };
    }

    public abstract Moment moment();

    /** The real time between two rounds of upkeep. */
    public Duration beat() {
        return Duration.ofSeconds(1);
    }

    @Override
    public final ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public final Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("the service keeps UTC");
    }
}
