package io.sorobanrelay.table;

import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.table.extent.QueryStanding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The versions of every table. The one that is ready is served while the next is built. */
public final class TableStates {
    private TableStates() {}

    public static List<TableState> all(Sql sql) {
        return select(sql, new Where());
    }

    public static List<TableState> of(Sql sql, long watchId) {
        return select(sql, new Where().and("r.watch = ?", watchId));
    }

    public static List<TableState> declaredBy(Sql sql, Collection<String> watchKeys) {
        return select(
                sql, new Where().and("kind in ('TABLE', 'QUERY', 'POLLED')").ifAny("watch_key", watchKeys));
    }

    /** Those whose changed rows are noted for alerts. */
    public static List<TableState> watched(Sql sql) {
        return select(sql, new Where().and("watched"));
    }

    /** Those that something may have to be done about: the versions that are being built, are blocked or are set aside. */
    public static List<TableState> unsettled(Sql sql) {
        return select(sql, new Where().and("(not ready or blocked or kept_until is not null)"));
    }

    /** The table versions that have more than this many rows and no {@link Indexes} yet. */
    public static List<TableState> unindexed(Sql sql, int rows) {
        return select(sql, new Where().and("unindexed_rows > ?", rows));
    }

    private static List<TableState> select(Sql sql, Where where) {
        return sql
                .read(where.query(
                        "select t.*, r.watch, r.kind, r.name, r.version, r.seq, r.kept_until, watch_key, last_seq"
                                + " from readers r join table_versions t on t.id = r.id join watches w on w.id = r.watch",
                        "order by t.id"))
                .stream()
                .map(TableState::of)
                .toList();
    }

    /** Changes whenever a view would. */
    public static List<Object> stamp(Sql sql) {
        return List.copyOf(sql.one(
                        Query.of(
                                "select count(*) as n, coalesce(sum(id), 0) as ids, (select count(*) from table_versions) as versions from table_versions where ready"))
                .columns()
                .values());
    }

    /**
     * Begins a new version of each of a watch's tables that has changed, and sets aside those that it no longer has.
     *
     * @param readFrom the first ledger from which the watch has all its events
     * @param whole false while it is yet to adopt events from other watches
     */
    public static void settle(Locked sql, long watchId, List<Table> tables, long readFrom, boolean whole, Instant now) {
        List<TableState> unnamed = new ArrayList<>(of(sql, watchId));
        for (Table table : tables) {
            List<TableState> versions =
                    unnamed.stream().filter(state -> state.isOf(table)).toList();
            unnamed.removeAll(versions);
            TableState served = TableStates.served(versions, table).orElse(null);
            boolean exists = false;
            for (TableState state : versions) {
                if (state.equals(served) || !state.ready()) {
                    exists |= resume(sql, state, table);
                } else {
                    supersede(sql, state, now);
                }
            }
            if (!exists) {
                begin(sql, watchId, table, served, readFrom, whole);
            }
        }
        unnamed.forEach(state -> Readers.setAside(sql, state.id(), now.plus(SetAside.TERM)));
    }

    /** Of one watch's versions. */
    public static Optional<TableState> served(List<TableState> states, Table table) {
        return states.stream()
                .filter(state -> state.ready() && state.isOf(table))
                .min(Comparator.comparing((TableState state) ->
                                !table.hasVersion(state.reader().version()))
                        .thenComparing(state -> state.reader().isSetAside())
                        .thenComparing(state -> -state.reader().seq())
                        .thenComparing(state -> -state.id()));
    }

    /** Says whether it is the table's version, so that no other is to be built. */
    private static boolean resume(Locked sql, TableState state, Table table) {
        Reader reader = state.reader();
        boolean same = table.hasVersion(reader.version());
        boolean lacks = same
                && table.kind() == Reader.Kind.TABLE
                && !table.refills()
                && reader.isSetAside()
                && PrunedEvents.lastLedger(sql, reader.watchId(), table.events(), reader.seq()) > state.prunedThrough();
        if (!state.ready() && (lacks || !same)) {
            drop(sql, state);
            return false;
        }
        if (table.kind() == Reader.Kind.POLLED && reader.isSetAside()) {
            sql.write(QueryStanding.NONE.save(state.id()));
        }
        if (same && !lacks) {
            Readers.resume(sql, state.id(), table.version());
        } else if (!same) {
            // So that it can catch up if the edit is undone.
            Readers.setAside(sql, state.id(), Readers.FOR_GOOD);
            sql.write(Readers.keep(state.id(), Readers.FOR_GOOD));
        }
        sql.write(Query.of(
                "update table_versions set blocked = ?, layout = ? where id = ?",
                lacks,
                same && table.query() == null ? table.layout().json() : state.layoutJson(),
                state.id()));
        return same;
    }

    private static void begin(
            Locked sql, long watchId, Table table, @Nullable TableState served, long readFrom, boolean whole) {
        if (!table.kind().readsEvents()) {
            insert(sql, watchId, table, table.layout(), 0, false);
            return;
        }
        long lost =
                table.isDeclared() && !table.refills() ? PrunedEvents.lastLedger(sql, watchId, table.events(), 0) : 0;
        if (served != null && lost > served.prunedThrough()) {
            sql.write(Query.of("update table_versions set blocked = true where id = ?", served.id()));
            return;
        }
        // A sum of some of the events before the watch's start, which it has adopted, would only be false.
        long from = table.isDeclared() ? Math.max(lost, readFrom - 1) : 0;
        insert(
                sql,
                watchId,
                table,
                table.layout(),
                from,
                whole && served == null && EventLog.firstLedger(sql, watchId, 0).isEmpty());
    }

    private static long insert(
            Locked sql, long watchId, Table table, Layout layout, long prunedThrough, boolean ready) {
        long id = Readers.add(sql, watchId, table.kind(), table.readerName(), table.version());
        sql.write(Query.of(
                "insert into table_versions (id, layout, pruned_through, ready) values (?, ?, ?, ?)",
                id,
                layout.json(),
                prunedThrough,
                ready));
        return id;
    }

    /** An empty version for a query's result that has these columns. It has its indexes at once, since making them later would hold up commits. */
    public static TableState beginResult(Locked sql, long watchId, Table table, Layout layout) {
        of(sql, watchId).stream()
                .filter(state -> state.isOf(table) && !state.ready())
                .forEach(state -> drop(sql, state));
        TableState state =
                withId(sql, insert(sql, watchId, table, layout, 0, false)).get(0);
        Indexes.add(sql, state.id(), made(sql, state));
        return withId(sql, state.id()).get(0);
    }

    /** One version, unless it has been dropped. */
    public static List<TableState> withId(Sql sql, long id) {
        return select(sql, new Where().and("t.id = ?", id));
    }

    /** Starts building a fresh copy of this version, unless a build is under way or retention has deleted events that it needs. */
    static void rebuildIfPossible(Locked sql, TableState state, Table table) {
        long watchId = state.reader().watchId();
        if (of(sql, watchId).stream().noneMatch(other -> other.isOf(table) && !other.ready())
                && PrunedEvents.lastLedger(sql, watchId, table.events(), 0) <= state.prunedThrough()) {
            insert(sql, watchId, table, table.layout(), state.prunedThrough(), false);
        }
    }

    /** Creates the version's SQL table if it has none. That waits until the table is needed, because one transaction can create only so many. */
    public static Relation made(Locked sql, TableState state) {
        Relation known = state.relation();
        if (known.isMade()) {
            return known;
        }
        for (Row row : sql.read(
                Query.of("select relation from table_versions where id = ? and relation is not null", state.id()))) {
            return new Relation(row.text("relation"), known.layout(), known.isDeclared());
        }
        Relation made = Relation.make(sql, state.id(), known.layout(), known.isDeclared());
        sql.write(Query.of("update table_versions set relation = ? where id = ?", made.name(), state.id()));
        return made;
    }

    /**
     * After the watch's first ledger has moved. Events that are already stored in between do not come again, so those call for a rebuild.
     *
     * @param between the ledgers that it gains or loses
     */
    public static void beginAt(Locked sql, long watchId, long ledger, Ranges between, boolean rebuild) {
        sql.write(
                rebuild
                        ? Readers.outdate(watchId, Reader.Kind.TABLE)
                        : declared(watchId)
                                .and("pruned_through between ? and ?", between.first() - 1, between.last())
                                .query("update table_versions set pruned_through = " + (ledger - 1), ""));
    }

    static void noteUncounted(Locked sql, long watchId, Ranges ledgers) {
        noteUncounted(sql, of(sql, watchId), ledgers);
    }

    /** For one version, whose events retention has deleted while they waited for a fact. */
    public static void noteLost(Locked sql, WaitTable.Lost lost) {
        List<TableState> states = withId(sql, lost.reader());
        noteUncounted(sql, states, lost.ledgers());
        states.forEach(state -> ChangedRows.release(sql, state));
    }

    private static void noteUncounted(Locked sql, List<TableState> states, Ranges ledgers) {
        for (TableState state : states) {
            Ranges all = state.uncounted().plus(ledgers);
            sql.write(Query.of(
                    "update table_versions set uncounted_from = ?, uncounted_to = ? where id = ?",
                    all.first(),
                    all.last(),
                    state.id()));
        }
    }

    private static Where declared(long watchId) {
        return new Where().and("id in (select id from readers where watch = ? and kind = 'TABLE')", watchId);
    }

    /** It is served from now on, in place of the version before. */
    public static void finish(Locked sql, TableState state, Instant now) {
        of(sql, state.reader().watchId()).stream()
                .filter(other -> other.id() != state.id()
                        && other.reader().kind() == state.reader().kind()
                        && other.reader().name().equals(state.reader().name()))
                .forEach(other -> {
                    if (other.reader().version().equals(state.reader().version())) {
                        drop(sql, other);
                    } else {
                        supersede(sql, other, now);
                    }
                });
        sql.write(Query.of("update table_versions set ready = true where id = ?", state.id()));
    }

    /** Another version is served now. That may come of a half-written file, so sums that could not be made again are kept. */
    private static void supersede(Locked sql, TableState state, Instant now) {
        if (isIrreplaceable(sql, state)) {
            Readers.setAside(sql, state.id(), now.plus(SetAside.TERM));
            sql.write(Query.of("update table_versions set blocked = false where id = ?", state.id()));
        } else {
            drop(sql, state);
        }
    }

    private static boolean isIrreplaceable(Sql sql, TableState state) {
        return state.ready()
                && state.reader().kind() == Reader.Kind.TABLE
                && PrunedEvents.lastLedger(sql, state.reader().watchId(), Set.of(), 0) > state.prunedThrough();
    }

    /** Whether a version that was set aside is no longer worth keeping. One that could not be built again always is. */
    public static boolean hasExpired(Sql sql, TableState state, Instant now) {
        Instant until = state.reader().keptUntil();
        return until != null && until.isBefore(now) && !isIrreplaceable(sql, state);
    }

    /** Its SQL table goes once no view stands on it. */
    public static void drop(Locked sql, TableState state) {
        sql.write(Query.of("delete from table_versions where id = ?", state.id()));
        sql.write(Query.of("delete from removed_rows where version = ?", state.id()));
        sql.write(Query.of("delete from waiting_rows where version = ?", state.id()));
        sql.write(ChangedRows.forget(state.id()));
        sql.write(RowChanges.forget(state.id()));
        sql.write(WaitTable.forget(state.id()));
        sql.write(Readers.delete(state.id()));
    }
}
