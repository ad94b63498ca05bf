package io.sorobanrelay.ingest.batch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt at a batch's transaction, and its results. */
public final class Commit {
    final Batch batch;
    final Locked sql;
    final Instant now;

    /** By watch id, the shares that this commit accepts. A factory comes before the watches of the contracts that it names. */
    final Map<Long, Share> shares = new LinkedHashMap<>();

    /** The rows of all the batch's watches, as they were when it began. */
    final Map<Long, StoredWatch> rows;

    Projection.Outcome outcome = new Projection.Applied(List.of(), Map.of(), () -> {});
    final List<Failure> failures = new ArrayList<>();

    /** The watches that have gained members. */
    final Set<Long> grown = new HashSet<>();

    Announcements announcements = Announcements.NONE;

    // Every step asks for these, and they do not change once the shares are admitted.
    private @Nullable List<Entry> entries;
    private @Nullable List<Entry> fresh;

    Commit(Batch batch, Locked sql, Instant now) {
        this.batch = batch;
        this.sql = sql;
        this.now = now;
        this.rows = WatchTable.byId(
                sql, batch.origin.tracks().stream().map(Track::id).toList());
    }

    public Batch batch() {
        return batch;
    }

    public Locked sql() {
        return sql;
    }

    public Instant now() {
        return now;
    }

    public Collection<Share> shares() {
        return shares.values();
    }

    public Optional<Share> share(long watchId) {
        return Optional.ofNullable(shares.get(watchId));
    }

    public Map<Long, StoredWatch> rows() {
        return rows;
    }

    /** Whether it has taken every watch's share. */
    public boolean isWhole() {
        return shares.size() == batch.origin.tracks().size();
    }

    /** The entries that it has taken, in the batch's order. */
    public List<Entry> entries() {
        if (entries == null) {
            entries = batch.kept.values().stream()
                    .filter(entry -> standing(entry) != null)
                    .toList();
        }
        return entries;
    }

    /** The entries that this commit has applied and announced. */
    public List<Entry> fresh() {
        if (fresh == null) {
            fresh = entries().stream()
                    .filter(entry -> requireNonNull(standing(entry)).fresh)
                    .toList();
        }
        return fresh;
    }

    /** The events that this commit has stored, each with its search terms. Empty unless the terms of every event are known. */
    List<Map.Entry<StoredEvent, long[]>> addedTerms() {
        List<Map.Entry<StoredEvent, long[]>> added = new ArrayList<>();
        for (Entry entry : entries()) {
            Share.Standing standing = requireNonNull(standing(entry));
            if (standing.before == null && entry.terms == null) {
                return List.of();
            } else if (standing.before == null) {
                added.add(Map.entry(standing.row, requireNonNull(entry.terms)));
            }
        }
        return added;
    }

    Share.@Nullable Standing standing(Entry entry) {
        Share share = shares.get(entry.track.id());
        return share == null ? null : share.standings.get(entry);
    }

    /** The failures that it has recorded. */
    public List<Failure> failures() {
        return failures;
    }

    public Set<Long> grown() {
        return grown;
    }

    public Announcements announcements() {
        return announcements;
    }

    public Projection.Applied applied() {
        return (Projection.Applied) outcome;
    }
}
