package io.sorobanrelay.store;

import io.sorobanrelay.stellar.RawEvent;
import java.time.Instant;
import java.util.List;

/** Events that could not be decoded or applied, each with its reason. */
public final class FailedEventTable {
    /** One failure of one event. */
    public record Failure(RawEvent event, String reason) {}

    private FailedEventTable() {}

    public static Query record(Dialect dialect, List<Failure> failures, Instant now) {
        return new BulkInsert<Failure>("failed_events")
                .column("contract_id", "text", failure -> failure.event().contractId())
                .column("event_id", "text", failure -> failure.event().key())
                .column("ledger", "bigint", failure -> failure.event().ledger())
                .column("reason", "text", Failure::reason)
                .column("first_failed_at", "bigint", failure -> now)
                .column("last_failed_at", "bigint", failure -> now)
                .query(dialect, failures, """
                        on conflict (contract_id, event_id) do update set reason = excluded.reason,
                            last_failed_at = excluded.last_failed_at, failure_count = failed_events.failure_count + 1""");
    }
}
