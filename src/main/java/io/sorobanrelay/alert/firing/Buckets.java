package io.sorobanrelay.alert.firing;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The buckets of one alert that a page touches. No others are in memory, however many the database has. */
final class Buckets {
    private static final int BATCH = 500;

    private final @Nullable Sql sql;
    private final long alert;
    private final Map<String, Bucket> touched = new HashMap<>();
    /** The cooldowns that have a breach to tell, in the order that they end. None changes its end while it is here. */
    private final NavigableSet<Bucket> owing = new TreeSet<>(
            Comparator.comparingLong((Bucket rest) -> rest.coolUntil).thenComparing(rest -> rest.key));

    private boolean emptied;
    private int crowdedAt = BATCH;

    /** @param sql null for a rehearsal, which has only what is in memory */
    Buckets(@Nullable Sql sql, long alert) {
        this.sql = sql;
        this.alert = alert;
    }

    /** @param entriesThrough the latest close time that the page can drop from a window */
    void load(Collection<String> keys, long entriesThrough) {
        List<String> absent = keys.stream()
                .filter(key -> !touched.containsKey(key))
                .distinct()
                .toList();
        absent.forEach(key -> touched.put(key, new Bucket(key)));
        if (sql == null || emptied) {
            return;
        }
        for (List<String> some : Lists.batches(absent, BATCH)) {
            Where which = new Where().and("alert = ?", alert).in("bucket", some);
            List<Row> found = sql.read(which.query("select * from alert_buckets", ""));
            found.stream().map(Bucket::of).forEach(this::keep);
            if (!found.isEmpty() && entriesThrough > 0) {
                sql.read(which.and("closed_at <= ?", entriesThrough).query("select * from alert_entries", ""))
                        .forEach(row -> get(row.text("bucket"))
                                .stored
                                .merge(row.number("closed_at"), Tally.of(row), Tally::plus));
            }
        }
    }

    private void keep(Bucket stored) {
        touched.put(stored.key, stored);
        owe(stored, stored.untold);
    }

    /** Reads the cooldowns that end by then with a breach to tell, and gives their keys. Call it before anything else is read. */
    List<String> loadOwing(long through) {
        if (sql != null) {
            sql.read(Query.of(
                            "select * from alert_buckets where alert = ? and untold is not null and cool_until <= ?",
                            alert,
                            through))
                    .forEach(row -> keep(Bucket.of(row)));
        }
        return owing.stream().map(rest -> rest.key).toList();
    }

    /** @param breach null once the cooldown has none to tell */
    void owe(Bucket rest, @Nullable Untold breach) {
        rest.untold = breach;
        if (breach == null) {
            owing.remove(rest);
        } else {
            owing.add(rest);
        }
    }

    /** The first cooldown that has ended by then with a breach to tell, or null. */
    @Nullable
    Bucket firstOwing(long through) {
        return owing.isEmpty() || owing.first().coolUntil > through ? null : owing.first();
    }

    Bucket get(String key) {
        if (!touched.containsKey(key)) {
            load(List.of(key), 0);
        }
        return requireNonNull(touched.get(key));
    }

    /** The latest events of a window that closed after this time, oldest first. */
    List<Place> causes(Bucket window, long after) {
        Stream<List<Place>> stored = sql == null || !window.isStored
                ? Stream.empty()
                : sql
                        .read(Query.of(
                                "select places from alert_entries where alert = ? and bucket = ? and closed_at > ? order by closed_at desc limit ?",
                                alert,
                                window.key,
                                after,
                                FiringTable.MOST_CAUSES))
                        .stream()
                        .map(row -> Place.fromText(row.text("places")));
        List<Place> all = Stream.concat(
                        stored, window.places.descendingMap().values().stream().limit(FiringTable.MOST_CAUSES))
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
        return all.subList(Math.max(0, all.size() - FiringTable.MOST_CAUSES), all.size());
    }

    /** What the sweeper does in the database, for a rehearsal. */
    void forgetExpired(long clock) {
        if (sql == null && touched.size() > crowdedAt) {
            touched.values().removeIf(bucket -> bucket.expires() <= clock);
            crowdedAt = BATCH + 2 * touched.size();
        }
    }

    /** Gives all that have events, and forgets them. */
    List<Bucket> takeAll() {
        if (sql != null && !emptied) {
            sql.read(Query.of("select * from alert_buckets where alert = ?", alert))
                    .forEach(row -> touched.putIfAbsent(row.text("bucket"), Bucket.of(row)));
        }
        List<Bucket> all = touched.values().stream()
                .filter(bucket -> bucket.tally.count() > 0)
                .toList();
        touched.clear();
        emptied = true;
        return all;
    }

    /** @param serial greater than that of any earlier page which added an entry */
    List<Query> writes(Dialect dialect, long serial) {
        record Entry(String bucket, long time, Tally tally, List<Place> places) {}
        List<Bucket> buckets = touched.values().stream()
                .filter(bucket -> bucket.expires() > 0)
                .sorted(Comparator.comparing(bucket -> bucket.key))
                .toList();
        List<Entry> entries = new ArrayList<>();
        List<List<@Nullable Object>> dropped = new ArrayList<>();
        for (Bucket bucket : buckets) {
            bucket.added.forEach((time, tally) ->
                    entries.add(new Entry(bucket.key, time, tally, bucket.places.getOrDefault(time, List.of()))));
            if (bucket.droppedThrough != null) {
                dropped.add(Arrays.asList(alert, bucket.key, bucket.droppedThrough));
            }
        }
        BulkWrite<Bucket> save = new BulkWrite<Bucket>("alert_buckets")
                .column("alert", "bigint", bucket -> alert)
                .column("bucket", "text", bucket -> bucket.key)
                .column("events", "bigint", bucket -> bucket.tally.count())
                .column("sums", "text", bucket -> bucket.tally.sumsText())
                .column("symbol", "text", bucket -> bucket.symbol)
                .column("armed", "boolean", bucket -> bucket.armed)
                .column("cool_until", "bigint", bucket -> bucket.coolUntil)
                .column("held", "bigint", bucket -> bucket.held)
                .column("untold", "text", bucket -> bucket.untold == null ? null : bucket.untold.toJson())
                .column("expires", "bigint", Bucket::expires);
        return List.of(
                emptied ? Query.of("delete from alert_buckets where alert = ?", alert) : Query.NOTHING,
                save.query(dialect, buckets, save.replacing("alert, bucket")),
                new Query("delete from alert_entries where alert = ? and bucket = ? and closed_at <= ?", dropped),
                new BulkWrite<Entry>("alert_entries")
                        .column("alert", "bigint", entry -> alert)
                        .column("bucket", "text", Entry::bucket)
                        .column("closed_at", "bigint", Entry::time)
                        .column("serial", "bigint", entry -> serial)
                        .column("events", "bigint", entry -> entry.tally().count())
                        .column("sums", "text", entry -> entry.tally().sumsText())
                        .column("places", "text", entry -> Place.toText(entry.places()))
                        .query(dialect, entries, ""));
    }
}
