package io.sorobanrelay.ingest.reread;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.store.Sql;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes every {@link Reader} that is behind through the stored events, a batch at a time and in turn. */
public final class Rereader {
    private static final Logger LOG = LoggerFactory.getLogger(Rereader.class);
    private static final int EVENTS_AT_ONCE = 2000;
    private static final int BYTES_AT_ONCE = 4 << 20;

    private final Sql sql;
    private final Supplier<Map<Long, Track>> tracks;
    private final Retries retries;
    private final ServiceClock clock;

    /** By its reader's id and version, each decoding that has begun in this process. */
    private final Map<String, Decoding> decodings = new HashMap<>();

    private final Wakeup wakeup = new Wakeup();
    private volatile boolean hasMore;
    private long lookedAtNanos;
    private long lastServed;

    /** The failed events go first, since their alerts are waiting. */
    private static final class Decoding {
        @Nullable
        Place afterFailure;

        boolean isPastFailures;
        final AtomicInteger announced = new AtomicInteger();
    }

    /** @param tracks by id, of the definitions in force */
    public Rereader(Sql sql, Supplier<Map<Long, Track>> tracks, Retries retries, ServiceClock clock) {
        this.sql = sql;
        this.tracks = tracks;
        this.retries = retries;
        this.clock = clock;
    }

    /** Gives the next batch at once after one has committed, and otherwise looks twice a beat. */
    public List<Batch> awaitDue() throws InterruptedException {
        if (!hasMore) {
            wakeup.awaitBriefly();
        }
        boolean due =
                hasMore || System.nanoTime() - lookedAtNanos >= clock.beat().toNanos() / 2;
        return due ? next().stream().toList() : List.of();
    }

    /** Readers of one watch that stand at the same place share a batch. */
    public synchronized Optional<Batch> next() {
        hasMore = false;
        lookedAtNanos = System.nanoTime();
        Map<Long, Track> inForce = tracks.get();
        List<List<Reader>> groups = Readers.behind(sql, null).stream()
                .filter(reader -> inForce.containsKey(takerOf(reader)))
                .collect(Collectors.groupingBy(reader -> List.of(reader.watchId(), takerOf(reader), reader.seq())))
                .values()
                .stream()
                .sorted(Comparator.comparing(
                                (List<Reader> group) -> group.get(0).id() <= lastServed)
                        .thenComparing(group -> group.get(0).id()))
                .toList();
        for (List<Reader> group : groups) {
            Reader first = group.get(0);
            Track track = requireNonNull(inForce.get(takerOf(first)));
            // An event that the watch had adopted would no longer be news to it.
            if (first.kind() != Reader.Kind.ADOPTION || !MissingTable.hasLateNews(sql, track.id())) {
                lastServed = first.id();
                return Optional.of(batch(group, track, inForce.get(first.watchId())));
            }
        }
        return Optional.empty();
    }

    private static long takerOf(Reader reader) {
        return reader.kind() == Reader.Kind.ADOPTION ? Long.parseLong(reader.name()) : reader.watchId();
    }

    /** @param owner of the events, unless its definition is gone */
    private Batch batch(List<Reader> group, Track track, @Nullable Track owner) {
        Reader first = group.get(0);
        Decoding decoding = group.stream()
                .filter(reader -> reader.kind() == Reader.Kind.DECODING)
                .map(reader -> decoding(reader, track))
                .findFirst()
                .orElse(null);
        Runnable goOn = () -> hasMore = true;
        if (decoding != null && !decoding.isPastFailures) {
            List<FailedEventTable.Failed> failed =
                    FailedEventTable.after(sql, track.id(), decoding.afterFailure, Retries.AT_ONCE);
            decoding.isPastFailures = failed.size() < Retries.AT_ONCE;
            failed.forEach(one -> decoding.afterFailure = one.event().place());
            return retries.mended(track, failed, decoding.announced, goOn);
        }
        long lastSeq = WatchTable.get(sql, first.watchId()).lastSeq();
        EventSlice slice = EventLog.after(sql, first.watchId(), first.seq(), EVENTS_AT_ONCE, BYTES_AT_ONCE);
        long through = slice.events().isEmpty()
                ? lastSeq
                : slice.more()
                        ? slice.last().seq()
                        : Math.max(lastSeq, slice.last().seq());
        Map<Long, Failure> failures = FailedEventTable.among(
                sql,
                first.watchId(),
                slice.events().stream().map(StoredEvent::seq).toList());
        if (first.kind() == Reader.Kind.ADOPTION) {
            return new Adoption(first, track, through, goOn).batch(slice.events(), failures, owner, retries);
        }
        List<Entry> entries = slice.events().stream()
                .map(event -> Entry.ofStored(track, event, retries.awaitsAnnouncing(failures.get(event.seq()))))
                .toList();
        return new Batch(
                new Rereading(track, group, through, decoding == null ? new AtomicInteger() : decoding.announced, goOn),
                entries);
    }

    private Decoding decoding(Reader reader, Track track) {
        String key = reader.id() + " " + reader.version() + " " + track.stored().revision();
        if (!decodings.containsKey(key)) {
            decodings.keySet().removeIf(other -> other.startsWith(reader.id() + " "));
            if (reader.seq() == 0) {
                LOG.info(
                        "{}: its definition has changed, so its stored events are being read again",
                        track.watch().source());
            }
        }
        return decodings.computeIfAbsent(key, any -> new Decoding());
    }
}
