package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.Moment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The reading of one page, and the tracks that share it.
 *
 * @param members by watch id
 * @param correlationId the same for every page of one poll
 */
public record Poll(Map<Long, Tracks.Placed> members, Position from, String correlationId, Moment plannedAt) {
    public List<Long> ids() {
        return List.copyOf(members.keySet());
    }

    public List<Track> tracks() {
        return members.values().stream().map(Tracks.Placed::track).toList();
    }

    /** The state that the page is fetched for. */
    public WatchState state(long id) {
        return requireNonNull(members.get(id)).state();
    }

    /** Whether a track stands where it did when this was planned. */
    public boolean isFor(long id, WatchState state) {
        return state.position().equals(state(id).position());
    }

    /** The request that follows this one, as it will be once the page has committed. */
    Poll after(EventPage page, Moment now) {
        Map<Long, Tracks.Placed> moved = new LinkedHashMap<>(members);
        moved.replaceAll((id, member) -> new Tracks.Placed(
                member.track(), member.state().movedTo(member.state().position().advanceTo(page.next()), false)));
        return new Poll(moved, page.next(), correlationId, now);
    }

    /** Names the request in a log line. */
    public String label() {
        return Track.label(tracks());
    }

    /** Whose page sizes apply to it. */
    public List<String> readers() {
        return tracks().stream().map(Track::key).toList();
    }
}
