package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.store.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An alert's window and cooldown for one value of {@code by}, or for one asset. It changes as a page is processed. */
final class Bucket {
    final String key;
    Tally tally = Tally.NONE;
    String symbol = "";
    boolean armed = true;
    long coolUntil;
    long held;
    long keptUntil;

    /** A breach that began during the cooldown. The cooldown's count of held firings includes it. */
    @Nullable
    Untold untold;

    /** By close time, the stored entries that this page may drop. The rest of a window stays in the database. */
    final NavigableMap<Long, Tally> stored = new TreeMap<>();

    final NavigableMap<Long, Tally> added = new TreeMap<>();

    /** The latest of the events in {@link #added}, by close time. */
    final NavigableMap<Long, List<Place>> places = new TreeMap<>();

    /** Whether the database may have entries of it. */
    boolean isStored;

    /** The time of the last stored entry that was dropped, if any was. */
    @Nullable
    Long droppedThrough;

    Bucket(String key) {
        this.key = key;
    }

    static Bucket of(Row row) {
        Bucket bucket = new Bucket(row.text("bucket"));
        bucket.isStored = true;
        bucket.tally = Tally.of(row);
        bucket.symbol = row.text("symbol");
        bucket.armed = row.flag("armed");
        bucket.coolUntil = row.number("cool_until");
        bucket.held = row.number("held");
        bucket.keptUntil = bucket.held > 0 ? Long.MIN_VALUE : row.number("expires");
        bucket.untold = Optional.ofNullable(row.textOrNull("untold"))
                .map(Untold::fromJson)
                .orElse(null);
        return bucket;
    }

    /** A bucket whose cooldown has held back firings is kept until a message has given their number. */
    long expires() {
        return held > 0 ? Long.MAX_VALUE : Math.max(keptUntil, coolUntil);
    }

    void note(long time, Place event) {
        List<Place> same = places.computeIfAbsent(time, any -> new ArrayList<>());
        same.add(event);
        if (same.size() > FiringTable.MOST_CAUSES) {
            same.remove(0);
        }
    }

    void dropThrough(long time) {
        places.headMap(time, true).clear();
        Long last = stored.floorKey(time);
        droppedThrough = last == null ? droppedThrough : last;
        for (Map<Long, Tally> old : List.of(stored.headMap(time, true), added.headMap(time, true))) {
            old.values().forEach(entry -> tally = tally.minus(entry));
            old.clear();
        }
    }
}
