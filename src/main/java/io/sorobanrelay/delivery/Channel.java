package io.sorobanrelay.delivery;

import io.sorobanrelay.store.OutboxRow;
import java.time.Duration;
import java.util.List;

/** What the outbox needs to know about one kind of destination. The sending itself is a route. */
public interface Channel {
    /** The least time between two sends to one destination. */
    default Duration pace() {
        return Duration.ZERO;
    }

    /** False for one that is no longer configured. Its mail waits. */
    default boolean reaches(Destination destination) {
        return true;
    }

    /** How many of these, from the first, can go in one send while the queue is crowded. At least one. */
    default int packable(List<OutboxRow> waiting) {
        return 1;
    }
}
