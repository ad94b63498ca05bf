package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Text;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a call bears an RPC that throttles. The service has none, since its schedules come back by themselves. A command has only
 * its one try, so it waits.
 *
 * @param limit for the waits of one call together
 */
record Patience(Duration limit) {
    static final Patience NONE = new Patience(Duration.ZERO);
    static final Patience OF_A_COMMAND = new Patience(Duration.ofMinutes(2));

    private static final Logger LOG = LoggerFactory.getLogger(Patience.class);

    /** For a 429 that has no Retry-After. */
    private static final Backoff UNTOLD = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));

    boolean waitsOut(RpcException failure) {
        return !limit.isZero() && failure.kind() == RpcException.Kind.THROTTLED;
    }

    /** @param afterAWait readies the next try */
    <T> T with(Supplier<T> call, Runnable afterAWait) {
        Duration waited = Duration.ZERO;
        for (int refusals = 1; ; refusals++) {
            try {
                return call.get();
            } catch (RpcException e) {
                if (!waitsOut(e)) {
                    throw e;
                }
                Duration wait = e.retryAfter().isZero() ? UNTOLD.after(refusals) : e.retryAfter();
                waited = waited.plus(wait);
                if (waited.compareTo(limit) > 0) {
                    throw new RpcException(
                            e.kind(),
                            "the RPC keeps throttling, and a command waits at most "
                                    + Text.count(limit.toMinutes(), "minute")
                                    + " for one call; try later, or set another STELLAR_RPC_URL: " + e.getMessage(),
                            e.retryAfter());
                }
                if (refusals == 1) {
                    LOG.warn("the RPC wants fewer calls, so this waits {}", Text.span(wait));
                }
                sleep(wait);
                afterAWait.run();
            }
        }
    }

    private static void sleep(Duration wait) {
        try {
            // Rounded up, so that the wait is over when it ends.
            Thread.sleep(wait.toMillis() + 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RpcException(RpcException.Kind.UNAVAILABLE, "interrupted");
        }
    }
}
