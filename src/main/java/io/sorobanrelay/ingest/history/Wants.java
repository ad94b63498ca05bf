package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.common.Ranges;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The events that each watch needs from some ledgers, so that one pass over those ledgers serves every watch. */
record Wants(List<Want> all) {

    /** @param track with the members that have the need */
    record Want(Need need, Track track) {}

    Ranges ledgers() {
        return Need.ledgers(all.stream().map(Want::need).toList());
    }

    /** The wants that getEvents can serve, if there are any. They are read first, so that slow or failing whole ledgers do not hold them up. */
    Wants cheapest() {
        List<Want> ofEvents =
                all.stream().filter(want -> !want.track.members().needLedgers()).toList();
        return ofEvents.isEmpty() ? this : new Wants(ofEvents);
    }

    Selection selection() {
        return Members.selection(all.stream().map(want -> want.track.members()).toList());
    }

    List<Track> tracks() {
        Set<Long> seen = new HashSet<>();
        return all.stream()
                .map(Want::track)
                .filter(track -> seen.add(track.id()))
                .toList();
    }

    /** One entry for each event and each watch that wants it. If a watch has several needs for an event, the strongest counts. */
    Collection<Entry> take(List<RawEvent> events) {
        Map<String, Entry> taken = new LinkedHashMap<>();
        Members.share(events, all, want -> want.track.members(), (event, want) -> {
            if (want.need.wants(event)) {
                String key = want.track.id() + "/" + event.globalKey();
                if (want.need.purpose() == Need.Purpose.NAMES) {
                    taken.putIfAbsent(key, Entry.forNames(want.track, event));
                } else {
                    taken.merge(key, Entry.of(want.track, event, want.need), (old, next) -> old.isNews() ? old : next);
                }
            }
        });
        return taken.values();
    }
}
