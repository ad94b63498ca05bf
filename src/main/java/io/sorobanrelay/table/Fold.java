package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Lists;
import io.sorobanrelay.event.EventSlice;
import io.sorobanrelay.event.PrunedEvents;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Takes a table through its watch's stored events. It goes by their seq, so each counts once, whoever stored it and in whatever
 * order. Use it only with the control row locked.
 */
public record Fold(Sql transaction, Tabled watch, Table table, TableState state) {
    private static final int EVENTS_AT_ONCE = 2000;
    private static final int BYTES_AT_ONCE = 4 << 20;

    /** Bounds one query for a quiet watch among busy ones. */
    private static final int SEQS_AT_ONCE = 20_000;

    private static final int KEYS_AT_ONCE = 2000;

    /**
     * Brings a watch's tables up to the events that a transaction has just stored, apart from any that is being built or is far behind.
     */
    public static void stored(Sql transaction, Tabled watch, Changes ready) {
        for (TableState state : watch.tables().isEmpty() ? List.<TableState>of() : TableStates.all(transaction)) {
            watch.tables().stream()
                    .filter(table -> state.ready()
                            && state.isCurrent(watch, table)
                            && state.foldedSeq() < state.lastSeq()
                            && !state.lags())
                    .forEach(table -> new Fold(transaction, watch, table, state).all(state.lastSeq(), ready));
        }
    }

    /** Takes in the next few, and says whether it has them all now. */
    public boolean some(long lastSeq) {
        long folded = step(state.foldedSeq(), lastSeq, counts());
        transaction.write(TableStates.folded(state, folded));
        return folded == lastSeq;
    }

    /** @param ready spares reading the events again, if they are exactly the ones that it was made of */
    public void all(long lastSeq, Changes ready) {
        Set<String> keys = new HashSet<>(watch.events().storedKeys(transaction, state.foldedSeq(), lastSeq));
        Predicate<RawEvent> counts = counts();
        boolean same = keys.size() == ready.events().size()
                && ready.events().stream().allMatch(event -> keys.remove(event.globalKey()) && counts.test(event));
        ready.of(table).filter(any -> same).ifPresentOrElse(this::save, () -> {
            for (long folded = state.foldedSeq(); folded < lastSeq; ) {
                folded = step(folded, lastSeq, counts);
            }
        });
        transaction.write(TableStates.folded(state, lastSeq));
    }

    private long step(long after, long lastSeq, Predicate<RawEvent> counts) {
        long end = Math.min(lastSeq, after + SEQS_AT_ONCE);
        EventSlice slice =
                EventSlice.of(transaction.read(watch.events().stored(after, end, EVENTS_AT_ONCE, BYTES_AT_ONCE)));
        Changes changes = new Changes(List.of(table));
        slice.events().stream()
                .map(StoredEvent::raw)
                .filter(counts)
                .map(watch.schema()::decode)
                .forEach(changes::add);
        save(changes.of(table).orElseThrow());
        return slice.more() ? slice.last().seq() : end;
    }

    /** What retention has deleted can be stored again, under a new seq, by a rewind or by another watch's history. */
    private Predicate<RawEvent> counts() {
        Predicate<RawEvent> counted = PrunedEvents.mayHaveDeleted(transaction, watch.watchId());
        return event -> event.ledger() > state.prunedThrough() && !(state.ready() && counted.test(event));
    }

    private void save(List<Cells> changes) {
        Lists.batches(changes, KEYS_AT_ONCE).forEach(this::saveSome);
    }

    private void saveSome(List<Cells> changes) {
        Layout layout = table.layout();
        Dialect dialect = transaction.dialect();
        String head = "select row_key, cells, " + dialect.place() + " from table_rows";
        Map<String, Row> stored = transaction
                .read(new Where()
                        .and("table_id = ?", state.id())
                        .byKey(
                                dialect,
                                head,
                                "row_key",
                                changes.stream().map(Cells::key).toList()))
                .stream()
                .collect(Collectors.toMap(row -> row.text("row_key"), row -> row));
        List<Cells> added = new ArrayList<>();
        List<Cells> changed = new ArrayList<>();
        for (Cells change : changes) {
            Row row = stored.get(change.key());
            if (row == null) {
                added.add(change);
            } else {
                changed.add(Cells.stored(layout, row).plus(change));
            }
        }
        BulkWrite<Cells> write = new BulkWrite<Cells>("table_rows")
                .column("table_id", "bigint", cells -> state.id())
                .column("row_key", "text", Cells::key)
                .column("cells", "text", Cells::json);
        for (int i = 0; i < layout.columns().size(); i++) {
            int index = i;
            String sortColumn = layout.sortColumn(layout.columns().get(i));
            if (!sortColumn.equals("row_key")) {
                write.column(sortColumn, "text", cells -> cells.sortForm(index));
            }
        }
        transaction.write(write.update(
                dialect,
                changed,
                List.of("table_id", "row_key"),
                cells -> requireNonNull(stored.get(cells.key())).textOrNull("place")));
        transaction.write(write.fresh(dialect, added));
    }
}
