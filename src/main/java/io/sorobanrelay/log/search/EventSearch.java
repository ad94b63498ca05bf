package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events of a filter in chain order, page after page. It holds no connection between two queries. */
public final class EventSearch {
    /** The most rows that are read directly because the search index does not have them yet. */
    private static final int UNINDEXED = 50_000;

    /** Up to so many watches are each read by their own index, so that a quiet one is not searched for among the busy. */
    private static final int READ_APART = 8;

    /** How much a page passes over before it gives up, as {@link EventSlice#bytes}. */
    public static final long QUICK_BYTES = 8 << 20;

    private static final int LONGEST_RUN = 1000;

    private static final long LAST_LEDGER = 0xFFFFFFFFL;

    /** Each watch, with how far the log and the search index have come, and whether the index has to take any row again. */
    private static final Query STANDING = Query.of("""
            select w.id, watch_key, c.last_seq, r.seq as searchable, (select min(seq) from events where unindexed) as renamed
            from watches w, control c, readers r where retired_at is null and r.watch = 0 and r.kind = 'SEARCH'""");

    private final Sql sql;
    private final EventFilter filter;
    private final EventScope.Bound scope;
    private final boolean ascending;
    private final LedgerWindow ledgers;
    private final List<Strand> strands = new ArrayList<>();

    private long unsearched;

    /** @param watchKey of the watch whose row it is, and whose names it has */
    public record Found(StoredEvent event, String watchKey) {
        public Schema schema(Catalog catalog) {
            return catalog.schema(watchKey, event.raw());
        }

        public EventJson toJson(Catalog catalog) {
            return EventJson.of(schema(catalog), event);
        }
    }

    /**
     * @param next null after the last
     * @param gaveUp whether it is short because it has passed over as many events as it may
     */
    public record Page(List<Found> events, @Nullable Place next, boolean gaveUp) {
        public int bytes() {
            return (int) events.stream()
                    .map(Found::event)
                    .mapToLong(EventSlice::bytes)
                    .sum();
        }
    }

    /** @param through how far there are no others; null for all the way */
    private record Run(List<StoredEvent> events, @Nullable Place through) {}

    /** One way of finding some of the events. */
    private interface Strand {
        Run after(Place place, int limit, int bytes);
    }

    /** @param patient whether to read every row that the search index lacks, however long that takes */
    public EventSearch(Sql sql, EventFilter filter, boolean ascending, boolean patient) {
        this.sql = sql;
        this.filter = filter;
        List<Row> standing = sql.readShared(STANDING);
        this.scope = filter.scope()
                .bind(standing.stream()
                        .collect(Collectors.toMap(row -> row.text("watch_key"), row -> row.number("id"))));
        this.ascending = ascending;
        ledgers = new LedgerWindow(
                Math.max(
                        requireNonNullElse(filter.fromLedger(), 0L),
                        filter.since() == null ? 0 : firstLedgerAt(sql, filter.since())),
                Math.min(
                        requireNonNullElse(filter.toLedger(), LAST_LEDGER),
                        filter.until() == null ? LAST_LEDGER : firstLedgerAt(sql, filter.until()) - 1));
        if (!scope.watchIds().isEmpty()) {
            plan(standing.get(0), patient);
        }
    }

    /** The ledger from which every stored event is at least this late. Ledger order is time order, so it is found by halving. */
    public static long firstLedgerAt(Sql sql, Instant time) {
        String late =
                "coalesce((select closed_at from events where not retired and ledger >= (lo + hi) / 2 and closed_at is not null order by ledger limit 1) >= ?, true)";
        long millis = time.plusNanos(999_999).toEpochMilli();
        return sql.read(Query.of("""
                with recursive halves(lo, hi) as (select coalesce((select min(ledger) from events where not retired), 0), coalesce((select max(ledger) from events where not retired), 0) + 1
                union all select case when # then lo else (lo + hi) / 2 + 1 end, case when # then (lo + hi) / 2 else hi end from halves where lo < hi)
                select max(lo) as ledger from halves""".replace("#", late), millis, millis)).get(0).number("ledger");
    }

    private void plan(Row position, boolean patient) {
        boolean byWatchAlone =
                filter.terms(true).isEmpty() && filter.scope().contracts().isEmpty();
        if (byWatchAlone && (scope.hasEveryWatch() || scope.watchIds().size() <= READ_APART)) {
            planWithoutIndex();
            return;
        }
        long last = position.number("last_seq");
        long lacking = Math.max(0, last - position.number("searchable") - UNINDEXED);
        List<Reader> decoders = decoders();
        // Before the index is read, since the indexer can take these rows into it at any moment.
        List<Row> renamed = position.numberOrNull("renamed") == null && decoders.isEmpty()
                ? List.of()
                : Indexer.unindexed(sql, 2 * Indexer.FEWEST);
        boolean namesKnown = renamed.size() < 2 * Indexer.FEWEST;
        // A subject has few events, so reading what the index lacks is less work than walking the whole log for them.
        if (namesKnown && !filter.subjects().isEmpty() && !filter.needsSearchIndex()) {
            lacking = 0;
        }
        if ((lacking > 0 || !namesKnown) && (patient || !filter.needsSearchIndex())) {
            planWithoutIndex();
            return;
        }
        unsearched = lacking;
        List<List<Long>> terms = Stream.concat(filter.terms(namesKnown).stream(), Stream.of(scope.terms()))
                .filter(some -> !some.isEmpty())
                .toList();
        Candidates candidates = new Candidates(sql, terms, ledgers, ascending);
        renamed.stream()
                .filter(row -> namesKnown)
                .forEach(row -> candidates.add(row.number("ledger"), row.number("seq")));
        long direct = position.number("searchable") + lacking;
        if (direct < last) {
            // After an upgrade that can be the whole log, of which one watch may have little.
            Supplier<Where> rows = () -> scope.watchIds().size() == 1
                    ? EventLog.of(scope.watchIds().iterator().next())
                    : EventLog.ofAll();
            strands.add((place, limit, bytes) ->
                    read(rows.get().and("seq > ? and seq <= ?", direct, last), "ledger + 0", place, limit, bytes));
        }
        if (!candidates.scattered().isEmpty()) {
            strands.add((place, limit, bytes) -> read(candidates.scattered(), place, limit, bytes));
        }
        strands.add((place, limit, bytes) -> {
            Candidates.Seqs batch = candidates.from(place.ledger(), limit + 1);
            Run run = read(batch.seqs(), place, limit, bytes);
            return run.through() != null || batch.through() == null
                    ? run
                    : new Run(run.events(), new Place(batch.through() + (ascending ? 1 : 0), ""));
        });
        // Last, so that a row which was renamed too late for the candidates and too early for their check is found
        // here.
        decoders.forEach(decoder -> strands.add((place, limit, bytes) -> read(
                EventLog.of(decoder.watchId())
                        .and("seq > ? and seq <= (select seq from readers where id = ?)", decoder.seq(), decoder.id()),
                "ledger + 0",
                place,
                limit,
                bytes)));
    }

    /** The readers that may be changing the names and subjects that the filter asks for. */
    private List<Reader> decoders() {
        return filter.names().isEmpty() && filter.subjects().isEmpty()
                ? List.of()
                : Readers.behind(sql, null).stream()
                        .filter(reader -> reader.kind() == Reader.Kind.DECODING
                                && scope.watchIds().contains(reader.watchId()))
                        .toList();
    }

    private void planWithoutIndex() {
        Set<Long> ids = scope.watchIds();
        if (ids.size() > READ_APART || (ids.size() > 1 && scope.hasEveryWatch())) {
            strands.add((place, limit, bytes) -> read(EventLog.ofAll(), "ledger", place, limit, bytes));
        } else {
            ids.forEach(
                    id -> strands.add((place, limit, bytes) -> read(EventLog.of(id), "ledger", place, limit, bytes)));
        }
    }

    private Run read(List<Long> seqs, Place after, int limit, int bytes) {
        int most = seqs.size() <= EventSlice.FEW ? Math.min(limit, EventSlice.FEW) : limit;
        return seqs.isEmpty()
                ? new Run(List.of(), null)
                : read(EventLog.ofAll().oneOf(sql.dialect(), "seq", seqs), "ledger + 0", after, most, bytes);
    }

    private Run read(Where rows, String ledger, Place after, int limit, int bytes) {
        after.past(rows, ledger, ascending)
                .and(ledger + (ascending ? " <= ?" : " >= ?"), ascending ? ledgers.latest() : ledgers.oldest());
        EventSlice slice = EventSlice.read(
                sql,
                scope.listedOnce(filter.narrow(rows, sql.dialect())),
                Place.order(ledger, ascending),
                limit,
                bytes);
        return new Run(slice.events(), slice.more() ? slice.last().place() : null);
    }

    /** About how many stored events were left out because they cannot be searched yet. */
    public long unsearched() {
        return unsearched;
    }

    /** It ends with the event that reaches the limit or the bytes. Each call must go on from the last. */
    public Page page(@Nullable Place after, int limit, int bytes) {
        return page(after, limit, bytes, QUICK_BYTES);
    }

    /** @param effort how much it may read and pass over */
    public Page page(@Nullable Place after, int limit, int bytes, long effort) {
        Comparator<Place> order = ascending ? Comparator.naturalOrder() : Comparator.reverseOrder();
        Place start = new Place(ascending ? ledgers.oldest() : ledgers.latest() + 1, "");
        Place at = after == null ? start : BinaryOperator.maxBy(order).apply(start, after);
        List<Found> page = new ArrayList<>();
        long used = 0;
        long passed = 0;
        for (int length = limit; ; length = Math.max(limit, Math.min(LONGEST_RUN, 2 * length))) {
            Place from = at;
            int wanted = length;
            List<Run> runs = strands.stream()
                    .map(strand -> strand.after(from, wanted, bytes / Math.max(1, strands.size() / 2)))
                    .toList();
            Place through = runs.stream()
                    .map(Run::through)
                    .filter(Objects::nonNull)
                    .min(order)
                    .orElse(null);

            Set<Found> found = new TreeSet<>(
                    Comparator.comparing((Found one) -> one.event().place(), order)
                            .thenComparing(one -> one.event().raw().contractId()));
            runs.forEach(run -> run.events().stream()
                    .filter(event ->
                            (through == null || order.compare(event.place(), through) <= 0) && filter.accepts(event))
                    .forEach(event -> found.add(new Found(event, scope.key(event)))));
            for (Found next : found) {
                if (page.size() == limit || used >= bytes) {
                    return new Page(page, page.get(page.size() - 1).event().place(), false);
                }
                page.add(next);
                used += EventSlice.bytes(next.event());
            }
            // A strand that stopped at an event has another.
            if (through == null
                    || ((page.size() == limit || used >= bytes) && !through.id().isEmpty())) {
                return new Page(page, through, false);
            }
            passed += runs.stream()
                    .flatMap(run -> run.events().stream())
                    .mapToLong(EventSlice::bytes)
                    .sum();
            if (passed - used > effort && page.size() < limit && used < bytes) {
                return new Page(page, through, true);
            }
            at = through;
        }
    }
}
