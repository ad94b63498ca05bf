package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.store.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A contract's row, as reports read it.
 *
 * @param incomplete whether some of its derived state is known to be missing
 * @param gaps oldest first
 */
public record WatchProgress(WatchState state, long firstLedger, boolean incomplete, long failedEvents, List<Gap> gaps) {
    /** From {@link WatchTable#progress}, which gives a contract once for each of its gaps. */
    public static Map<String, WatchProgress> byId(List<Row> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.text("contract_id"),
                        Collectors.collectingAndThen(Collectors.toList(), WatchProgress::of)));
    }

    private static WatchProgress of(List<Row> rows) {
        Row first = rows.get(0);
        long from = requireNonNullElse(first.numberOrNull("first_ledger"), 1L);
        List<Gap> gaps = first.numberOrNull("from_ledger") == null
                ? List.of()
                : rows.stream().map(Gap::of).toList();
        return new WatchProgress(
                WatchTable.state(first), from, first.flag("incomplete"), first.number("failed_count"), gaps);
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
