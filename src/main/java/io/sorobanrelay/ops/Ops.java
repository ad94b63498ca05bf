package io.sorobanrelay.ops;

import io.sorobanrelay.config.Config;
import java.time.Clock;
import java.time.Instant;
import org.slf4j.Logger;

/** What every part needs in order to report on itself. */
public record Ops(Clock clock, Redactor redactor, Counters counters, LogSampler sampler, Meters meters) {
    public static Ops of(Config config, Clock clock) {
        Counters counters = new Counters();
        return new Ops(
                clock, Redactor.of(config), counters, new LogSampler(config, clock, counters), new Meters(counters));
    }

    public Instant now() {
        return clock.instant();
    }

    public void count(Tally tally, long amount) {
        counters.add(tally, amount);
    }

    /** Logs a warning that may repeat for as long as an outage lasts. */
    public void warnSampled(Logger log, String key, String line) {
        sampler.admit(key, line).ifPresent(log::warn);
    }
}
