package io.sorobanrelay.ingest.reread;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes batches of failed events, to be tried again. One that now fits is applied, and announced if it never was. */
public final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    /** In one transaction. Of the largest events that the network allows, about 10 MB. */
    public static final int AT_ONCE = 200;

    /** Again and again, since a step may have come before a start, or between a page's reading of the clock and its commit. */
    private static final Duration LOOK_FOR_CLOCK_STEPS = Duration.ofSeconds(15);

    private final Config config;
    private final Sql sql;
    private final Supplier<Map<Long, Track>> tracks;
    private final Clock clock;
    private Instant lastLook = Instant.MIN;

    private record Retry(Track track, AtomicInteger told, Consumer<Commit> afterwards) implements StoredOrigin {
        @Override
        public int announced() {
            return told.get();
        }

        @Override
        public boolean retries() {
            return true;
        }

        @Override
        public void committed(Commit commit) {
            told.addAndGet(commit.announcements().announced());
            afterwards.accept(commit);
        }
    }

    /** @param tracks by id, of the definitions in force */
    public Retries(Config config, Sql sql, Supplier<Map<Long, Track>> tracks, Clock clock) {
        this.config = config;
        this.sql = sql;
        this.tracks = tracks;
        this.clock = clock;
    }

    /** The event's messages would have been queued when it failed, so their age is counted from then. */
    boolean awaitsAnnouncing(@Nullable Failure failure) {
        return failure != null
                && !failure.announced()
                && failure.firstAt().isAfter(clock.instant().minus(DeliverySettings.maxAge(config)));
    }

    /** Those that failed only because a projection could not read the chain, and whose time has come. */
    public List<Batch> due() {
        Instant now = clock.instant();
        if (now.isBefore(lastLook) || now.isAfter(lastLook.plus(LOOK_FOR_CLOCK_STEPS))) {
            sql.write(FailedEventTable.dueIfAhead(now));
            lastLook = now;
        }
        return batches(FailedEventTable.due(sql, now, AT_ONCE), commit -> {
            int mended = commit.fresh().size() - commit.failures().size();
            if (mended > 0) {
                LOG.info("applied {} that had failed", Text.count(mended, "event"));
            }
        });
    }

    /** Each of one watch, in chain order. */
    public List<Batch> batches(List<FailedEventTable.Failed> failed, Consumer<Commit> afterwards) {
        Map<Long, Track> inForce = failed.isEmpty() ? Map.of() : tracks.get();
        AtomicInteger told = new AtomicInteger();
        List<Batch> batches = new ArrayList<>();
        failed.stream()
                .filter(one -> inForce.containsKey(one.failure().watchId()))
                .sorted(Comparator.comparing(one -> one.event().place()))
                .collect(Collectors.groupingBy(one -> one.failure().watchId()))
                .forEach((id, its) -> Lists.batches(its, AT_ONCE)
                        .forEach(some -> batches.add(
                                batch(new Retry(requireNonNull(inForce.get(id)), told, afterwards), some))));
        return batches;
    }

    /** The failed events that the present definition can decode. */
    Batch mended(Track track, List<FailedEventTable.Failed> failed, AtomicInteger told, Runnable afterwards) {
        return batch(
                new Retry(track, told, commit -> afterwards.run()),
                failed.stream()
                        .filter(one ->
                                !(one.event().decode(track.watch().schema()).reading()
                                        instanceof DecodedEvent.Malformed))
                        .toList());
    }

    private Batch batch(Retry origin, List<FailedEventTable.Failed> failed) {
        return new Batch(
                origin,
                failed.stream()
                        .map(one -> Entry.ofStored(origin.track(), one.event(), awaitsAnnouncing(one.failure())))
                        .toList());
    }
}
