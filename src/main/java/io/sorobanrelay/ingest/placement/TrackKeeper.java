package io.sorobanrelay.ingest.placement;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.platform.store.Database;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tracks of the catalog that the leader has put in force. It keeps the schedule's equal to them. */
public final class TrackKeeper {
    private final Database database;
    private final Schedule schedule;

    /** Null while it is not known which catalog the database's revisions belong to. */
    private volatile @Nullable Tracks tracks;

    private volatile Map<Long, Track> known = Map.of();
    private volatile Runnable afterChange = () -> {};

    public TrackKeeper(Database database, Schedule schedule) {
        this.database = database;
        this.schedule = schedule;
    }

    /** Has this run whenever the tracks have been read again. */
    public void afterChange(Runnable action) {
        afterChange = action;
    }

    public Optional<Catalog> catalog() {
        return Optional.ofNullable(tracks).map(Tracks::catalog);
    }

    /** By watch id. During an edit these are the old tracks. A batch made from an old track still commits, unless the edit changed its watch. */
    public Map<Long, Track> tracks() {
        return known;
    }

    /**
     * @param transaction puts the catalog in force. If it fails, it may have committed all the same, so no revision is taken
     *     up until it has been run again
     */
    synchronized void change(Catalog catalog, Runnable transaction) {
        tracks = null;
        transaction.run();
        Tracks changed = new Tracks(catalog);
        follow(changed);
        tracks = changed;
        afterChange.run();
    }

    /** After members have joined, or their late news has been read. Says whether it could. */
    public synchronized boolean refresh() {
        Optional.ofNullable(tracks).ifPresent(this::follow);
        afterChange.run();
        return tracks != null;
    }

    private void follow(Tracks current) {
        known = current.read(database);
        schedule.awaitLateNews(MissingTable.wanted(database).stream()
                .filter(Need::isLate)
                .map(Need::watchId)
                .collect(Collectors.toSet()));
        schedule.follow(known.values());
    }

    Schedule schedule() {
        return schedule;
    }
}
