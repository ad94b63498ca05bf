package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The feed's queries, on one pool. Each does a bounded amount of work, whatever a client asks for. */
record FeedSource(Sql sql) {
    private static final int BATCH = 500;
    private static final int BATCH_BYTES = 256 << 10;
    private static final int SEARCH_STEP = 20_000;

    /**
     * Where the log stands.
     *
     * @param prunedSeq up to which any event may be gone
     */
    record Head(long seq, long prunedSeq, long prunings, String databaseId) {
        static final Head ORIGIN = new Head(0, 0, 0, "");
    }

    /**
     * The search for the place where a feed with {@code fromLedger} starts.
     *
     * @param position just before the earliest stored of the events seen so far
     * @param nextLedger null once it is over
     */
    record Search(long position, @Nullable Long nextLedger) {}

    /**
     * The next events of a scope, in the order stored.
     *
     * @param through the seq up to which there are no others
     */
    record Next(List<EventSearch.Found> events, long through) {}

    Head head() {
        Row control = sql.one(Query.of("select last_seq, pruned_seq, prunings, database_id from control"));
        return new Head(
                control.number("last_seq"),
                control.number("pruned_seq"),
                control.number("prunings"),
                control.text("database_id"));
    }

    Next after(EventScope.Bound scope, long position, long headSeq) {
        // A query of several watches can pass over any number of other rows, so its range is what bounds it.
        boolean ofOne = scope.watchIds().size() == 1;
        long through = ofOne ? headSeq : Math.min(headSeq, position + SEARCH_STEP);
        Where rows = ofOne ? EventLog.of(scope.watchIds().iterator().next()) : EventLog.ofAll();
        EventSlice slice = EventSlice.read(
                sql, scope.firstStored(rows.and("seq > ? and seq <= ?", position, through)), "seq", BATCH, BATCH_BYTES);
        return new Next(
                slice.events().stream()
                        .map(event -> new EventSearch.Found(event, scope.key(event)))
                        .toList(),
                slice.more() ? slice.last().seq() : through);
    }

    /** Looks at the next events in chain order. Any later one may have been stored first, so all must be seen. */
    Search search(long position, long fromLedger) {
        Row step = sql.one(Query.of("""
                select min(seq) as first_seq, max(ledger) as last_ledger, count(*) as n,
                  (select min(seq) from events where not retired) as oldest
                from (select seq, ledger from events where not retired and ledger >= ? order by ledger limit ?) as step""", fromLedger, SEARCH_STEP));
        long found = step.number("n") == 0 ? position : Math.min(position, step.number("first_seq") - 1);
        if (step.number("n") < SEARCH_STEP || found < step.number("oldest")) {
            return new Search(found, null);
        }
        // The step may have ended within a ledger, so the rest of that one is seen too.
        long last = step.number("last_ledger");
        Long first = sql.one(
                        Query.of("select min(seq + 0) as first_seq from events where not retired and ledger = ?", last))
                .numberOrNull("first_seq");
        return new Search(first == null ? found : Math.min(found, first - 1), last + 1);
    }

    /** Whether an event that the filter selects, past the position, was deleted between two readings of the head. */
    boolean lost(EventFilter filter, long position, Head before, Head now) {
        return now.prunedSeq() > Math.max(position, before.prunedSeq())
                || (now.prunings() > before.prunings()
                        && sql.exists(filter.wherePruned(sql)
                                .and("last_seq > ? and pruning > ?", position, before.prunings())
                                .query("select 1 from pruned_events", "limit 1")));
    }
}
