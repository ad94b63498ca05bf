package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.store.ControlTable;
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
public final class Indexer {
    /** A search reads fewer rows than this directly, and so they wait for more. */
    static final int FEWEST = 4096;

    /** Gives the {@code last_seq} of the log, and the seq through which it is {@code searchable}. */
    private static final Query POSITION = Query.of(
            "select last_seq, id, seq as searchable from (select last_seq from control) c, readers where watch = 0 and kind = 'SEARCH'");

    private static final int MOST = 32_768;
    private static final int MOST_TERMS = 500_000;
    private static final int ROWS_IN_A_READ = 2048;
    private static final int BYTES_IN_A_READ = 4 << 20;
    private static final int SEGMENTS_IN_A_TURN = 20;

    private final Writer writer;
    private final KnownTerms known;

    /** The last seq of the log at the turn before. */
    private long seen = Long.MAX_VALUE;

    public Indexer(Writer writer, KnownTerms known) {
        this.writer = writer;
        this.known = known;
    }

    /** A search looks in every segment. So while the log grows quickly, the rows wait until they fill one. */
    public void work() {
        long last = ControlTable.lastSeq(writer.database());
        int fewest = last - seen >= FEWEST ? MOST : FEWEST;
        seen = last;
        int segments = 0;
        while (segments < SEGMENTS_IN_A_TURN && !Thread.currentThread().isInterrupted() && next(fewest)) {
            segments++;
        }
    }

    /** The first few of the rows that the index has yet to take again. Without the order, PostgreSQL may look for them by reading all. */
    static List<Row> unindexed(Sql sql, int limit) {
        return sql.read(Query.of("select seq, ledger from events where unindexed order by seq limit ?", limit));
    }

    /** Says whether there was enough to do. */
    private boolean next(int fewest) {
        Sql database = writer.database();
        Row position = database.one(POSITION);
        long from = position.number("searchable");
        long last = Math.min(position.number("last_seq"), from + MOST);
        int again = unindexed(database, FEWEST).size();
        if (last - from + again < fewest && again < FEWEST) {
            return false;
        }
        Segment segment = new Segment();
        long through = from;
        while (through < last && segment.terms() < MOST_TERMS && segment.size() < MOST) {
            through = addNext(segment, through, last);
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

    /** Adds some rows after a seq, and gives the seq that it has come to. */
    private long addNext(Segment segment, long after, long last) {
        KnownTerms.Run run = known.after(after);
        long knownFrom = run == null ? last : run.rows().get(0).seq() - 1;
        if (run != null && knownFrom == after && run.rows().size() <= MOST / 2 && run.isStored(writer.database())) {
            run.rows().forEach(segment::add);
            return run.last().seq();
        }
        long most = Math.min(last, after + ROWS_IN_A_READ);
        long end = knownFrom > after ? Math.min(most, knownFrom) : most;
        add(writer.database(), segment, () -> EventLog.ofAll().and("seq > ? and seq <= ?", after, end));
        return end;
    }

    private static void add(Sql sql, Segment segment, Supplier<Where> rows) {
        for (long seq = 0, watch = 0; ; ) {
            EventSlice slice = EventSlice.read(
                    sql,
                    rows.get().and("(seq, watch) > (?, ?)", seq, watch),
                    "seq, watch",
                    ROWS_IN_A_READ,
                    BYTES_IN_A_READ);
            slice.events()
                    .forEach(event ->
                            segment.add(new Segment.Entry(event.raw().ledger(), event.seq(), Term.all(event, null))));
            if (!slice.more()) {
                return;
            }
            seq = slice.last().seq();
            watch = slice.last().watchId();
        }
    }
}
