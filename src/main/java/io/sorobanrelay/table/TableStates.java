package io.sorobanrelay.table;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.PrunedEvents;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The versions of every table. Write only with the control row locked. */
public final class TableStates {
    private static final String DROP = "update table_states set dropped = true, followed = false, ready = false where ";
    private static final int SWEPT_AT_ONCE = 5000;

    private TableStates() {}

    public static List<TableState> all(Sql sql) {
        return sql
                .read(Query.of("select t.*, last_seq from table_states t, control where not dropped order by t.id"))
                .stream()
                .map(TableState::of)
                .toList();
    }

    /** Begins a new version of each table that has changed. */
    public static void settle(Sql transaction, List<Tabled> watches) {
        List<TableState> unnamed = new ArrayList<>(all(transaction));
        for (Tabled watch : watches) {
            for (Table table : watch.tables()) {
                List<TableState> versions = unnamed.stream()
                        .filter(state -> state.isOf(watch, table))
                        .toList();
                unnamed.removeAll(versions);
                settle(transaction, watch, table, versions);
            }
        }
        // One that could not be built again is kept, in case its removal was a slip.
        for (TableState state : unnamed) {
            boolean irreplaceable = state.ready()
                    && PrunedEvents.lastLedger(transaction, state.watchId(), Set.of(), 0) > state.prunedThrough();
            transaction.write(Query.of(
                    (irreplaceable ? "update table_states set followed = false where " : DROP) + "id = ?", state.id()));
        }
    }

    private static void settle(Sql sql, Tabled watch, Table table, List<TableState> versions) {
        boolean exists = false;
        TableState served = null;
        for (TableState state : versions) {
            boolean current = state.hasRulesOf(watch, table);
            // While it was not followed, retention did not wait for it.
            boolean lacks = current
                    && PrunedEvents.lastLedger(sql, state.watchId(), table.events(), state.foldedSeq())
                            > state.prunedThrough()
                    && !isFollowed(sql, state);
            if (!state.ready() && (lacks || !current)) {
                sql.write(Query.of(DROP + "id = ?", state.id()));
            } else {
                exists |= current;
                served = state.ready() ? state : served;
                sql.write(Query.of(
                        "update table_states set followed = ?, blocked = ?, layout = ? where id = ?",
                        !lacks,
                        lacks,
                        current ? table.layout().json() : state.layoutJson(),
                        state.id()));
            }
        }
        if (exists) {
            return;
        }
        long lost = PrunedEvents.lastLedger(sql, watch.watchId(), table.events(), 0);
        if (served != null && lost > served.prunedThrough()) {
            sql.write(Query.of("update table_states set blocked = true where id = ?", served.id()));
            return;
        }
        List<Row> first = sql.read(watch.events()
                .where(false)
                .query("select ledger from " + watch.events().table(), "order by ledger limit 1"));
        // Schema 1 did not record which events it had deleted. A reset sets the same mark, and costs no other watch
        // anything.
        long unrecorded =
                sql.read(Query.of("select pruned_seq from control")).get(0).number("pruned_seq");
        if (!first.isEmpty()
                && unrecorded > 0
                && sql.read(Query.of("select 1 from retired_contracts limit 1")).isEmpty()) {
            lost = Math.max(lost, first.get(0).number("ledger") - 1);
        }
        lost = Math.max(lost, beforeReading(sql, watch, first));
        sql.write(Query.of(
                "insert into table_states (contract, name, watch, fingerprint, layout, folded_seq, pruned_through, ready) values (?, ?, ?, ?, ?, ?, ?, ?)",
                watch.contract(),
                table.name().toLowerCase(Locale.ROOT),
                watch.watchId(),
                table.fingerprint(),
                table.layout().json(),
                first.isEmpty() ? ControlTable.lastSeq(sql) : 0,
                lost,
                first.isEmpty() && served == null && !watch.events().isGroup()));
    }

    private static boolean isFollowed(Sql sql, TableState state) {
        return sql.read(Query.of("select followed from table_states where id = ?", state.id()))
                .get(0)
                .flag("followed");
    }

    /** Another watch may have stored some of the events before this one's start, and a part of them would only falsify a sum. */
    private static long beforeReading(Sql sql, Tabled watch, List<Row> firstEvent) {
        for (Row row : sql.read(
                Query.of("select first_ledger, rpc_cursor from contracts where contract_id = ?", watch.watchId()))) {
            Long first = row.numberOrNull("first_ledger");
            if (first != null) {
                return watch.discovers() ? 0 : first - 1;
            }
            // It began at a cursor that was handed to it.
            EventId cursor = EventId.parse(row.textOrNull("rpc_cursor"));
            return firstEvent.isEmpty()
                    ? (cursor == null ? 0 : cursor.ledger())
                    : firstEvent.get(0).number("ledger") - 1;
        }
        return 0;
    }

    /**
     * After the watch's first ledger has moved. Events that are already stored in between do not come again, so those call for a rebuild.
     *
     * @param between the ledgers that it gains or loses
     */
    public static void beginAt(Sql transaction, Tabled watch, long ledger, Ranges between) {
        boolean rebuild = !watch.discovers()
                && !transaction
                        .read(watch.events()
                                .where(false)
                                .and("ledger between ? and ?", between.first(), between.last())
                                .query("select 1 from " + watch.events().table(), "limit 1"))
                        .isEmpty();
        transaction.write(
                rebuild
                        ? Query.of("update table_states set fingerprint = '' where watch = ?", watch.watchId())
                        : Query.of(
                                "update table_states set pruned_through = ? where watch = ? and pruned_through between ? and ?",
                                ledger - 1,
                                watch.watchId(),
                                between.first() - 1,
                                between.last()));
    }

    /** History among ledgers that retention has cleared is not folded, since it may have been before. So the sums may lack it. */
    public static void noteUncounted(Sql transaction, Tabled watch, Collection<DecodedEvent> history) {
        if (watch.tables().isEmpty()) {
            return;
        }
        var ledgers = history.stream()
                .map(DecodedEvent::raw)
                .filter(PrunedEvents.mayHaveDeleted(transaction, watch.watchId()))
                .mapToLong(RawEvent::ledger)
                .summaryStatistics();
        if (ledgers.getCount() > 0) {
            transaction.write(Query.of(
                    """
                    update table_states set uncounted_from = case when uncounted_from between 1 and ? then uncounted_from else ? end,
                    uncounted_to = case when uncounted_to > ? then uncounted_to else ? end where watch = ?""", ledgers.getMin(), ledgers.getMin(), ledgers.getMax(), ledgers.getMax(), watch.watchId()));
        }
    }

    static Query folded(TableState state, long seq) {
        return Query.of("update table_states set folded_seq = ? where id = ?", seq, state.id());
    }

    /** It is served from now on, in place of the version before. */
    public static void finish(Sql transaction, TableState state) {
        transaction.write(
                Query.of(DROP + "contract = ? and name = ? and id <> ?", state.contract(), state.name(), state.id()));
        transaction.write(Query.of("update table_states set ready = true where id = ?", state.id()));
    }

    public static Query forget(String watchId) {
        return Query.of(DROP + "watch = ?", watchId);
    }

    public static List<Long> dropped(Sql sql) {
        return sql.read(Query.of("select id from table_states where dropped")).stream()
                .map(row -> row.number("id"))
                .toList();
    }

    /** Deletes some rows of a version that was dropped, and says whether there may be more. */
    public static boolean sweep(Sql transaction, long id) {
        List<Row> last = transaction.read(Query.of(
                "select row_key from table_rows where table_id = ? order by row_key limit 1 offset ?",
                id,
                SWEPT_AT_ONCE));
        transaction.write(new Where()
                .and("table_id = ?", id)
                .ifGiven("row_key < ?", last.isEmpty() ? null : last.get(0).text("row_key"))
                .query("delete from table_rows", ""));
        if (last.isEmpty()) {
            transaction.write(Query.of("delete from table_states where id = ?", id));
        }
        return !last.isEmpty();
    }
}
