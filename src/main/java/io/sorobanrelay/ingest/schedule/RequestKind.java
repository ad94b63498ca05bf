package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.common.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a getEvents request is for, and which contracts can share one. Each kind has places of its own, so none takes another's turn. */
enum RequestKind {
    AT_TIP(8),
    /** Each holds a full page. */
    BACKFILL(2),
    QUARANTINED(8);

    /** Contracts this close together share a request, and one further than this behind the tip is backfilling. */
    private static final int NEARBY_LEDGERS = 100;

    final int atOnce;

    RequestKind(int atOnce) {
        this.atOnce = atOnce;
    }

    static RequestKind of(ScheduledWatch scheduled, long tip) {
        if (scheduled.quarantine > 0) {
            return QUARANTINED;
        }
        Long ledger = scheduled.state.position().knownLedger();
        return ledger == null || tip - ledger > NEARBY_LEDGERS ? BACKFILL : AT_TIP;
    }

    /** The contracts of each request of this kind that is due, most urgent first. */
    List<List<ScheduledWatch>> dueGroups(List<ScheduledWatch> unclaimed, long tip, Moment now) {
        Predicate<ScheduledWatch> due = scheduled -> !scheduled.dueAt.isAfter(now);
        List<ScheduledWatch> free = unclaimed.stream()
                .filter(scheduled -> of(scheduled, tip) == this)
                .toList();
        if (free.stream().noneMatch(due)) {
            return List.of();
        }
        if (this == AT_TIP) {
            // A healthy contract that is not due yet rides along, which brings stragglers back into one request.
            return neighbours(free.stream()
                            .filter(due.or(scheduled -> scheduled.failures == 0))
                            .toList())
                    .stream()
                    .filter(group -> group.stream().anyMatch(due))
                    .toList();
        }
        Map<Object, List<ScheduledWatch>> apart = new LinkedHashMap<>();
        free.stream()
                .filter(due)
                .sorted(Comparator.comparing(one -> one.dueAt))
                .forEach(one -> apart.computeIfAbsent(
                                this != BACKFILL ? one.quarantine : one.track.goesByLedgers() ? this : one,
                                key -> new ArrayList<>())
                        .add(one));
        return apart.values().stream()
                .flatMap(group -> neighbours(group).stream())
                .toList();
    }

    /** Sets of watches that can share a request, each with the lowest cursor first. Watches that need whole ledgers share only with each other. */
    private static List<List<ScheduledWatch>> neighbours(List<ScheduledWatch> contracts) {
        return contracts.stream().collect(Collectors.partitioningBy(one -> one.track.goesByLedgers())).values().stream()
                .flatMap(alike -> nearby(alike).stream())
                .toList();
    }

    private static List<List<ScheduledWatch>> nearby(List<ScheduledWatch> contracts) {
        List<ScheduledWatch> sorted = contracts.stream()
                .sorted(Comparator.comparing(RequestKind::readThrough))
                .toList();
        List<List<ScheduledWatch>> groups = new ArrayList<>();
        for (int start = 0, end; start < sorted.size(); start = end) {
            end = start + 1;
            while (end < sorted.size()
                    && readThrough(sorted.get(end)).ledger()
                                    - readThrough(sorted.get(start)).ledger()
                            <= NEARBY_LEDGERS) {
                end++;
            }
            groups.add(sorted.subList(start, end));
        }
        return groups;
    }

    /** A cursor that cannot be placed is polled alone, so it is never compared. */
    private static EventId readThrough(ScheduledWatch scheduled) {
        return requireNonNull(scheduled.state.position().readThrough());
    }
}
