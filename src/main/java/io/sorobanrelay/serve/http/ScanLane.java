package io.sorobanrelay.serve.http;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.Exchange;

/**
 * Where a request goes on once its filter has turned out to need a scan. It gives up its turn first, and one scan runs at a time, so
 * scans cannot crowd out quick requests.
 */
public final class ScanLane {
    /** Each holds a thread. */
    private static final int MOST_WAITING = 16;

    private final Semaphore free = new Semaphore(1, true);

    public <T> T run(Exchange exchange, Supplier<T> scan) throws InterruptedException {
        RouteConsumer.giveUpTurn(exchange);
        if (free.getQueueLength() >= MOST_WAITING || !free.tryAcquire(Turns.MAX_WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new HttpError(503, "this filter needs a scan, and too many are waiting; try again, or narrow it");
        }
        try {
            return scan.get();
        } finally {
            free.release();
        }
    }
}
