package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import java.util.List;
import java.util.Map;

/**
 * One getEvents request, and the contracts that share it.
 *
 * @param members by contract id
 * @param correlationId the same for every page of one poll
 * @param announced how many events earlier pages of the same poll announced
 */
public record Poll(Map<String, Member> members, Position from, int announced, String correlationId, Moment plannedAt) {
    /** A contract, and its state when the request was planned. */
    public record Member(Watch contract, WatchState state) {}

    public EventQuery query(int limit) {
        return new EventQuery(List.copyOf(members.keySet()), from, limit);
    }

    /** Names the request in a log line. */
    public String label() {
        List<String> sources = members.values().stream()
                .map(member -> member.contract().source())
                .toList();
        return sources.size() <= 3
                ? String.join(", ", sources)
                : sources.get(0) + " and " + (sources.size() - 1) + " more";
    }
}
