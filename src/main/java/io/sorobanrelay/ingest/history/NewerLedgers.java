package io.sorobanrelay.ingest.history;

import io.sorobanrelay.platform.common.Ranges;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The ledgers that only a newer release can read. They are kept in memory alone, so that the restart of an upgrade tries them again. */
final class NewerLedgers {
    /** So many files in a row show that the change is in every ledger, as a new header is, and not in a rare operation. */
    static final int FILES_IN_A_ROW = 20;

    private final LongSupplier rpcFloor;
    private Ranges ledgers = Ranges.NONE;
    private long allFrom = Long.MAX_VALUE;
    private String example = "";

    NewerLedgers(LongSupplier rpcFloor) {
        this.rpcFloor = rpcFloor;
    }

    /** Gives up the lake's ledgers from this one on. The RPC's can still be read. */
    synchronized void addAllFrom(long ledger) {
        allFrom = Math.min(allFrom, ledger);
    }

    synchronized void add(Ranges more, String why) {
        example = ledgers.isEmpty() ? why : example;
        ledgers = ledgers.plus(more);
    }

    synchronized Ranges all() {
        return ledgers.plus(Ranges.of(allFrom, rpcFloor.getAsLong() - 1));
    }

    /** Why some of these are not read. Empty if none is affected. */
    synchronized Optional<String> among(Ranges wanted) {
        Ranges affected = all().within(wanted);
        return affected.isEmpty()
                ? Optional.empty()
                : Optional.of("ledgers " + affected
                        + " need a newer release, and are not fetched again until a restart. For example, the lake's file "
                        + example);
    }
}
