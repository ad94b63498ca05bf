package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.chain.Position;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.TableStates;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Where each watch's history begins. Every ledger from its first to its position has either been read or is listed as missing. */
public final class StartLedgers {
    private StartLedgers() {}

    /**
     * Brings a watch's start to its definition's, once its members are listed.
     *
     * @param horizon the ledger before which retention would delete whatever was read; 0 if it deletes nothing
     */
    public static void settle(Locked sql, Catalog catalog, Watch watch, long id, long horizon) {
        StoredWatch row = WatchTable.get(sql, id);
        long pruned = PrunedEvents.lastLedger(sql, id, Set.of(), 0);
        // A half-written file may lack its startLedger. Tables that can no longer be built again are not given up for
        // that.
        long start = watch.startLedger() == null && pruned > 0
                ? Math.min(row.defaultStart(), firstLedger(sql, row))
                : start(watch, row);
        Optional<Watch> factory = catalog.factory(watch);
        // A discovered contract is read from the ledger that named it.
        long earliest = Math.min(
                start,
                factory.map(one -> one.scope().discovery() == null
                                ? start(one, WatchTable.find(sql, one.key()).orElseThrow())
                                : 0)
                        .orElse(start));
        // A table has counted what retention has deleted, and would count it again. A factory's oldest events still
        // name contracts.
        long kept = horizon == 0 || catalog.discoverers().containsKey(watch.key()) ? 0 : Math.max(horizon, pruned + 1);
        // A member that comes from another watch may have news from before this one began.
        for (Need need : MissingTable.of(sql, id)) {
            earliest = need.isLate() ? Math.min(earliest, need.ledgers().first()) : earliest;
        }
        sql.write(WatchTable.set(id, "wanted_from = ?", Math.max(kept, earliest)));
        if (watch.startLedger() != null && !watch.scope().listed().isEmpty()) {
            Ranges earlier = Ranges.of(Math.max(start, kept), firstLedger(sql, row) - 1);
            MissingTable.add(sql, Need.history(id, row.everyone(), earlier));
            lower(sql, watch, id, earlier);
        }
        if (factory.isEmpty()) {
            raise(sql, watch, WatchTable.get(sql, id), Math.min(start, row.defaultStart()));
        }
    }

    private static long start(Watch watch, StoredWatch row) {
        return requireNonNullElse(watch.startLedger(), row.defaultStart());
    }

    /** One that began at a cursor which was handed to it has none on record, and may have begun within a ledger. */
    private static long firstLedger(Sql sql, StoredWatch row) {
        long position = requireNonNullElse(row.state().position().knownLedger(), 0L);
        return requireNonNullElseGet(
                row.firstLedger(),
                () -> 1
                        + Math.min(
                                position, EventLog.firstLedger(sql, row.id(), 0).orElse(position)));
    }

    /** The ledger from which a new table has all of a watch's events. */
    public static long wholeFrom(Sql sql, Watch watch, StoredWatch row) {
        OptionalLong firstEvent = EventLog.firstLedger(sql, row.id(), 0);
        Long recorded = row.firstLedger();
        long read = recorded == null
                ? firstEvent.orElse(row.readThrough().ledger() + 1)
                : watch.scope().discovery() == null ? recorded : 0;
        // Schema 1 did not record which events it had deleted. A reset sets the same mark, and costs no other watch
        // anything.
        boolean unrecorded = sql.exists(
                Query.of(
                        "select 1 from control where pruned_seq > 0 and not exists (select 1 from watches where retired_at is not null)"));
        return Math.max(read, unrecorded ? firstEvent.orElse(0) : 0);
    }

    private static void lower(Locked sql, Watch watch, long id, Ranges earlier) {
        if (!earlier.isEmpty()) {
            begin(sql, watch, id, earlier.first(), earlier);
            sql.write(Query.of(
                    "update members set lacked = case when lacked = '' then '' else lacked || ',' end || ? where watch = ? and left_at is not null",
                    earlier.text(),
                    id));
        }
    }

    /** A start that is raised before all was read from the old one takes the watch past the last hole, so that its sums are whole. */
    private static void raise(Locked sql, Watch watch, StoredWatch row, long start) {
        Long first = row.firstLedger();
        List<Need> needs = MissingTable.of(sql, row.id());
        Ranges unread = Need.ledgers(needs.stream()
                        .filter(need -> need.cohorts().first() == 0 && need.purpose() == Need.Purpose.HISTORY)
                        .toList())
                .below(start);
        if (first != null && !unread.from(first).isEmpty()) {
            MissingTable.remove(
                    sql,
                    needs.stream()
                            .map(need -> need.with(Ranges.of(0, unread.last())))
                            .toList());
            begin(sql, watch, row.id(), unread.last() + 1, Ranges.of(first, unread.last()));
        }
    }

    /** @param between the ledgers that it gains or loses */
    private static void begin(Locked sql, Watch watch, long id, long ledger, Ranges between) {
        sql.write(WatchTable.set(id, "first_ledger = ?", ledger));
        boolean hasEvents = EventLog.firstLedger(sql, id, between.first()).orElse(Long.MAX_VALUE) <= between.last();
        TableStates.beginAt(sql, id, ledger, between, hasEvents && watch.scope().discovery() == null);
    }

    /** Called when an operator moves a cursor. Ledgers that the move skips become missing. A move backwards extends the watch's range. */
    public static void moved(Locked sql, Watch watch, StoredWatch before, Position to) {
        Position from = before.state().position();
        if (from.isBefore(to)) {
            Ranges skipped = Ranges.of(
                    from.firstUnread(), requireNonNull(to.readThrough()).ledger());
            MissingTable.add(sql, Need.history(before.id(), before.everyone(), skipped));
            sql.write(WatchTable.jump(before.id()));
        } else if (to.isBefore(from)) {
            lower(
                    sql,
                    watch,
                    before.id(),
                    Ranges.of(to.firstUnread(), requireNonNullElse(before.firstLedger(), 0L) - 1));
        }
    }

    /**
     * A watch that {@code relay backfill} has placed knows the tip without having been polled. Until it is, it is stored up to there,
     * though its cursor stays where its news begins.
     */
    public static void storeAhead(Locked sql, StoredWatch row, Need.Cohorts members) {
        WatchState state = row.state();
        if (state.polledAt() == null
                && state.chainLedger() != null
                && state.position() instanceof Position.FromLedger start) {
            MissingTable.add(sql, Need.history(row.id(), members, Ranges.of(start.ledger(), state.chainLedger())));
        }
    }

    /** As the tip moves on. */
    public static Query wantNoneBefore(long horizon) {
        return Query.of(
                "update watches set wanted_from = ? where wanted_from < ? and id not in (select factory from watches where factory is not null)",
                horizon,
                horizon);
    }
}
