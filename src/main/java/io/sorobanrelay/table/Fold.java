package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes a watch's tables through its events. Each version is a {@link Reader}, and so has each event once. */
public final class Fold {
    private static final int KEYS_AT_ONCE = 2000;

    private final Locked sql;
    private final Schema schema;
    private final long watchId;
    private final Map<TableState, Table> current = new LinkedHashMap<>();
    private final Ranges pruned;

    /** @param names of the events that are to come. The other tables cost nothing */
    public Fold(Locked sql, long watchId, Schema schema, List<Table> tables, Set<String> names) {
        this.sql = sql;
        this.schema = schema;
        this.watchId = watchId;
        List<Table> touched = tables.stream()
                .filter(table -> names.stream().anyMatch(table::reads))
                .toList();
        for (TableState state : touched.isEmpty() ? List.<TableState>of() : TableStates.of(sql, watchId)) {
            touched.stream().filter(state::isCurrent).forEach(table -> current.put(state, table));
        }
        pruned = touched.stream().anyMatch(Table::isDeclared)
                ? PrunedEvents.span(sql, watchId, Set.of(), 0)
                : Ranges.NONE;
    }

    /**
     * @param unread the events that each version is to have now
     * @param prepared spares decoding them again, if they are exactly the ones that it was made of
     */
    public void add(Function<Reader, List<StoredEvent>> unread, Changes prepared) {
        current.forEach((state, table) -> {
            List<StoredEvent> events = unread.apply(state.reader());
            if (table.isDeclared()) {
                events = counted(state, events);
            }
            if (prepared.isOf(table, events)) {
                save(state, table, prepared, events);
            } else {
                add(state, table, events);
            }
        });
    }

    /** Among the ledgers that retention has cleared, an event may be one that was counted then and has now been stored again. */
    private List<StoredEvent> counted(TableState state, List<StoredEvent> events) {
        Ranges doubtful = state.ready() ? pruned : Ranges.NONE;
        return events.stream()
                .filter(event -> event.raw().ledger() > state.prunedThrough()
                        && (doubtful.isEmpty() || !doubtful.contains(event.raw().ledger())))
                .toList();
    }

    /** History among the ledgers that retention has cleared is left out of the sums, so they may lack it. */
    public void noteUncounted(List<StoredEvent> history) {
        var ledgers = history.stream()
                .mapToLong(event -> event.raw().ledger())
                .filter(pruned::contains)
                .summaryStatistics();
        if (ledgers.getCount() > 0) {
            TableStates.noteUncounted(sql, watchId, Ranges.of(ledgers.getMin(), ledgers.getMax()));
        }
    }

    private void add(TableState state, Table table, List<StoredEvent> all) {
        List<StoredEvent> events = all.stream()
                .filter(event -> table.reads(String.valueOf(event.name())))
                .toList();
        Changes changes = new Changes(List.of(table));
        events.forEach(event -> changes.add(event.decode(schema)));
        save(state, table, changes, events);
    }

    /** Applies events that could not be decoded until now. Table versions that have already passed these events got nothing from them. */
    public void addMended(List<StoredEvent> mended) {
        current.forEach((state, table) -> add(
                state,
                table,
                mended.stream()
                        .filter(event -> event.seq() <= state.reader().seq()
                                && event.raw().ledger() > state.prunedThrough())
                        .toList()));
    }

    /** For events whose facts may have become known since some version had them. */
    public void settle(List<StoredEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        current.forEach((state, table) -> {
            Map<Long, Set<String>> lacked = WaitTable.take(sql, watchId, state.id(), events);
            List<StoredEvent> waited = events.stream()
                    .filter(event -> lacked.containsKey(event.seq()))
                    .toList();
            Changes changes = new Changes(List.of(table));
            for (StoredEvent event : waited) {
                changes.undo(event.decode(schema.lacking(requireNonNull(lacked.get(event.seq())))));
                changes.add(event.decode(schema));
            }
            if (!waited.isEmpty() && !table.isDeclared()) {
                delete(sql, TableStates.made(sql, state), List.copyOf(lacked.keySet()));
            }
            save(state, table, changes, waited);
            if (!waited.isEmpty()) {
                ChangedRows.release(sql, state);
            }
        });
    }

    /**
     * For movements whose other end has turned out to be watched too.
     *
     * @param redirected each event as it was, and as it is now
     */
    public void redirect(Map<StoredEvent, StoredEvent> redirected) {
        current.forEach((state, table) -> {
            List<StoredEvent> before = redirected.keySet().stream()
                    .filter(event -> event.seq() <= state.reader().seq()
                            && event.raw().ledger() > state.prunedThrough()
                            && table.events().contains(String.valueOf(event.name())))
                    .toList();
            List<StoredEvent> now = before.stream()
                    .map(event -> requireNonNull(redirected.get(event)))
                    .toList();
            if (!before.isEmpty() && !table.isDeclared()) {
                delete(
                        sql,
                        TableStates.made(sql, state),
                        before.stream().map(StoredEvent::seq).toList());
                add(state, table, now);
            } else if (!before.isEmpty() && table.readsDirection()) {
                Changes changes = new Changes(List.of(table));
                before.forEach(event -> changes.retract(event.decode(schema)));
                now.forEach(event -> changes.add(event.decode(schema)));
                save(state, table, changes, now);
                if (table.layout().deletes()
                        || table.layout().columns().stream()
                                .map(Column::role)
                                .anyMatch(role -> role != Column.Role.KEY && role != Column.Role.SUM)) {
                    TableStates.rebuildIfPossible(sql, state, table);
                }
            }
        });
    }

    /** Deletes the rows of these events from an event's own table. */
    public static void delete(Locked sql, Relation relation, List<Long> seqs) {
        sql.write(new Where().oneOf(sql.dialect(), "seq", seqs).query("delete from " + relation.name(), ""));
    }

    private void save(TableState state, Table table, Changes changes, List<StoredEvent> events) {
        List<Cells> cells = changes.cells(table);
        List<Changes.Fields> rows = changes.fields(table);
        if (!cells.isEmpty()) {
            Relation relation = TableStates.made(sql, state);
            RowChanges log = RowChanges.of(state, cells.size());
            int added = Lists.batches(cells, KEYS_AT_ONCE).stream()
                    .mapToInt(some -> merge(state.id(), relation, some, log))
                    .sum();
            sql.write(ChangedRows.add(
                    sql.dialect(), state, cells.stream().map(Cells::key).toList()));
            Indexes.grown(sql, state.id(), relation, added);
            log.save(sql, state.id());
        } else if (!rows.isEmpty()) {
            Relation relation = TableStates.made(sql, state);
            append(relation, rows, events);
            Indexes.grown(sql, state.id(), relation, rows.size());
        }
        WaitTable.add(
                sql,
                changes.unsettled(table).entrySet().stream()
                        .map(one -> new WaitTable.Wait(state.id(), events.get(one.getKey()), one.getValue()))
                        .toList());
        sql.write(ChangedRows.hold(state.id(), changes.unsettledRows(table)));
    }

    private void append(Relation relation, List<Changes.Fields> rows, List<StoredEvent> events) {
        List<Column> columns = relation.layout().columns();
        Set<String> addresses = new HashSet<>();
        for (Changes.Fields row : rows) {
            for (int i = 0; i < columns.size(); i++) {
                JsonNode value = row.values().get(i);
                if (value != null && relation.isNumbered(columns.get(i))) {
                    addresses.add(value.asText());
                }
            }
        }
        BulkWrite<Changes.Fields> write = new BulkWrite<Changes.Fields>(relation.name())
                .column("seq", "bigint", row -> events.get(row.event()).seq());
        sql.write(relation.withValues(
                        write, sql.dialect(), (row, i) -> row.values().get(i), AddressTable.ids(sql, addresses))
                .fresh(sql.dialect(), rows));
    }

    /** Gives how many rows are new. */
    private int merge(long version, Relation relation, List<Cells> changes, RowChanges log) {
        Dialect dialect = sql.dialect();
        String head = "select *, " + dialect.place() + " from " + relation.name();
        Map<String, Row> stored = sql
                .read(new Where()
                        .byKey(
                                dialect,
                                head,
                                Relation.KEY,
                                changes.stream().map(Cells::key).toList()))
                .stream()
                .collect(Collectors.toMap(row -> row.text(Relation.KEY), row -> row));
        Map<String, String> removals = relation.layout().deletes() ? removals(version, changes) : Map.of();
        List<Cells> added = new ArrayList<>();
        List<Cells> changed = new ArrayList<>();
        List<Cells> emptied = new ArrayList<>();
        for (Cells change : changes) {
            Row row = stored.get(change.key());
            Cells whole =
                    row == null ? change : Cells.stored(relation.layout(), row).plus(change);
            boolean gone =
                    whole.removedAt(removals.getOrDefault(change.key(), "")).isGone();
            (gone ? emptied : row == null ? added : changed).add(whole);
            if (log.isKept()) {
                log.add(row == null ? null : Cells.stored(relation.layout(), row), gone ? null : whole);
            }
        }
        BulkWrite<Cells> write = relation.write(dialect);
        sql.write(write.update(
                dialect,
                changed,
                List.of(Relation.KEY),
                cells -> requireNonNull(stored.get(cells.key())).textOrNull("place")));
        sql.write(write.fresh(dialect, added));
        sql.write(relation.delete(emptied.stream().map(Cells::key).toList()));
        return added.size();
    }

    /** Gives where each of these rows was last removed before, and notes the later removals among the changes. */
    private Map<String, String> removals(long version, List<Cells> changes) {
        Map<String, String> before = sql
                .read(new Where()
                        .and("version = ?", version)
                        .byKey(
                                sql.dialect(),
                                "select * from removed_rows",
                                Relation.KEY,
                                changes.stream().map(Cells::key).toList()))
                .stream()
                .collect(Collectors.toMap(row -> row.text(Relation.KEY), row -> row.text("place")));
        BulkWrite<Cells> write = new BulkWrite<Cells>("removed_rows")
                .column("version", "bigint", cells -> version)
                .column(Relation.KEY, "text", Cells::key)
                .column("place", "text", Cells::removed);
        sql.write(write.query(
                sql.dialect(),
                changes.stream()
                        .filter(cells -> cells.removed().compareTo(before.getOrDefault(cells.key(), "")) > 0)
                        .toList(),
                write.replacing("version, row_key")));
        return before;
    }
}
