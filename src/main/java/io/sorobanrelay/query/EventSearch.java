package io.sorobanrelay.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.EventSlice;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The events of a filter in chain order, page after page. It holds no connection between two queries. */
public final class EventSearch {
    /** The most rows that are read directly because the search index does not have them yet. */
    private static final int UNINDEXED = 20_000;

    private static final long LAST_LEDGER = 0xFFFFFFFFL;

    private final Sql sql;
    private final EventFilter filter;
    private final boolean ascending;
    private final LedgerWindow ledgers;
    private final List<Strand> strands = new ArrayList<>();

    /** The part of {@link #ledgers} in which each source can have events for this caller. */
    private final Map<EventFilter.Source, LedgerWindow> windows = new HashMap<>();

    private long unsearched;

    /** @param rows which it was found among, and whose names it has */
    public record Found(StoredEvent event, EventSet rows) {}

    /** @param next null after the last */
    public record Page(List<Found> events, @Nullable Place next) {}

    /** @param through how far there are no others; null for all the way */
    private record Run(
            EventFilter.Source source,
            List<StoredEvent> events,
            @Nullable Place through) {}

    /** One way of finding some of the events. */
    private interface Strand {
        Run after(Place place, int limit, int bytes);
    }

    /** @param patient whether to read every row that the search index lacks, however long that takes */
    public EventSearch(Sql sql, EventFilter filter, boolean ascending, boolean patient) {
        this.sql = sql;
        this.filter = filter;
        this.ascending = ascending;
        ledgers = new LedgerWindow(
                Math.max(
                        requireNonNullElse(filter.fromLedger(), 0L),
                        filter.since() == null ? 0 : firstLedgerAt(sql, filter.since())),
                Math.min(
                        requireNonNullElse(filter.toLedger(), LAST_LEDGER),
                        filter.until() == null ? LAST_LEDGER : firstLedgerAt(sql, filter.until()) - 1));
        filter.sources().forEach(source -> plan(source, patient));
    }

    /** The ledger from which every stored event is at least this late. Ledger order is time order, so it is found by halving. */
    public static long firstLedgerAt(Sql sql, Instant time) {
        String late =
                "coalesce((select closed_at from events where ledger >= (lo + hi) / 2 and closed_at is not null order by ledger limit 1) >= ?, true)";
        long millis = time.plusNanos(999_999).toEpochMilli();
        return sql.read(Query.of("""
                with recursive halves(lo, hi) as (select coalesce((select min(ledger) from events), 0), coalesce((select max(ledger) from events), 0) + 1
                union all select case when # then lo else (lo + hi) / 2 + 1 end, case when # then (lo + hi) / 2 else hi end from halves where lo < hi)
                select max(lo) as ledger from halves""".replace("#", late), millis, millis)).get(0).number("ledger");
    }

    private void plan(EventFilter.Source source, boolean patient) {
        PublicEvents only = filter.only();
        windows.put(
                source,
                only == null
                        ? ledgers
                        : new LedgerWindow(
                                Math.max(ledgers.oldest(), only.firstLedger(sql, source)), ledgers.latest()));
        Strand plain = (place, limit, bytes) -> read(source, filter.where(source, true), "ledger", place, limit, bytes);
        if (filter.isPlain(source, sql.dialect())) {
            strands.add(plain);
            return;
        }
        // In this order, since the indexer can take rows from the first two into the index at any moment.
        Row control = sql.read(Query.of("select last_seq, searchable_seq from control"))
                .get(0);
        long last = control.number("last_seq");
        long lacking = Math.max(0, last - control.number("searchable_seq") - UNINDEXED);
        List<Row> renamed = sql.read(Query.of(
                "select seq, ledger from " + (source.rows().isGroup() ? "watch_events" : "events")
                        + " where renamed order by seq limit ?",
                2 * Indexer.FEWEST));
        boolean namesKnown = renamed.size() < 2 * Indexer.FEWEST;
        if ((lacking > 0 || !namesKnown) && (patient || !filter.needsSearchIndex())) {
            strands.add(plain);
            return;
        }
        unsearched = lacking;
        Candidates candidates = new Candidates(sql, filter.terms(source, namesKnown), window(source), ascending);
        renamed.stream()
                .filter(row -> namesKnown)
                .forEach(row -> candidates.add(row.number("ledger"), row.number("seq")));
        long direct = control.number("searchable_seq") + lacking;
        strands.add((place, limit, bytes) -> read(
                source,
                filter.where(source, false).and("seq > ? and seq <= ?", direct, last),
                "ledger + 0",
                place,
                limit,
                bytes));
        strands.add((place, limit, bytes) -> {
            Candidates.Batch batch = candidates.from(place.ledger(), limit + 1);
            Run run = batch.seqs().isEmpty()
                    ? new Run(source, List.of(), null)
                    : read(
                            source,
                            filter.where(source, false).oneOf(sql.dialect(), "seq", batch.seqs()),
                            "ledger + 0",
                            place,
                            limit,
                            bytes);
            return run.through() != null || batch.through() == null
                    ? run
                    : new Run(source, run.events(), new Place(batch.through() + (ascending ? 1 : 0), ""));
        });
    }

    private Run read(EventFilter.Source source, Where where, String ledger, Place after, int limit, int bytes) {
        LedgerWindow its = window(source);
        Place from = ascending && after.ledger() < its.oldest() ? new Place(its.oldest(), "") : after;
        from.past(where, ledger, ascending)
                .and(ledger + (ascending ? " <= ?" : " >= ?"), ascending ? its.latest() : its.oldest());
        EventSlice slice = EventSlice.of(
                sql.read(EventSlice.select(source.rows(), where, Place.order(ledger, ascending), limit, bytes)));
        return new Run(source, slice.events(), slice.more() ? Place.of(slice.last()) : null);
    }

    private LedgerWindow window(EventFilter.Source source) {
        return requireNonNull(windows.get(source));
    }

    /** About how many stored events were left out because they cannot be searched yet. */
    public long unsearched() {
        return unsearched;
    }

    /** It ends with the event that reaches the limit or the bytes. Each call must go on from the last. */
    public Page page(@Nullable Place after, int limit, int bytes) {
        Comparator<Place> order = ascending ? Comparator.naturalOrder() : Comparator.reverseOrder();
        Place start = new Place(ascending ? ledgers.oldest() : ledgers.latest() + 1, "");
        Place at = after == null ? start : BinaryOperator.maxBy(order).apply(start, after);
        List<Found> page = new ArrayList<>();
        long used = 0;
        while (true) {
            Place from = at;
            List<Run> runs = strands.stream()
                    .map(strand -> strand.after(from, limit, bytes / Math.max(1, strands.size() / 2)))
                    .toList();
            Place through = runs.stream()
                    .map(Run::through)
                    .filter(Objects::nonNull)
                    .min(order)
                    .orElse(null);
            // Of an event that two sources have, the first is kept.
            Set<Found> found = new TreeSet<>(Comparator.comparing((Found one) -> Place.of(one.event()), order)
                    .thenComparing(one -> one.event().raw().contractId()));
            runs.forEach(run -> run.events().stream()
                    .filter(event -> (through == null || order.compare(Place.of(event), through) <= 0)
                            && filter.accepts(run.source(), event))
                    .forEach(event -> found.add(new Found(event, run.source().rows()))));
            for (Found next : found) {
                if (page.size() == limit || used >= bytes) {
                    return new Page(page, Place.of(page.get(page.size() - 1).event()));
                }
                page.add(next);
                used += EventSlice.bytes(next.event());
            }
            // A strand that stopped at an event has another.
            if (through == null
                    || ((page.size() == limit || used >= bytes) && !through.id().isEmpty())) {
                return new Page(page, through);
            }
            at = through;
        }
    }
}
