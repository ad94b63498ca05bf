package io.sorobanrelay.table;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Writer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Gives a table its indexes once it has grown to need them and has a quiet moment. Making an index in one go costs a fraction of
 * keeping it up through a backfill, and leaves no bloat behind.
 */
public final class Indexes {
    /** So few rows are searched or sorted in a few milliseconds. */
    static final int FEW_ROWS = 5000;

    /** Rows times indexes. They are made in a second or two, during which commits wait, so a busy table waits no longer than this. */
    private static final int MOST_ENTRIES = 1_000_000;

    /** The same for an event's table, whose entries are bare integers. */
    private static final int MOST_NUMBERS = 5_000_000;

    /** A table that has had fewer new events since the last look is quiet. */
    private static final int BURST = 1000;

    /** While a watch has more to read, a quiet look may only be the wait for its next page. So many take half a minute. */
    private static final int LOOKS_WHILE_BEHIND = 60;

    private final Writer writer;
    private final Predicate<String> hasMoreToRead;

    /** By each table's id. */
    private Map<Long, Look> seen = Map.of();

    /** @param quiet how many looks in a row have found it quiet */
    private record Look(long seq, int quiet) {}

    /** @param hasMoreToRead is given a watch's key */
    public Indexes(Writer writer, Predicate<String> hasMoreToRead) {
        this.writer = writer;
        this.hasMoreToRead = hasMoreToRead;
    }

    public void addWhereQuiet() {
        Map<Long, Look> earlier = seen;
        // At once, so that a table whose indexes could not be made must be seen to be quiet again.
        seen = new HashMap<>();
        for (TableState state : TableStates.unindexed(writer.database(), FEW_ROWS)) {
            long seq = Math.min(state.reader().seq(), state.lastSeq());
            Look before = earlier.get(state.id());
            int quiet = before != null && seq - before.seq() < BURST ? before.quiet() + 1 : 0;
            if (quiet >= LOOKS_WHILE_BEHIND || (quiet > 0 && !hasMoreToRead.test(state.watchKey()))) {
                writer.run(sql -> add(sql, state.id(), state.relation()));
            } else {
                seen.put(state.id(), new Look(seq, quiet));
            }
        }
    }

    /** Must follow whatever changes a table's rows, with how many of them are new. */
    public static void grown(Locked sql, long id, Relation relation, int rows) {
        Query count = Query.of(
                "update table_versions set changes = changes + 1, unindexed_rows = unindexed_rows + ? where id = ? returning unindexed_rows",
                rows,
                id);
        for (Row row : sql.write(count)) {
            if (requireNonNullElse(row.numberOrNull("unindexed_rows"), 0L)
                            * relation.indexes(sql.dialect()).size()
                    > (relation.isDeclared() ? MOST_ENTRIES : MOST_NUMBERS)) {
                add(sql, id, relation);
            }
        }
    }

    static void add(Locked sql, long id, Relation relation) {
        Query mark = Query.of(
                "update table_versions set unindexed_rows = null where id = ? and unindexed_rows is not null returning id",
                id);
        if (!sql.write(mark).isEmpty()) {
            relation.indexes(sql.dialect()).forEach(index -> sql.writeAtLength(Query.of(index)));
        }
    }
}
