package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import java.time.Instant;

/**
 * The record of an outage: ledgers that expired from the RPC before a watch had read them, whether or not it has since. Both ends
 * are included.
 *
 * @param cursorLedger the ledger of the cursor that was refused
 */
public record Gap(long watchId, long from, long to, long cursorLedger, Instant foundAt) {
    static Gap of(Row row) {
        return new Gap(
                row.number("watch"),
                row.number("from_ledger"),
                row.number("to_ledger"),
                row.number("cursor_ledger"),
                row.instant("found_at"));
    }

    static void copy(Locked transaction, long watchId, long heir) {
        transaction.write(Query.of("""
                insert into gaps (watch, from_ledger, to_ledger, cursor_ledger, found_at)
                select ?, from_ledger, to_ledger, cursor_ledger, found_at from gaps where watch = ?
                on conflict (watch, from_ledger) do update set to_ledger = excluded.to_ledger
                where gaps.to_ledger < excluded.to_ledger""", heir, watchId));
    }

    public long ledgers() {
        return to - from + 1;
    }

    /** Says whether it is a new gap. A floor that rises again before the first page is the same gap, grown. */
    boolean record(Locked transaction) {
        String grow = "update gaps set to_ledger = ?, found_at = ? where watch = ? and to_ledger = ? returning 1";
        if (!transaction.write(Query.of(grow, to, foundAt, watchId, from - 1)).isEmpty()) {
            return false;
        }
        transaction.write(Query.of("""
        insert into gaps (watch, from_ledger, to_ledger, cursor_ledger, found_at) values (?, ?, ?, ?, ?)
        on conflict (watch, from_ledger) do update set to_ledger = excluded.to_ledger, found_at = excluded.found_at
            where gaps.to_ledger < excluded.to_ledger""", watchId, from, to, cursorLedger, foundAt));
        return true;
    }
}
