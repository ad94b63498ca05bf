package io.sorobanrelay.platform.ops;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import java.time.Instant;
import org.slf4j.Logger;

/** What every part needs in order to report on itself. */
public record Ops(
        ServiceClock clock, Redactor redactor, LogSampler sampler, Meters meters, Audit audit, Faults faults) {
    public static Ops of(Config config, ServiceClock clock) {
        Meters meters = new Meters();
        Redactor redactor = Redactor.of(config);
        Audit audit = new Audit(OpsSettings.auditFile(config).orElse(null), redactor, clock);
        return new Ops(clock, redactor, new LogSampler(config, clock, meters), meters, audit, new Faults());
    }

    /** A failure in one bounded line, with no secret. */
    public String describe(Throwable failure) {
        return redactor.describe(failure);
    }

    public Instant now() {
        return clock.instant();
    }

    public Moment moment() {
        return clock.moment();
    }

    public void count(Metric metric, long amount) {
        meters.add(metric, amount);
    }

    /** Logs a warning that may repeat for as long as an outage lasts. */
    public void warnSampled(Logger log, String key, String line) {
        sampler.admit(key, line).ifPresent(log::warn);
    }

    /** The same with {@code err}. The failure is an expected one, so its frames are left out. */
    public void warnSampled(Logger log, String key, String line, Throwable cause) {
        sampler.admit(key, line)
                .ifPresent(admitted -> log.atWarn().addKeyValue("err", cause).log(admitted));
    }
}
