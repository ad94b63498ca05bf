package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.Place;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that an alert has to say. */
public sealed interface Firing {
    Alert alert();

    /** In ledger time. */
    Instant at();

    /** How many the cooldown has dropped since the last one. */
    default long held() {
        return 0;
    }

    /**
     * @param window null unless the alert has one
     * @param windowKey tells its window from the alert's others; empty without one
     * @param causes the event, or the latest events of its window
     */
    record OnEvent(
            Alert alert,
            Instant at,
            DecodedEvent event,
            @Nullable Total window,
            String windowKey,
            List<Place> causes,
            long held)
            implements Firing {}

    record Absence(Alert alert, Instant at, Instant since, long held) implements Firing {}

    /** The event that ends an absence. */
    record Resumed(Alert alert, Instant at, Instant since, DecodedEvent event) implements Firing {}

    /**
     * @param at the end of the period, which is not part of it
     * @param totals one, or one for each asset
     * @param missing whether some of its ledgers could not be read
     * @param countedFrom later than {@code from} when the alert began within the period
     */
    record Digest(Alert alert, Instant at, Instant from, List<Total> totals, boolean missing, Instant countedFrom)
            implements Firing {
        public long count() {
            return totals.stream().mapToLong(Total::count).sum();
        }
    }
}
