package io.sorobanrelay.platform.store;

import java.util.concurrent.RunnableScheduledFuture;

/** How many queries of this JVM are still to be cancelled. */
public final class PendingDeadlines {
    private PendingDeadlines() {}

    public static int count() {
        return (int) Pool.DEADLINES.getQueue().stream()
                .filter(task -> !((RunnableScheduledFuture<?>) task).isPeriodic())
                .count();
    }
}
