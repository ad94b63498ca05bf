package io.sorobanrelay.cli.cases;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.time.Duration;
import java.time.Instant;

/** It stands still until it is moved. Waits can be made to end without any time passing on the chain. */
final class CaseClock extends ServiceClock {
    /** A Monday, so that every kind of period begins with a case. */
    private volatile Instant time = Instant.parse("2026-06-01T00:00:00Z");

    private volatile Moment moment = new Moment(0);

    synchronized void pass(Duration span) {
        time = time.plus(span);
    }

    synchronized void endWaits() {
        moment = moment.plus(Duration.ofDays(1));
    }

    @Override
    public Instant instant() {
        return time;
    }

    @Override
    public Moment moment() {
        return moment;
    }

    @Override
    public Duration beat() {
        return Duration.ZERO;
    }
}
