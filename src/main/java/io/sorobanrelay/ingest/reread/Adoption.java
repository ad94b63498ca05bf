package io.sorobanrelay.ingest.reread;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Locked;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next events that another watch has stored, for a watch that has begun with some of the same members or has taken them over. */
final class Adoption implements Origin {
    private final Reader reader;
    private final Track heir;
    private final long through;
    private final Runnable goOn;

    /** The other watch's failures that the heir takes over. */
    private final List<Long> handedOn = new ArrayList<>();

    Adoption(Reader reader, Track heir, long through, Runnable goOn) {
        this.reader = reader;
        this.heir = heir;
        this.through = through;
        this.goOn = goOn;
    }

    /**
     * They are history to the heir, apart from a failed event of a member that has moved, which nobody has announced yet.
     *
     * @param owner the other watch, unless its definition is gone
     */
    Batch batch(List<StoredEvent> events, Map<Long, Failure> failures, @Nullable Track owner, Retries retries) {
        Map<RawEvent, Failure> unowned = new HashMap<>();
        events.forEach(event ->
                Optional.ofNullable(failures.get(event.seq())).ifPresent(failure -> unowned.put(event.raw(), failure)));
        Members.share(
                List.copyOf(unowned.keySet()),
                Stream.ofNullable(owner).toList(),
                Track::members,
                (event, its) -> unowned.remove(event));
        List<Entry> entries = new ArrayList<>();
        Members.share(events.stream().map(StoredEvent::raw).toList(), List.of(heir), Track::members, (event, track) -> {
            Failure failure = unowned.isEmpty() ? null : unowned.get(event);
            Optional.ofNullable(failure).ifPresent(its -> handedOn.add(its.seq()));
            entries.add(Entry.of(track, event, retries.awaitsAnnouncing(failure)));
        });
        return new Batch(this, entries);
    }

    @Override
    public Kind kind() {
        return Kind.HISTORY;
    }

    @Override
    public List<Track> tracks() {
        return List.of(heir);
    }

    @Override
    public boolean admit(Commit commit, Share share) {
        // Events after the heir's cursor are skipped here. The heir announces them when its cursor gets there.
        share.keepOnly(share.row().state().position()::covers);
        return share.isCurrent()
                && share.row().cohort() == heir.stored().cohort()
                && Readers.behind(commit.sql(), reader.watchId()).contains(reader)
                && !MissingTable.hasLateNews(commit.sql(), heir.id());
    }

    @Override
    public void advance(Commit commit) {
        Locked sql = commit.sql();
        for (Share share : commit.shares()) {
            share.raiseMark(sql);
            FailedEventTable.replace(sql, reader.watchId(), handedOn, List.of(), commit.now());
            Readers.advance(sql, List.of(reader.id()), through);
            if (through >= WatchTable.get(sql, reader.watchId()).lastSeq()) {
                sql.write(Readers.delete(reader.id()));
            }
        }
    }

    @Override
    public void committed(Commit commit) {
        if (commit.isWhole()) {
            goOn.run();
        }
    }
}
