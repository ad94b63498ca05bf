package io.sorobanrelay.sink;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.delivery.OutboxRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sink of one watch. At most one exchange holds it, which is what keeps its events in order. */
public final class Sink {
    final String watchId;
    final Destination destination;

    /** The events that have been read for it, each with its seq as its id. Like the next three, only its holder touches it. */
    final List<OutboxRow> ready = new ArrayList<>();

    /** The seq that reading has come to, and the one at which this turn ends. */
    long readThrough;

    long target;

    /** A position that it has acknowledged and the database does not have yet. Nothing further is sent meanwhile. */
    volatile @Nullable Long unrecorded;

    volatile boolean held;
    volatile Moment notBefore = Moment.LONG_AGO;
    volatile @Nullable FailureStreak trouble;

    /** When the send that is under way began. An operator's own route need have no deadline. */
    volatile @Nullable Moment sendingSince;

    /** The least that it has been behind by since it last had everything, and when that was. */
    long leastLag;

    Moment gainedAt = Moment.LONG_AGO;

    Sink(String watchId, Destination destination) {
        this.watchId = watchId;
        this.destination = destination;
    }
}
