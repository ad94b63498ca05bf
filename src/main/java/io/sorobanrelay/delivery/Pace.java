package io.sorobanrelay.delivery;

import java.time.Duration;
import java.util.List;

/** How fast a kind of destination takes messages, and how many at once. */
public interface Pace {
    Pace NONE = new Pace() {
        @Override
        public boolean isUnlimited() {
            return true;
        }
    };

    /** Whether one send may follow another at once, with nothing asked of this in between. */
    default boolean isUnlimited() {
        return false;
    }

    /** Whether a send may begin now. After a yes, {@link #released} follows, whether or not there was one. */
    default boolean admit(String address) {
        return true;
    }

    /** Whether no address at all would be admitted now, which spares asking for each of thousands. */
    default boolean isSaturated() {
        return false;
    }

    /** The least time between two sends to the address. */
    default Duration gap(String address) {
        return Duration.ZERO;
    }

    /**
     * Whether messages share a send although their queue is not crowded.
     *
     * @param behind whether the first of them has had to wait
     */
    default boolean packsFreely(boolean behind) {
        return false;
    }

    /** @param asked the wait that the answer asked for, or zero */
    default void sent(String address, Duration asked) {}

    default void released(String address) {}

    /** How many waiting messages to look at for one send. */
    default int lookahead() {
        return 1;
    }

    /** How many of these, from the first, can go in one send while the queue is crowded. At least one. */
    default int packable(List<OutboxRow> waiting) {
        return 1;
    }
}
