package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A watch's row, as reports read it.
 *
 * @param firstLedger for a watch whose members are all discovered, its factory's if that is earlier
 * @param wholeFrom that, or the first that is still wanted, from which on whatever it lacks is listed as missing.
 *     Null if it began at a cursor that was handed to it, whose ledger is not recorded
 * @param gaps oldest first
 * @param silences by the name of an alert, or by an empty name for the whole watch, when its silence ends
 * @param coverage with what its factory lacks, and that one's factory, since those ledgers may name contracts
 */
public record WatchProgress(
        StoredWatch stored,
        long firstLedger,
        @Nullable Long wholeFrom,
        long failedEvents,
        long discovered,
        List<Gap> gaps,
        Map<String, Instant> silences,
        Coverage coverage) {

    private static final int NEAR_LEDGERS = 10;

    /** From {@link WatchTable#progress}, which gives a watch once for each of its gaps. */
    public static Map<String, WatchProgress> byKey(List<Row> rows) {
        Map<Long, List<Row>> byId = rows.stream().collect(Collectors.groupingBy(row -> row.number("id")));
        long queued = Ranges.union(rows.stream()
                        .filter(row -> row.numberOrNull("left_at") == null)
                        .map(Coverage::of)
                        .map(coverage -> coverage.missing().plus(coverage.unnamed())))
                .size();
        Map<String, WatchProgress> all = new HashMap<>();
        for (List<Row> its : byId.values()) {
            Row own = its.get(0);
            Coverage coverage = Coverage.of(own);
            long began = firstLedger(own);
            boolean allDiscovered = true;
            Set<Long> seen = new HashSet<>(Set.of(own.number("id")));
            for (Row below = own;
                    byId.containsKey(below.numberOrNull("factory")) && seen.add(below.number("factory")); ) {
                Row factory = requireNonNull(byId.get(below.number("factory"))).get(0);
                allDiscovered &= Digests.ofList(Set.of()).equals(below.textOrNull("listed_with"));
                began = allDiscovered ? Math.min(began, firstLedger(factory)) : began;
                coverage = coverage.under(Coverage.of(factory));
                below = factory;
            }
            // A factory wants all its history, but keeps no more of it than any other watch.
            long kept = Math.max(own.number("wanted_from"), requireNonNullElse(own.numberOrNull("pruned"), 0L) + 1);
            all.put(
                    own.text("watch_key"),
                    new WatchProgress(
                            StoredWatch.of(own),
                            began,
                            own.numberOrNull("first_ledger") == null ? null : Long.valueOf(Math.max(began, kept)),
                            own.number("failed_count"),
                            own.number("discovered_count"),
                            own.numberOrNull("from_ledger") == null
                                    ? List.of()
                                    : its.stream().map(Gap::of).toList(),
                            silences(own.textOrNull("silences")),
                            coverage.among(queued)));
        }
        return all;
    }

    private static Map<String, Instant> silences(@Nullable String text) {
        return Stream.ofNullable(text)
                .flatMap(all -> Stream.of(all.split(",", -1)))
                .map(one -> one.split(" ", 2))
                .collect(Collectors.toMap(parts -> parts[1], parts -> Instant.ofEpochMilli(Long.parseLong(parts[0]))));
    }

    /** The one that gives the service's single figures of lag. */
    public static Optional<WatchProgress> lead(Catalog catalog, Map<String, WatchProgress> progress) {
        return (catalog.leads().isEmpty() ? catalog.watches() : catalog.leads())
                .stream()
                        .map(watch -> progress.get(watch.key()))
                        .filter(Objects::nonNull)
                        .max(Comparator.comparing(
                                known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }

    private static long firstLedger(Row row) {
        return requireNonNullElse(row.numberOrNull("first_ledger"), 1L);
    }

    /** Whether it is some way behind the tip, or lacks some of its history. */
    public boolean hasMoreToRead() {
        return requireNonNullElse(state().scanLag(), 0L) > NEAR_LEDGERS
                || !coverage.missing().isEmpty();
    }

    public WatchState state() {
        return stored.state();
    }

    /** The ledger of the last event, or the one before reading began. */
    public long lastLedger() {
        return requireNonNullElse(state().lastEventLedger(), firstLedger - 1);
    }

    /** TricklePay's lag, which grows while a contract is quiet. Null before the first poll. */
    public @Nullable Long lag() {
        Long tip = state().chainLedger();
        return tip == null ? null : Long.valueOf(Math.max(0, tip - lastLedger()));
    }
}
