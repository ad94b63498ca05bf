package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.DiscoveredMembers;
import io.sorobanrelay.watch.MemberTable;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a page means for the members of groups. Its statements follow the one that saves the page's positions. */
public final class Membership {
    private Membership() {}

    /** The contracts that events have named for one group. */
    public static final class Named {
        public final Map<String, Long> ledgers = new HashMap<>();

        public void add(Watch group, DecodedEvent event) {
            requireNonNull(group.scope().discovery())
                    .named(event)
                    .forEach(id -> ledgers.merge(id, event.raw().ledger(), Math::min));
        }
    }

    /** What a catch-up has taken counts towards its watch's mark. */
    static List<Query> marks(Collection<Track> tracks, Map<String, WatchState> states) {
        return tracks.stream()
                .filter(Track::isCatchUp)
                .flatMap(track -> Stream.ofNullable(
                                requireNonNull(states.get(track.id())).highWater())
                        .map(mark -> WatchTable.raiseMark(track.watch().id(), mark)))
                .toList();
    }

    /**
     * Ends the catch-ups that have arrived, and adds the contracts that the events name.
     *
     * @param states by track, as they will be after the page
     */
    static List<Query> changes(
            Sql transaction, Collection<Track> tracks, List<PageEvent> events, Map<String, WatchState> states) {
        List<Query> changes = new ArrayList<>();
        tracks.stream()
                .filter(track ->
                        track.endsAt(requireNonNull(states.get(track.id())).position()))
                .forEach(track -> changes.add(MemberTable.caughtUp(track)));
        Map<String, Watch> groups = new HashMap<>();
        Map<String, Named> named = new HashMap<>();
        Map<String, Long> liveFrom = new HashMap<>();
        for (PageEvent event : events) {
            for (Watch group : event.track().discoverers()) {
                groups.put(group.id(), group);
                named.computeIfAbsent(group.id(), id -> new Named()).add(group, event.decoded());
                liveFrom.merge(
                        group.id(),
                        requireNonNull(states.get(event.track().id())).announceFrom(),
                        Math::min);
            }
        }
        named.forEach((id, contracts) -> {
            WatchState state =
                    states.containsKey(id) ? states.get(id) : WatchTable.state(WatchTable.row(transaction, id));
            changes.addAll(DiscoveredMembers.discover(
                    transaction,
                    requireNonNull(groups.get(id)),
                    state,
                    contracts.ledgers,
                    requireNonNull(liveFrom.get(id))));
        });
        return changes;
    }
}
