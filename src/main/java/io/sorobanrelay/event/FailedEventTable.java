package io.sorobanrelay.event;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Events that could not be decoded or applied, each with its reason. */
public final class FailedEventTable {
    private static final int PRUNE_BATCH = 10_000;
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(5), Duration.ofHours(6));
    /**
     * One failure of one event, under one watch's definition.
     *
     * @param retryAt when the service tries again by itself; null when only a change of definition can help
     * @param announced whether it has been decoded at some time, and so has had its chance to be announced
     */
    public record Failure(
            String watchId,
            RawEvent event,
            @Nullable String name,
            String reason,
            @Nullable Instant retryAt,
            boolean announced) {
        /** One that is not to be announced when it is mended. */
        public Failure asHistory() {
            return new Failure(watchId, event, name, reason, retryAt, true);
        }

        /**
         * Null for an event that was decoded and applied.
         *
         * @param unapplied why a projection could not apply it, or null
         * @param failures how often it has failed, with this time
         */
        public static @Nullable Failure of(
                String watchId, DecodedEvent event, @Nullable String unapplied, int failures, Instant now) {
            Instant retryAt = unapplied == null ? null : now.plus(BACKOFF.after(failures));
            if (event.reading() instanceof DecodedEvent.Malformed malformed) {
                return new Failure(watchId, event.raw(), event.name(), malformed.reason(), retryAt, false);
            }
            return unapplied == null ? null : new Failure(watchId, event.raw(), event.name(), unapplied, retryAt, true);
        }
    }

    public record Failed(String watchId, RawEvent event, String reason, int failures) {}

    /** @param name empty for an event that has none */
    public record Listed(String contractId, String eventId, long ledger, String name, String reason) {}

    /** What a failure's row says at this moment. */
    public record History(boolean announced, Instant firstFailedAt, int failures) {}

    private FailedEventTable() {}

    /** Must follow every change in the number of a contract's rows, in its transaction. */
    public static Query counted(Map<String, Long> addedByContract) {
        return new Query(
                "update contracts set failed_count = failed_count + ? where contract_id = ?",
                addedByContract.entrySet().stream()
                        .map(added -> Arrays.<@Nullable Object>asList(added.getValue(), added.getKey()))
                        .toList());
    }

    /** Corrects the count, in case rows were changed by hand. It reads them all. */
    public static Query recount(String contractId) {
        return Query.of(
                "update contracts set failed_count = (select count(*) from failed_events where watch = ?) where contract_id = ?",
                contractId,
                contractId);
    }

    public static Query record(Dialect dialect, List<Failure> failures, Instant now) {
        return new BulkWrite<Failure>("failed_events")
                .column("watch", "text", Failure::watchId)
                .column("contract_id", "text", failure -> failure.event().contractId())
                .column("event_id", "text", failure -> failure.event().key())
                .column("ledger", "bigint", failure -> failure.event().ledger())
                .column("name", "text", failure -> requireNonNullElse(failure.name(), ""))
                .column("reason", "text", Failure::reason)
                .column("retry_at", "bigint", Failure::retryAt)
                .column("announced", "boolean", Failure::announced)
                .column("first_failed_at", "bigint", failure -> now)
                .column("last_failed_at", "bigint", failure -> now)
                .query(dialect, failures, """
                        on conflict (watch, event_id, contract_id) do update set name = excluded.name, reason = excluded.reason, retry_at = excluded.retry_at,
                            announced = failed_events.announced or excluded.announced,
                        last_failed_at = excluded.last_failed_at, failure_count = failed_events.failure_count + 1""");
    }

    /** In ledger order. The conditions may name the failure as {@code f}. */
    public static List<Failed> oldest(Sql sql, Where where, int limit) {
        return read(sql, where, "f.ledger, f.event_id", limit);
    }

    /** One watch's, in the order of their keys, which takes no sorting. */
    public static List<Failed> after(Sql sql, String watchId, String eventId, int limit) {
        return read(sql, new Where().and("f.watch = ? and f.event_id > ?", watchId, eventId), "f.event_id", limit);
    }

    /** One watch's, newest first. */
    public static List<Listed> newest(Sql sql, String watchId, int limit) {
        return sql
                .read(Query.of(
                        "select * from failed_events where watch = ? order by event_id desc limit ?", watchId, limit))
                .stream()
                .map(row -> new Listed(
                        row.text("contract_id"),
                        row.text("event_id"),
                        row.number("ledger"),
                        row.text("name"),
                        row.text("reason")))
                .toList();
    }

    /** Whether a later event of the same name has not failed. Retention keeps only failed events, so one that it deleted counts too. */
    public static boolean isFollowedBySoundEvent(Sql sql, EventSet events, Listed failure, boolean ofTheSameContract) {
        Set<String> names = failure.name().isEmpty() ? Set.of() : Set.of(failure.name());
        if (PrunedEvents.lastLedger(sql, requireNonNull(events.key()), names, 0) >= failure.ledger()) {
            return true;
        }
        Where later = events.where(!failure.name().isEmpty())
                .and("ledger >= ? and event_id > ?", failure.ledger(), failure.eventId())
                .ifGiven("name = ?", failure.name().isEmpty() ? null : failure.name())
                .ifGiven(Where.unindexed("contract_id", true) + " = ?", ofTheSameContract ? failure.contractId() : null)
                .and(
                        "(select 1 from failed_events f where f.watch = ? and f.event_id = events.event_id and f.contract_id = events.contract_id) is null",
                        requireNonNull(events.key()));
        return !sql.read(later.query("select 1 from " + events.table(), "order by ledger limit 1"))
                .isEmpty();
    }

    /** How many of a watch's events could not be decoded, among those with these names or with none that can be read. */
    public static long undecoded(Sql sql, String watchId, Set<String> names) {
        Where which = new Where()
                .and("watch = ? and retry_at is null", watchId)
                .in("name", Stream.concat(names.stream(), Stream.of("")).toList());
        return sql.read(which.query("select count(*) as n from failed_events", ""))
                .get(0)
                .number("n");
    }

    /** Makes due those that failed by a clock which has since been set back, as that would add to their wait. */
    public static Query dueIfAhead(Instant now) {
        return Query.of(
                "update failed_events set retry_at = ? where retry_at > ? and last_failed_at > ?", now, now, now);
    }

    /** Those whose time to be tried again has come. */
    public static List<Failed> due(Sql sql, String contractId, Instant now, int limit) {
        Where where = new Where().and(Where.unindexed("f.watch", true) + " = ?", contractId);
        return read(sql, where.and("f.retry_at <= ?", now), "f.retry_at", limit);
    }

    private static List<Failed> read(Sql sql, Where where, String order, int limit) {
        // The failures are chosen first, or PostgreSQL may join both tables whole. To SQLite, a cross join keeps that
        // order.
        String head =
                "select e.*, f.watch as failed_for, f.reason, f.failure_count from (select * from failed_events f";
        String join =
                "cross join events e where e.contract_id = f.contract_id and e.ledger = f.ledger and e.event_id = f.event_id";
        return sql
                .read(where.query(head, "order by " + order + " limit ?) f " + join + " order by " + order, limit))
                .stream()
                .map(row ->
                        new Failed(row.text("failed_for"), EventTable.event(row).raw(), row.text("reason"), (int)
                                row.number("failure_count")))
                .toList();
    }

    /** By {@link RawEvent#globalKey}, those of the events that are listed. There must be at least one event. */
    public static Map<String, History> histories(Sql sql, String watchId, List<RawEvent> events) {
        return sql
                .read(EventTable.withKeys(events).and("watch = ?", watchId).query("select * from failed_events", ""))
                .stream()
                .collect(Collectors.toMap(
                        EventTable::globalKey,
                        row -> new History(row.flag("announced"), row.instant("first_failed_at"), (int)
                                row.number("failure_count"))));
    }

    /** Gives another watch the failures of these contracts, unless it has them already. */
    public static void handOn(Sql transaction, String watchId, String heir, List<String> contractIds) {
        Set<String> handed = new HashSet<>(contractIds);
        for (Row row :
                transaction.read(Query.of("select distinct contract_id from failed_events where watch = ?", watchId))) {
            String contract = row.text("contract_id");
            if (handed.contains(contract)) {
                transaction.write(Query.of("""
                        update failed_events set watch = ? where watch = ? and contract_id = ? and not exists (select 1 from failed_events f
                        where f.watch = ? and f.event_id = failed_events.event_id and f.contract_id = failed_events.contract_id)""", heir, watchId, contract, heir));
                transaction.write(
                        Query.of("delete from failed_events where watch = ? and contract_id = ?", watchId, contract));
            }
        }
    }

    public static Query clear(String watchId, RawEvent event) {
        return Query.of(
                "delete from failed_events where watch = ? and contract_id = ? and event_id = ?",
                watchId,
                event.contractId(),
                event.key());
    }

    /** Forgets failures, but not their events. Gives how many. */
    public static long prune(Database database, Instant firstFailedBefore, boolean dryRun) {
        String which = " from failed_events where first_failed_at < ?";
        if (dryRun) {
            return database.read(Query.of("select count(*) as n" + which, firstFailedBefore))
                    .get(0)
                    .number("n");
        }
        long pruned = 0;
        // In short transactions, since pages wait for the same lock.
        for (int batch = PRUNE_BATCH; batch == PRUNE_BATCH; pruned += batch) {
            batch = database.transaction(sql -> {
                ControlTable.lock(sql);
                List<Row> gone = sql.write(Query.of(
                        "delete from failed_events where (watch, event_id, contract_id) in (select watch, event_id, contract_id"
                                + which + " limit ?) returning watch",
                        firstFailedBefore,
                        PRUNE_BATCH));
                sql.write(counted(gone.stream()
                        .collect(Collectors.groupingBy(row -> row.text("watch"), Collectors.summingLong(row -> -1)))));
                return gone.size();
            });
        }
        return pruned;
    }
}
