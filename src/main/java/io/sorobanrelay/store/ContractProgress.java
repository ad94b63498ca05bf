package io.sorobanrelay.store;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A contract's row, as reports read it.
 *
 * @param incomplete whether streams are known to be missing from the mirror
 */
public record ContractProgress(ContractState state, long firstLedger, boolean incomplete, long failedEvents) {
    /** From {@link ContractTable#progress}. */
    public static Map<String, ContractProgress> byId(List<Row> rows) {
        return rows.stream()
                .collect(Collectors.toMap(
                        row -> row.text("contract_id"),
                        row -> new ContractProgress(
                                ContractTable.state(row),
                                requireNonNullElse(row.numberOrNull("first_ledger"), 1L),
                                row.flag("incomplete"),
                                row.number("failed"))));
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
