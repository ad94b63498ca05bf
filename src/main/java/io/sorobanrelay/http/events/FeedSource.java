package io.sorobanrelay.http.events;

import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.EventSlice;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.query.EventFilter;
import io.sorobanrelay.query.EventSearch;
import io.sorobanrelay.query.PublicEvents;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The feed's queries, on one pool. Each does a bounded amount of work, whatever a client asks for. */
record FeedSource(Sql sql) {
    private static final int BATCH = 500;
    private static final int BATCH_BYTES = 256 << 10;
    private static final int SEARCH_STEP = 20_000;

    /**
     * Where the events table stands.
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

    Head head() {
        Row control = sql.read(Query.of("select last_seq, pruned_seq, prunings, database_id from control"))
                .get(0);
        return new Head(
                control.number("last_seq"),
                control.number("pruned_seq"),
                control.number("prunings"),
                control.text("database_id"));
    }

    /**
     * The next events of some sets, in the order stored.
     *
     * @param bySeq an event that was stored for a group has one seq in both
     * @param through the seq up to which there are no others
     */
    record Next(NavigableMap<Long, List<EventSearch.Found>> bySeq, long through) {}

    /**
     * What is read for a filter, and then tested. Clients with the same share a query.
     *
     * @param sources a filter's, without their contracts
     */
    record Reading(
            List<EventFilter.Source> sources, @Nullable PublicEvents only) {
        static Reading of(EventFilter filter) {
            return new Reading(
                    filter.sources().stream()
                            .map(source -> new EventFilter.Source(source.rows(), Set.of(), source.implied()))
                            .toList(),
                    filter.only());
        }
    }

    Next after(Reading reading, long position, long headSeq) {
        NavigableMap<Long, List<EventSearch.Found>> bySeq = new TreeMap<>();
        PublicEvents only = reading.only();
        // A stranger's query can pass over any number of hidden rows, so its range is what bounds it.
        long throughSeq = only == null ? headSeq : Math.min(headSeq, position + SEARCH_STEP);
        long whole = throughSeq;
        for (EventFilter.Source source : reading.sources()) {
            Supplier<Where> range = () -> source.rows().where(false).and("seq > ? and seq <= ?", position, throughSeq);
            for (var part : parts(source, only, range).entrySet()) {
                EventSlice slice = EventSlice.of(
                        sql.read(EventSlice.select(part.getKey(), part.getValue(), "seq", BATCH, BATCH_BYTES)));
                slice.events()
                        .forEach(event -> bySeq.computeIfAbsent(event.seq(), seq -> new ArrayList<>())
                                .add(new EventSearch.Found(event, source.rows())));
                whole = slice.more() ? Math.min(whole, slice.last().seq()) : whole;
            }
        }
        return new Next(bySeq.headMap(whole, true), whole);
    }

    /**
     * By table, the rows to read. An event that private wallets stored first comes to a stranger when its contract's own definition
     * has read it. In its first place it was still hidden, and would now stand out from the rest.
     */
    private static Map<String, Where> parts(
            EventFilter.Source source, @Nullable PublicEvents only, Supplier<Where> range) {
        EventSet rows = source.rows();
        if (only == null) {
            return Map.of(rows.table(), range.get());
        }
        Where seen = only.narrow(source.implied() ? only.firstTaken(range.get()) : range.get(), rows);
        return rows.isGroup() || !only.hidesDefinitions()
                ? Map.of(rows.table(), seen)
                : Map.of(
                        rows.table(),
                        seen.and("own_seq is null"),
                        EventTable.AS_READ_LATER,
                        only.ofContracts(range.get()));
    }

    /** Looks at the next events in chain order. Any later one may have been stored first, so all must be seen. */
    Search search(long position, long fromLedger) {
        Row step = sql.read(Query.of("""
select min(seq) as first_seq, max(ledger) as last_ledger, count(*) as n, (select min(seq) from events) as oldest
from (select seq, ledger from events where ledger >= ? order by ledger limit ?) as step""", fromLedger, SEARCH_STEP)).get(0);
        long found = step.number("n") == 0 ? position : Math.min(position, step.number("first_seq") - 1);
        if (step.number("n") < SEARCH_STEP || found < step.number("oldest")) {
            return new Search(found, null);
        }
        // The step may have ended within a ledger, so the rest of that one is seen too.
        long last = step.number("last_ledger");
        Long first = sql.read(Query.of("select min(seq + 0) as first_seq from events where ledger = ?", last))
                .get(0)
                .numberOrNull("first_seq");
        return new Search(first == null ? found : Math.min(found, first - 1), last + 1);
    }

    /** Whether an event that the filter selects, past the position, was deleted between two readings of the head. */
    boolean lost(EventFilter filter, long position, Head before, Head now) {
        return now.prunedSeq() > Math.max(position, before.prunedSeq())
                || (now.prunings() > before.prunings()
                        && filter.sources().stream()
                                .anyMatch(source -> !sql.read(filter.wherePruned(source)
                                                .and("last_seq > ? and pruning > ?", position, before.prunings())
                                                .query("select 1 from pruned_events", "limit 1"))
                                        .isEmpty()));
    }
}
