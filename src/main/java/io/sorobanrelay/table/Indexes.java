package io.sorobanrelay.table;

import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Writer;
import java.util.HashMap;
import java.util.Map;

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

    private final Writer writer;

    /** By id, the seq that each table had come to at the last look. */
    private Map<Long, Long> seen = Map.of();

    public Indexes(Writer writer) {
        this.writer = writer;
    }

    public void addWhereQuiet() {
        Map<Long, Long> now = new HashMap<>();
        for (TableState state : TableStates.unindexed(writer.database(), FEW_ROWS)) {
            long seq = Math.min(state.reader().seq(), state.lastSeq());
            Long before = seen.get(state.id());
            now.put(state.id(), seq);
            if (before != null && seq - before < BURST) {
                writer.run(sql -> add(sql, state.id(), state.relation()));
            }
        }
        seen = now;
    }

    /** Must follow whatever adds rows to a table. */
    public static void grown(Locked sql, long id, Relation relation, int rows) {
        Query count = Query.of(
                "update table_versions set unindexed_rows = unindexed_rows + ? where id = ? and unindexed_rows is not null returning unindexed_rows",
                rows,
                id);
        for (Row row : sql.write(rows == 0 ? Query.NOTHING : count)) {
            if (row.number("unindexed_rows") * relation.indexes(sql.dialect()).size()
                    > (relation.isDeclared() ? MOST_ENTRIES : MOST_NUMBERS)) {
                add(sql, id, relation);
            }
        }
    }

    private static void add(Locked sql, long id, Relation relation) {
        Query mark = Query.of(
                "update table_versions set unindexed_rows = null where id = ? and unindexed_rows is not null returning id",
                id);
        if (!sql.write(mark).isEmpty()) {
            relation.indexes(sql.dialect()).forEach(index -> sql.write(Query.of(index)));
        }
    }
}
