package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Lets one scan run at a time, and turns away in good time whoever would be answered late for having waited. */
public final class Scans {
    private static final Patience FOR_A_FILTER = new Patience(Turns.MAX_WAIT, 16);

    /**
     * @param limit how long a caller may wait for its answer
     * @param places how many may be waiting before it. Each holds a thread
     */
    public record Patience(Duration limit, int places) {}

    private final Semaphore free = new Semaphore(1, true);

    private final ServiceClock clock;
    private final String refusal;

    /** These three are the holder's. */
    private Duration lastScan = Duration.ZERO;

    private @Nullable Moment answerBy;
    private @Nullable Moment scanBegan;

    /** @param refusal what a caller who is turned away is told */
    public Scans(ServiceClock clock, String refusal) {
        this.refusal = refusal;
        this.clock = clock;
    }

    /** For a request whose filter has turned out to need a scan. It gives up its turn first, so that scans cannot crowd out quick requests. */
    public <T> T run(Exchange exchange, Supplier<T> scan) throws InterruptedException {
        RouteConsumer.giveUpTurn(exchange);
        enter(FOR_A_FILTER);
        try {
            return scan.get();
        } finally {
            leave();
        }
    }

    public int waiting() {
        return free.getQueueLength();
    }

    /** The caller must {@link #leave}, unless this throws. */
    public void enter(Patience patience) throws InterruptedException {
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
    public void beginScan() {
        Moment now = clock.moment();
        if (answerBy != null && now.plus(lastScan.multipliedBy(2)).isAfter(answerBy)) {
            throw busy();
        }
        scanBegan = now;
    }

    public void leave() {
        lastScan = scanBegan == null ? lastScan : clock.moment().since(scanBegan);
        free.release();
    }

    private HttpError busy() {
        return new HttpError(503, refusal);
    }
}
