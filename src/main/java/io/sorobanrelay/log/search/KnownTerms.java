package io.sorobanrelay.log.search;

import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The terms of the rows that this process has just stored, which spares the indexer reading and decoding them again. It reads any other
 * row from the log.
 */
public final class KnownTerms {
    /** About 4 MB. An indexer that is further behind reads the log. */
    private static final int MOST_TERMS = 400_000;

    /** A run costs the indexer a query, so a few rows are read more cheaply with their neighbours. */
    private static final int FEWEST_ROWS = 100;

    /** By the seq just before each. */
    private final NavigableMap<Long, Run> runs = new TreeMap<>();

    private int terms;

    /** The rows of one commit, whose seqs follow each other. */
    record Run(List<Segment.Entry> rows, StoredEvent last, int terms) {
        /** A database that has forgotten the commit, as after a failover, may have given its seqs to other events. */
        boolean isStored(Sql sql) {
            Place place = last.place();
            return sql.exists(EventLog.of(last.watchId())
                    .and("seq = ? and ledger + 0 = ? and place = ?", last.seq(), place.ledger(), place.inLedger())
                    .query("select 1 from events", ""));
        }
    }

    /** @param content null if the event's XDR could not be read */
    public static long[] of(StoredEvent event, DecodedEvent.@Nullable Content content) {
        return Term.all(event, content);
    }

    /** @param committed in the order of seq, each with its terms */
    public synchronized void add(List<Map.Entry<StoredEvent, long[]>> committed) {
        int more = committed.stream().mapToInt(row -> row.getValue().length).sum();
        if (committed.size() >= FEWEST_ROWS && terms + more <= MOST_TERMS) {
            List<Segment.Entry> rows = committed.stream()
                    .map(row -> new Segment.Entry(
                            row.getKey().raw().ledger(), row.getKey().seq(), row.getValue()))
                    .toList();
            Run replaced = runs.put(
                    rows.get(0).seq() - 1,
                    new Run(rows, committed.get(rows.size() - 1).getKey(), more));
            terms += more - (replaced == null ? 0 : replaced.terms());
        }
    }

    /** The first run after this seq, which need not begin right there. Earlier ones are forgotten. */
    synchronized @Nullable Run after(long seq) {
        Map<Long, Run> passed = runs.headMap(seq);
        passed.values().forEach(run -> terms -= run.terms());
        passed.clear();
        return runs.isEmpty() ? null : runs.firstEntry().getValue();
    }
}
