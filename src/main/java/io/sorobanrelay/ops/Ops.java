package io.sorobanrelay.ops;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.TipWatch;
import io.sorobanrelay.store.StorageSettings;
import java.time.Instant;
import org.slf4j.Logger;

/** What every part needs in order to report on itself. */
public record Ops(
        ServiceClock clock,
        Redactor redactor,
        Counters counters,
        LogSampler sampler,
        Meters meters,
        Audit audit,
        PollHistory polls,
        TipWatch tip,
        Faults faults) {
    public static Ops of(Config config, ServiceClock clock) {
        Counters counters = new Counters();
        Redactor redactor = Redactor.of(config);
        return new Ops(
                clock,
                redactor,
                counters,
                new LogSampler(config, clock, counters),
                new Meters(counters),
                new Audit(StorageSettings.auditFile(config).orElse(null), redactor, clock),
                new PollHistory(clock),
                new TipWatch(clock),
                new Faults());
    }

    public Instant now() {
        return clock.instant();
    }

    public Moment moment() {
        return clock.moment();
    }

    public void count(Metric metric, long amount) {
        counters.add(metric, amount);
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
