package io.sorobanrelay.platform.store;

/** How many queries of this JVM are still to be cancelled. */
public final class PendingDeadlines {
    private PendingDeadlines() {}

    public static int count() {
        return Pool.DEADLINES.getQueue().size();
    }
}
