package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * When to poll so as to see each ledger soon after the RPC has it: just before it is due, and then at short steps. A miss
 * followed by a hit brackets the moment, which keeps the next guess true.
 *
 * @param seenAt when the poll that first saw {@code tip} began
 * @param misses polls since then that saw nothing new
 * @param unbracketed sightings in a row with no miss before them, which may all have been late
 */
record LedgerCadence(long tip, Moment seenAt, int misses, int unbracketed, Duration period) {
    private static final Duration STEP = Duration.ofMillis(650);
    private static final Duration SEARCH_STEP = Duration.ofSeconds(1);
    private static final Duration LONGEST_STEP = Duration.ofSeconds(2);
    private static final Duration HALTED = Duration.ofSeconds(30);
    private static final int LOST_AFTER = 3;
    private static final long SHORTEST_MILLIS = 2000;
    private static final long LONGEST_MILLIS = 7000;

    static final LedgerCadence UNKNOWN = new LedgerCadence(0, Moment.LONG_AGO, 0, LOST_AFTER, Duration.ofSeconds(5));

    LedgerCadence saw(long latest, Moment at) {
        if (latest <= tip) {
            return new LedgerCadence(tip, seenAt, misses + 1, unbracketed, period);
        }
        long gap = Math.max(
                SHORTEST_MILLIS, Math.min(LONGEST_MILLIS, at.since(seenAt).toMillis() / (latest - tip)));
        Duration next = unbracketed >= LOST_AFTER ? period : period.plusMillis((gap - period.toMillis()) / 8);
        return new LedgerCadence(latest, at, 0, misses > 0 ? 0 : unbracketed + 1, next);
    }

    Moment nextPoll(Moment lastPoll) {
        if (lastPoll.isAfter(seenAt.plus(HALTED))) {
            return lastPoll.plus(period);
        }
        if (unbracketed >= LOST_AFTER) {
            return lastPoll.plus(misses > 6 ? LONGEST_STEP : SEARCH_STEP);
        }
        return misses == 0
                ? seenAt.plus(period.minus(STEP))
                : lastPoll.plus(Collections.min(List.of(LONGEST_STEP, STEP.multipliedBy(Math.max(1, misses - 1)))));
    }
}
