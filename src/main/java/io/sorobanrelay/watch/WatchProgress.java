package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.coverage.Coverage;
import io.sorobanrelay.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A watch's row, as reports read it.
 *
 * @param firstLedger for a group whose members are all discovered, its factory's if that is earlier
 * @param wholeFrom that, or the first that is still wanted, from which on whatever it lacks is listed as missing.
 *     Null if it began at a cursor that was handed to it, whose ledger is not recorded
 * @param gaps oldest first
 * @param coverage with the ledgers of its catch-ups, and of its factory, whose events may name contracts that it lacks
 */
public record WatchProgress(
        WatchState state,
        long firstLedger,
        @Nullable Long wholeFrom,
        long failedEvents,
        long discovered,
        List<Gap> gaps,
        Coverage coverage) {
    /** From {@link WatchTable#progress}, which gives a watch once for each of its gaps, and its catch-ups too. */
    public static Map<String, WatchProgress> byId(List<Row> rows) {
        Map<String, List<Row>> byWatch = rows.stream().collect(Collectors.groupingBy(WatchTable::watchId));
        long queued = Ranges.union(rows.stream()
                        .filter(row -> row.flag("followed"))
                        .map(row -> Coverage.of(row).missing()))
                .size();
        Map<String, WatchProgress> all = new HashMap<>();
        byWatch.forEach((id, its) -> {
            Row first = own(its).get(0);
            List<Row> factory = byWatch.get(first.text("discovery").split(" ", 2)[0]);
            Coverage coverage = factory == null
                    ? coverage(its)
                    : coverage(its).plus(Coverage.of(own(factory).get(0)));
            long began = factory == null || !listsNobody(first)
                    ? firstLedger(first)
                    : Math.min(firstLedger(first), firstLedger(own(factory).get(0)));
            all.put(
                    id,
                    new WatchProgress(
                            WatchTable.state(first),
                            began,
                            first.numberOrNull("first_ledger") == null
                                    ? null
                                    : Long.valueOf(Math.max(began, first.number("wanted_from"))),
                            first.number("failed_count"),
                            first.number("discovered_count"),
                            first.numberOrNull("from_ledger") == null
                                    ? List.of()
                                    : own(its).stream().map(Gap::of).toList(),
                            coverage.among(queued)));
        });
        return all;
    }

    private static long firstLedger(Row row) {
        return requireNonNullElse(row.numberOrNull("first_ledger"), 1L);
    }

    private static boolean listsNobody(Row row) {
        return Watch.digest(Set.of()).equals(row.textOrNull("listed_with"));
    }

    private static List<Row> own(List<Row> rows) {
        return rows.stream().filter(row -> WatchTable.through(row) == null).toList();
    }

    private static Coverage coverage(List<Row> rows) {
        return Coverage.of(own(rows).get(0))
                .plus(Ranges.union(rows.stream()
                        .flatMap(row -> Stream.ofNullable(WatchTable.through(row))
                                .map(through -> Ranges.of(
                                        requireNonNullElse(
                                                WatchTable.state(row).position().knownLedger(), 1L),
                                        through.ledger())))));
    }

    /** The ledger of the last event, or the one before reading began. */
    public long lastLedger() {
        return requireNonNullElse(state.lastEventLedger(), firstLedger - 1);
    }

    /** TricklePay's lag, which grows while a contract is quiet. Null before the first poll. */
    public @Nullable Long lag() {
        Long tip = state.chainLedger();
        return tip == null ? null : Long.valueOf(Math.max(0, tip - lastLedger()));
    }
}
