package io.sorobanrelay.ingest.history;

import io.sorobanrelay.common.Ranges;
import java.util.Optional;

/** The ledgers that only a newer release can read. They are kept in memory alone, so that the restart of an upgrade tries them again. */
final class NewerLedgers {
    private Ranges ledgers = Ranges.NONE;
    private String example = "";

    synchronized void add(Ranges more, String why) {
        example = ledgers.isEmpty() ? why : example;
        ledgers = ledgers.plus(more);
    }

    synchronized Ranges all() {
        return ledgers;
    }

    /** Why some of these are not read. Empty if none is affected. */
    synchronized Optional<String> among(Ranges wanted) {
        Ranges affected = ledgers.within(wanted);
        return affected.isEmpty()
                ? Optional.empty()
                : Optional.of("ledgers " + affected
                        + " need a newer release, and are not fetched again until a restart. For example, the lake's file "
                        + example);
    }
}
