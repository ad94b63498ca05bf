package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.Writer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Adds stored rows to the search index, behind ingest and never in a batch's transaction. A row that is renamed is added again, and a
 * search checks what it finds against the row itself.
 */
public record Indexer(Writer writer) {
    /** A search reads fewer rows than this directly, and so they wait for more. */
    static final int FEWEST = 4096;

    /** Gives the {@code last_seq} of the log, and the seq through which it is {@code searchable}. */
    static final Query POSITION = Query.of(
            "select last_seq, id, seq as searchable from (select last_seq from control) c, readers where watch = 0 and kind = 'SEARCH'");

    private static final int MOST = 16_384;
    private static final int MOST_TERMS = 500_000;
    private static final int ROWS_IN_A_READ = 2048;
    private static final int BYTES_IN_A_READ = 4 << 20;
    private static final int SEGMENTS_IN_A_TURN = 20;

    public void work() {
        int segments = 0;
        while (segments < SEGMENTS_IN_A_TURN && !Thread.currentThread().isInterrupted() && next()) {
            segments++;
        }
    }

    /** The first few of the rows that the index has yet to take again. Without the order, PostgreSQL may look for them by reading all. */
    static List<Row> unindexed(Sql sql, int limit) {
        return sql.read(Query.of("select seq, ledger from events where unindexed order by seq limit ?", limit));
    }

    /** Says whether there was enough to do. */
    private boolean next() {
        Sql database = writer.database();
        Row position = database.one(POSITION);
        long from = position.number("searchable");
        long last = Math.min(position.number("last_seq"), from + MOST);
        int again = unindexed(database, FEWEST).size();
        if (last - from + again < FEWEST) {
            return false;
        }
        Segment segment = new Segment();
        long through = from;
        while (through < last && segment.terms() < MOST_TERMS && segment.size() < MOST) {
            long after = through;
            long end = Math.min(last, through + ROWS_IN_A_READ);
            add(database, segment, () -> EventLog.ofAll().and("seq > ? and seq <= ?", after, end));
            through = end;
        }
        long searchable = through;
        Consumer<Sql> ready = again == 0 ? segment.sealed(from + 1, searchable) : null;
        writer.run(sql -> {
            if (ready == null) {
                // Under the lock, so that none is renamed again between being read and being cleared.
                long end = unindexed(sql, FEWEST).stream()
                        .mapToLong(row -> row.number("seq"))
                        .max()
                        .orElse(0);
                Supplier<Where> renamed = () -> new Where().and("unindexed and seq <= ?", end);
                add(sql, segment, renamed);
                sql.write(EventLog.markUnindexed(renamed.get(), false));
            }
            requireNonNullElseGet(ready, () -> segment.sealed(from + 1, searchable))
                    .accept(sql);
            Readers.advance(sql, List.of(position.number("id")), searchable);
        });
        return true;
    }

    private static void add(Sql sql, Segment segment, Supplier<Where> rows) {
        for (long seq = 0, watch = 0; ; ) {
            EventSlice slice = EventSlice.read(
                    sql,
                    rows.get().and("(seq, watch) > (?, ?)", seq, watch),
                    "seq, watch",
                    ROWS_IN_A_READ,
                    BYTES_IN_A_READ);
            slice.events().forEach(event -> segment.add(event.raw().ledger(), event.seq(), Term.all(event)));
            if (!slice.more()) {
                return;
            }
            seq = slice.last().seq();
            watch = slice.last().watchId();
        }
    }
}
