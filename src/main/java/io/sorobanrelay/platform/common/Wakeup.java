package io.sorobanrelay.platform.common;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Lets a dispatcher rest between looks at the clock, and be woken at once when there is work. */
public final class Wakeup {
    private static final long REST_MILLIS = 50;

    private final Semaphore signals = new Semaphore(0);

    public void signal() {
        if (signals.availablePermits() == 0) {
            signals.release();
        }
    }

    public void awaitBriefly() throws InterruptedException {
        if (signals.tryAcquire(REST_MILLIS, TimeUnit.MILLISECONDS)) {
            signals.drainPermits();
        }
    }

    /** Waits for work on other threads to end, but no longer than the limit. */
    public static void awaitUntil(BooleanSupplier done, Duration limit) {
        awaitUntil(done, limit, Duration.ofMillis(5));
    }

    /** Says whether it came true in time. */
    public static boolean awaitUntil(BooleanSupplier done, Duration limit, Duration step) {
        long start = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - start >= limit.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(step.toNanos());
        }
        return true;
    }
}
