package io.sorobanrelay.log;

import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that could not be decoded or applied, each with its {@link Failure}. */
public final class FailedEventTable {
    private static final int PRUNE_BATCH = 10_000;

    /** A failure with its event. */
    public record Failed(Failure failure, StoredEvent event) {}

    private FailedEventTable() {}

    /** By seq, the failure of each of these events that has failed. */
    public static Map<Long, Failure> among(Sql sql, long watchId, Collection<Long> seqs) {
        return seqs.isEmpty()
                ? Map.of()
                : sql.read(EventLog.withSeqs(sql, watchId, seqs).query("select * from failed_events", "")).stream()
                        .map(Failure::of)
                        .collect(Collectors.toMap(Failure::seq, failure -> failure));
    }

    /**
     * Records failures of one watch, and forgets those that have ended.
     *
     * @param replaced the seqs of all its listed failures that are among the two
     */
    public static void replace(
            Locked sql, long watchId, Collection<Long> replaced, List<Failure> failures, Instant now) {
        if (replaced.isEmpty() && failures.isEmpty()) {
            return;
        }
        int gone = sql.write(
                        EventLog.withSeqs(sql, watchId, replaced).query("delete from failed_events", "returning 1"))
                .size();
        sql.write(new BulkWrite<Failure>("failed_events")
                .column("watch", "integer", Failure::watchId)
                .column("seq", "bigint", Failure::seq)
                .column("ledger", "bigint", Failure::ledger)
                .column("place", "bigint", Failure::place)
                .column("name", "text", Failure::name)
                .column("reason", "text", Failure::reason)
                .column("failure_count", "integer", Failure::count)
                .column("retry_at", "bigint", Failure::retryAt)
                .column("decoded", "boolean", Failure::decoded)
                .column("announced", "boolean", Failure::announced)
                .column("first_failed_at", "bigint", Failure::firstAt)
                .column("last_failed_at", "bigint", failure -> now)
                .query(sql.dialect(), failures, ""));
        sql.write(Query.of(
                "update watches set failed_count = failed_count + ? where id = ?", failures.size() - gone, watchId));
    }

    /** Corrects the count, in case rows were changed by hand. It reads them all. */
    public static Query recount(long watchId) {
        return Query.of(
                "update watches set failed_count = (select count(*) from failed_events where watch = watches.id) where id = ?",
                watchId);
    }

    /** In chain order. */
    public static List<Failed> oldest(Sql sql, Where where, int limit) {
        return read(sql, where, Place.order("ledger", true), limit);
    }

    /** One watch's, in chain order. */
    public static List<Failed> after(Sql sql, long watchId, @Nullable Place after, int limit) {
        Where its = EventLog.of(watchId);
        return oldest(sql, after == null ? its : after.past(its, "ledger", true), limit);
    }

    /** One watch's, newest first. */
    public static List<Failed> newest(Sql sql, long watchId, int limit) {
        return read(sql, EventLog.of(watchId), Place.order("ledger", false), limit);
    }

    /** Those whose time to be tried again has come. */
    public static List<Failed> due(Sql sql, Instant now, int limit) {
        return read(
                sql,
                new Where().and("retry_at <= ? and watch + 0 in (select id from watches where left_at is null)", now),
                "retry_at",
                limit);
    }

    private static List<Failed> read(Sql sql, Where where, String order, int limit) {
        List<Failure> failures =
                sql.read(where.query("select * from failed_events", "order by " + order + " limit ?", limit)).stream()
                        .map(Failure::of)
                        .toList();
        Map<List<Long>, StoredEvent> events = new HashMap<>();
        failures.stream()
                .collect(Collectors.groupingBy(Failure::watchId, Collectors.mapping(Failure::seq, Collectors.toList())))
                .forEach((watch, seqs) -> EventLog.read(sql, watch, seqs)
                        .forEach(event -> events.put(List.of(watch, event.seq()), event)));
        return failures.stream()
                .flatMap(failure -> Stream.ofNullable(events.get(List.of(failure.watchId(), failure.seq())))
                        .map(event -> new Failed(failure, event)))
                .toList();
    }

    /** Whether a later event of the same name has not failed. Retention keeps only failed events, so one that it deleted counts too. */
    public static boolean isFollowedBySoundEvent(Sql sql, Failed failed, boolean ofTheSameContract) {
        Failure failure = failed.failure();
        Set<String> names = failure.name().isEmpty() ? Set.of() : Set.of(failure.name());
        if (PrunedEvents.lastLedger(sql, failure.watchId(), names, 0) >= failure.ledger()) {
            return true;
        }
        Where later = failed.event()
                .place()
                .past(EventLog.of(failure.watchId()), "ledger", true)
                .ifAny(Where.unindexed("name", true), names)
                .and("(select 1 from failed_events f where f.watch = events.watch and f.seq = events.seq) is null");
        if (ofTheSameContract) {
            later.and(
                    AddressTable.isAny("contract", List.of(failed.event().raw().contractId())));
        }
        return sql.exists(later.query("select 1 from events", "order by ledger, place limit 1"));
    }

    /** How many of a watch's events could not be decoded, among those with these names or with none that can be read. */
    public static long undecoded(Sql sql, long watchId, Set<String> names) {
        Where which = EventLog.of(watchId)
                .and("retry_at is null")
                .in("name", Stream.concat(names.stream(), Stream.of("")).toList());
        return sql.one(which.query("select count(*) as n from failed_events", ""))
                .number("n");
    }

    /** If the clock has been set back, a retry can lie far in the future. This makes such retries due now. */
    public static Query dueIfAhead(Instant now) {
        return Query.of(
                "update failed_events set retry_at = ? where retry_at > ? and last_failed_at > ?", now, now, now);
    }

    /** Forgets failures, but not their events. Gives how many. */
    public static long prune(Database database, Instant firstFailedBefore, boolean dryRun) {
        String which =
                " from failed_events where first_failed_at < ? and watch not in (select id from watches where retired_at is not null)";
        if (dryRun) {
            return database.one(Query.of("select count(*) as n" + which, firstFailedBefore))
                    .number("n");
        }
        long pruned = 0;
        // In short transactions, since pages wait for the same lock.
        for (int batch = PRUNE_BATCH; batch == PRUNE_BATCH; pruned += batch) {
            batch = new Writer(database, null).get(sql -> {
                List<Row> old =
                        sql.read(Query.of("select watch, seq" + which + " limit ?", firstFailedBefore, PRUNE_BATCH));
                old.stream()
                        .collect(Collectors.groupingBy(
                                row -> row.number("watch"),
                                Collectors.mapping(row -> row.number("seq"), Collectors.toList())))
                        .forEach((watch, seqs) -> replace(sql, watch, seqs, List.of(), firstFailedBefore));
                return old.size();
            });
        }
        return pruned;
    }
}
