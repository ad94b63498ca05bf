package io.sorobanrelay.ops;

import java.util.concurrent.atomic.AtomicLongArray;

/** The running totals behind health, status and metrics. */
@SuppressWarnings("EnumOrdinal") // The ordinal is only an index in memory.
public final class Counters {
    private final AtomicLongArray totals = new AtomicLongArray(Tally.values().length);

    public void add(Tally tally, long amount) {
        totals.addAndGet(tally.ordinal(), amount);
    }

    public long get(Tally tally) {
        return totals.get(tally.ordinal());
    }
}
