package io.sorobanrelay.store;

import io.sorobanrelay.stellar.RawEvent;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Events that could not be decoded or applied, each with its reason. */
public final class FailedEventTable {
    /**
     * One failure of one event.
     *
     * @param retryAt when the service tries again by itself; null for an event that could not be decoded
     */
    public record Failure(
            RawEvent event, String reason, @Nullable Instant retryAt) {}

    /** @param decoded whether it was decoded, and so announced, when it arrived */
    public record Failed(RawEvent event, String reason, int failures, boolean decoded) {}

    private FailedEventTable() {}

    public static Query record(Dialect dialect, List<Failure> failures, Instant now) {
        return new BulkInsert<Failure>("failed_events")
                .column("contract_id", "text", failure -> failure.event().contractId())
                .column("event_id", "text", failure -> failure.event().key())
                .column("ledger", "bigint", failure -> failure.event().ledger())
                .column("reason", "text", Failure::reason)
                .column("retry_at", "bigint", Failure::retryAt)
                .column("first_failed_at", "bigint", failure -> now)
                .column("last_failed_at", "bigint", failure -> now)
                .query(dialect, failures, """
                        on conflict (contract_id, event_id) do update set reason = excluded.reason, retry_at = excluded.retry_at,
                        last_failed_at = excluded.last_failed_at, failure_count = failed_events.failure_count + 1""");
    }

    /** In ledger order. The conditions may name the failure as {@code f}. */
    public static List<Failed> oldest(Sql sql, Where where, int limit) {
        // To SQLite, a cross join means to start from the failures rather than scan the events.
        return sql
                .read(where.and("e.contract_id = f.contract_id and e.ledger = f.ledger and e.event_id = f.event_id")
                        .query(
                                "select e.*, f.reason, f.failure_count, f.retry_at from failed_events f cross join events e",
                                "order by f.ledger, f.event_id limit ?",
                                limit))
                .stream()
                .map(row -> new Failed(
                        EventTable.event(row).raw(),
                        row.text("reason"),
                        (int) row.number("failure_count"),
                        row.numberOrNull("retry_at") != null))
                .toList();
    }

    /** The ids of a contract's events in these ledgers that could not be decoded. */
    public static Set<String> undecoded(Sql sql, String contractId, LongSummaryStatistics ledgers) {
        return sql
                .read(Query.of(
                        "select event_id from failed_events where contract_id = ? and ledger between ? and ? and retry_at is null",
                        contractId,
                        ledgers.getMin(),
                        ledgers.getMax()))
                .stream()
                .map(row -> row.text("event_id"))
                .collect(Collectors.toSet());
    }

    public static boolean holds(Sql sql, RawEvent event) {
        return !sql.read(Query.of(
                        "select 1 from failed_events where contract_id = ? and event_id = ?",
                        event.contractId(),
                        event.key()))
                .isEmpty();
    }

    public static Query clear(RawEvent event) {
        return Query.of(
                "delete from failed_events where contract_id = ? and event_id = ?", event.contractId(), event.key());
    }

    /** Forgets failures, but not their events. Gives how many. */
    public static int prune(Sql sql, Instant firstFailedBefore, boolean dryRun) {
        String which = " from failed_events where first_failed_at < ?";
        return sql.write(Query.of(dryRun ? "select 1" + which : "delete" + which + " returning 1", firstFailedBefore))
                .size();
    }
}
