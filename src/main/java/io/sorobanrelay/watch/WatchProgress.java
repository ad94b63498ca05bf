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
 * @param incomplete whether streams are known to be missing from the mirror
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
        return new WatchProgress(
                WatchTable.state(first),
                requireNonNullElse(first.numberOrNull("first_ledger"), 1L),
                first.flag("incomplete"),
                first.number("failed_count"),
                rows.stream()
                        .filter(row -> row.numberOrNull("from_ledger") != null)
                        .map(row -> new Gap(
                                row.text("contract_id"),
                                row.number("from_ledger"),
                                row.number("to_ledger"),
                                row.numberOrNull("cursor_ledger"),
                                row.instant("found_at")))
                        .toList());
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
