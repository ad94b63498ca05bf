package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts a catalog's definitions together with their stored watches. It is for one thread at a time. */
public final class Tracks {
    private final Catalog catalog;
    private final Map<String, List<Watch>> discoverers;
    private final Map<String, List<Table>> tables = new HashMap<>();
    private final Map<String, Track> known = new HashMap<>();

    /** A track, and where it stands. */
    public record Placed(Track track, WatchState state) {}

    public Tracks(Catalog catalog) {
        this.catalog = catalog;
        this.discoverers = catalog.discoverers();
    }

    public Catalog catalog() {
        return catalog;
    }

    /**
     * By id, of the definitions that have a watch. Rows are read before members, so a track can have more members than its cohort
     * says, and never fewer.
     */
    public Map<Long, Track> read(Sql sql) {
        Map<String, StoredWatch> rows = WatchTable.all(sql);
        Map<Long, Track> all = new LinkedHashMap<>();
        for (Watch watch : catalog.watches()) {
            StoredWatch row = rows.get(watch.key());
            if (row != null) {
                Track track = track(sql, watch, row, rows);
                known.put(watch.key(), track);
                all.put(row.id(), track);
            }
        }
        return all;
    }

    private Track track(Sql sql, Watch watch, StoredWatch row, Map<String, StoredWatch> rows) {
        Track old = known.get(watch.key());
        List<Watch> factories = catalog.factories(watch);
        return new Track(
                row,
                watch,
                catalog.alerting(watch.key()),
                old != null && old.stored().cohort() == row.cohort() ? old.members() : MemberTable.all(sql, watch, row),
                tables.computeIfAbsent(watch.key(), key -> watch.allTables()),
                factories.contains(watch)
                        ? List.of()
                        : factories.stream()
                                .flatMap(one -> Stream.ofNullable(rows.get(one.key())))
                                .map(StoredWatch::id)
                                .toList(),
                discoverers.getOrDefault(watch.key(), List.of()).stream()
                        .filter(group -> rows.containsKey(group.key()))
                        .collect(Collectors.toMap(
                                group -> requireNonNull(rows.get(group.key())).id(), group -> group)));
    }
}
