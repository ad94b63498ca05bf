package io.sorobanrelay.delivery;

import java.time.Duration;
import java.util.List;

/** What the outbox needs to know about one kind of destination. The sending itself is a route. */
public interface Sender {
    /** Whether a send may begin now. After a yes, {@link #released} follows, whether or not there was one. */
    default boolean admit(Destination destination) {
        return true;
    }

    /** @param asked the wait that the answer asked for, or zero */
    default void sent(Destination destination, Duration asked) {}

    default void released(Destination destination) {}

    /** How many waiting messages to look at for one send. */
    default int lookahead() {
        return 1;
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
