package io.sorobanrelay.table;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.store.Row;

/** A row of {@code table_states}, whose columns are explained in the migration, with the last seq of all events. */
public record TableState(
        long id,
        String contract,
        String name,
        String watchId,
        String fingerprint,
        String layoutJson,
        long foldedSeq,
        long prunedThrough,
        Ranges uncounted,
        boolean ready,
        boolean blocked,
        long lastSeq) {
    /** Several of the largest pages, of other watches too. */
    private static final int MOST_IN_A_PAGE = 100_000;

    static TableState of(Row row) {
        return new TableState(
                row.number("id"),
                row.text("contract"),
                row.text("name"),
                row.text("watch"),
                row.text("fingerprint"),
                row.text("layout"),
                row.number("folded_seq"),
                row.number("pruned_through"),
                Ranges.of(row.number("uncounted_from"), row.number("uncounted_to"))
                        .from(1),
                row.flag("ready"),
                row.flag("blocked"),
                row.number("last_seq"));
    }

    public Layout layout() {
        return Layout.parse(layoutJson);
    }

    /** Whether it is so far behind, as after being blocked, that no page should wait for it to catch up. */
    public boolean lags() {
        return lastSeq - foldedSeq > MOST_IN_A_PAGE;
    }

    /** In any version. */
    public boolean isOf(Tabled watch, Table table) {
        return contract.equals(watch.contract()) && name.equalsIgnoreCase(table.name());
    }

    /** As it is defined now, and able to go on. */
    public boolean isCurrent(Tabled watch, Table table) {
        return isOf(watch, table) && hasRulesOf(watch, table) && !blocked;
    }

    boolean hasRulesOf(Tabled watch, Table table) {
        return watchId.equals(watch.watchId()) && fingerprint.equals(table.fingerprint());
    }
}
