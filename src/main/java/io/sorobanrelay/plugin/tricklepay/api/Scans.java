package io.sorobanrelay.plugin.tricklepay.api;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.serve.http.HttpError;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets one scan of the table run at a time, and turns away in good time whoever would be answered late for having waited. */
final class Scans {
    /**
     * @param limit how long a caller may wait for its answer
     * @param places how many may be waiting before it. Each holds a thread
     */
    record Patience(Duration limit, int places) {}

    private final Semaphore free = new Semaphore(1, true);

    private final ServiceClock clock;

    /** These three are the holder's. */
    private Duration lastScan = Duration.ZERO;

    private @Nullable Moment answerBy;
    private @Nullable Moment scanBegan;

    Scans(ServiceClock clock) {
        this.clock = clock;
    }

    int waiting() {
        return free.getQueueLength();
    }

    /** The caller must {@link #leave}, unless this throws. */
    void enter(Patience patience) throws InterruptedException {
        Moment asked = clock.moment();
        boolean atOnce = free.tryAcquire(0, TimeUnit.SECONDS);
        if (!atOnce
                && (waiting() >= patience.places()
                        || !free.tryAcquire(patience.limit().toNanos(), TimeUnit.NANOSECONDS))) {
            throw busy();
        }
        answerBy = atOnce ? null : asked.plus(patience.limit());
        scanBegan = null;
    }

    /** One who has not waited always may, however long a scan takes. The next can take twice as long as the last. */
    void beginScan() {
        Moment now = clock.moment();
        if (answerBy != null && now.plus(lastScan.multipliedBy(2)).isAfter(answerBy)) {
            throw busy();
        }
        scanBegan = now;
    }

    void leave() {
        lastScan = scanBegan == null ? lastScan : clock.moment().since(scanBegan);
        free.release();
    }

    private static HttpError busy() {
        return new HttpError(503, "too many totals are being counted; try again");
    }
}
