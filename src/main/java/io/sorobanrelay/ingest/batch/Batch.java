package io.sorobanrelay.ingest.batch;

import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.table.Changes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Events that are committed together, with the results of the steps that run before the transaction. Only one thread uses a batch. */
public final class Batch {
    final Origin origin;

    /** Each event once for every watch that wants it, in the order in which they are to be stored. */
    final List<Entry> offered;

    /** Those that are no repeats, by key. */
    final Map<String, Entry> kept = new LinkedHashMap<>();

    /** By watch id, the changes that the events make to tables. */
    final Map<Long, Changes> changes = new HashMap<>();

    /** With whatever it has had to ask the chain for this batch. Null until it has had to. */
    @Nullable
    Projection knowing;

    public Batch(Origin origin, List<Entry> offered) {
        this.origin = origin;
        this.offered = offered;
    }

    public Origin origin() {
        return origin;
    }

    public List<Entry> offered() {
        return offered;
    }

    void keep(Entry entry) {
        if (!entry.onlyNames) {
            changes(entry.track).add(entry.decoded());
        }
        kept.put(entry.key, entry);
        if (!entry.mayAnnounce()) {
            entry.forgetValues();
        }
    }

    Set<String> lacking() {
        return kept.values().stream().flatMap(entry -> entry.lacking.stream()).collect(Collectors.toSet());
    }

    /** Before its events are decoded again. */
    void forgetDecoding() {
        kept.clear();
        changes.clear();
        offered.forEach(entry -> {
            entry.matched = false;
            entry.inCategory = false;
        });
    }

    Changes changes(Track track) {
        return changes.computeIfAbsent(track.id(), id -> new Changes(origin.tables(track)));
    }

    static Batch of(Exchange exchange) {
        return exchange.getProperty("batch", Batch.class);
    }
}
