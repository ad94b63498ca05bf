package io.sorobanrelay.ops;

import java.util.concurrent.atomic.AtomicLongArray;

/** The running totals behind health, status and metrics. */
@SuppressWarnings("EnumOrdinal") // The ordinal is only an index in memory.
public final class Counters {
    private final AtomicLongArray totals = new AtomicLongArray(Metric.values().length);

    public void add(Metric metric, long amount) {
        totals.addAndGet(metric.ordinal(), amount);
    }

    public long get(Metric metric) {
        return totals.get(metric.ordinal());
    }
}
