package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Why a watch may have to wait although it is due. {@link Schedule}'s lock guards it. */
final class Holds {
    /** Late news is nearly always read sooner. Past this, the watch's other members matter more than the order. */
    private static final Duration FOR_LATE_NEWS = Duration.ofSeconds(3);

    private final Map<Long, ScheduledWatch> watches;
    private final ServiceClock clock;

    /** By id, the watches that have late news, each with the {@link System#nanoTime} since which it has waited. */
    private final Map<Long, Long> lateSince = new HashMap<>();

    Holds(Map<Long, ScheduledWatch> watches, ServiceClock clock) {
        this.watches = watches;
        this.clock = clock;
    }

    /** A watch lets its members' late news go first, so that each contract's messages keep their order. */
    void awaitLateNews(Set<Long> watchIds) {
        lateSince.keySet().retainAll(watchIds);
        watchIds.forEach(id -> lateSince.putIfAbsent(id, System.nanoTime()));
    }

    /**
     * Those that may be polled now.
     *
     * @param claimed the ids of the watches that are in a request
     */
    List<ScheduledWatch> free(Set<Long> claimed, long tip, Moment now) {
        Set<Long> busy = new HashSet<>(claimed);
        lateSince.forEach((id, since) -> {
            if (System.nanoTime() - since < FOR_LATE_NEWS.toNanos()) {
                busy.add(id);
            }
        });
        return watches.values().stream()
                .filter(one -> !one.ended && !busy.contains(one.track.id()) && !awaitsFactory(one, busy, tip, now))
                .toList();
    }

    /** A group must never be ahead of its factory. So it is polled only while it is behind the factory, or in the same request. */
    private boolean awaitsFactory(ScheduledWatch group, Set<Long> busy, long tip, Moment now) {
        ScheduledWatch factory =
                group.track.factories().stream().findFirst().map(watches::get).orElse(null);
        if (factory == null || group.state.position().isBefore(factory.state.position())) {
            return false;
        }
        boolean held = factory.state.position().isBefore(group.state.position()) || factory.failures > 0;
        if (held) {
            group.lastError = new Incident(
                    clock.instant(), "it waits for " + factory.track.watch().source() + ", which names its contracts");
        }
        // Only at the tip does a factory that is not due ride along. Elsewhere the page would be fetched in vain, again
        // and again.
        boolean rests = factory.dueAt.isAfter(now) && RequestKind.of(group, tip) != RequestKind.AT_TIP;
        return held || rests || busy.contains(factory.track.id()) || awaitsFactory(factory, busy, tip, now);
    }
}
