package io.sorobanrelay.common;

import java.time.Clock;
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

    @Override
    public final ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public final Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("the service keeps UTC");
    }
}
