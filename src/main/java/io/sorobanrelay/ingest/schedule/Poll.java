package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One request for a page, and the watches that share it.
 *
 * @param members by watch id
 * @param correlationId the same for every page of one poll
 */
public record Poll(Map<String, Member> members, Position from, String correlationId, Moment plannedAt) {
    /** A watch, and the state that the page is fetched for. */
    public record Member(Watch watch, WatchState state) {}

    public List<String> ids() {
        return List.copyOf(members.keySet());
    }

    public Member member(String id) {
        return requireNonNull(members.get(id));
    }

    /** Whether a watch stands where it did when this was planned. */
    public boolean isFor(WatchState state) {
        return state.position().equals(member(state.contractId()).state().position());
    }

    /** The request that follows this one, as it will be once the page has committed. */
    Poll after(EventPage page, Moment now) {
        Map<String, Member> moved = new LinkedHashMap<>(members);
        moved.replaceAll((id, member) -> new Member(
                member.watch(), member.state().movedTo(member.state().position().advanceTo(page.next()), false)));
        return new Poll(moved, page.next(), correlationId, now);
    }

    /** Names the request in a log line. */
    public String label() {
        List<String> sources =
                members.values().stream().map(member -> member.watch().source()).toList();
        return sources.size() <= 3
                ? String.join(", ", sources)
                : sources.get(0) + " and " + (sources.size() - 1) + " more";
    }
}
