package io.sorobanrelay.ingest.placement;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The start-up check that the RPC answers and serves the configured network. Nothing is ingested before it passes. */
public final class ChainCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ChainCheck.class);
    private static final Duration SHORTEST_CALL = Duration.ofSeconds(2);

    private static final Duration FRESH = Duration.ofSeconds(10);

    private final Config config;
    private final RpcPool rpc;
    private final PollHistory polls;
    private final Ops ops;
    private volatile LedgerWindow last = new LedgerWindow(1, 1);
    private Moment lastAt = Moment.LONG_AGO;

    public ChainCheck(Config config, RpcPool rpc, PollHistory polls, Ops ops) {
        this.polls = polls;
        this.config = config;
        this.rpc = rpc;
        this.ops = ops;
    }

    /** @throws OperatorError at once for the wrong network, and at the deadline for an RPC that does not answer */
    public void await() throws InterruptedException {
        // A public API is worth serving without the RPC.
        Duration budget = config.has(Trait.PUBLIC_API)
                ? ChronoUnit.MILLENNIA.getDuration()
                : config.get(PollSettings.STARTUP_DEADLINE);
        int failures = 0;
        Duration retry = config.get(PollSettings.STARTUP_RETRY);
        long start = System.nanoTime();
        Supplier<Duration> left = () -> budget.minusNanos(System.nanoTime() - start);
        while (true) {
            Duration call = Collections.min(
                    List.of(config.get(RpcSettings.RPC_TIMEOUT), Collections.max(List.of(left.get(), SHORTEST_CALL))));
            try {
                last = rpc.survey(call);
                lastAt = ops.moment();
                ops.faults().clear(Fault.START);
                polls.sawFloor(last.oldest());
                return;
            } catch (RpcException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                String reason = ops.describe(e);
                if (left.get().compareTo(retry) <= 0) {
                    throw new OperatorError("the RPC did not answer within STARTUP_HEALTH_DEADLINE_MS ("
                            + budget.toMillis() + " ms): " + reason + ". Check STELLAR_RPC_URL.");
                }
                ops.faults().raise(Fault.START, "waiting for the RPC: " + reason);
                ops.warnSampled(LOG, "startup", "waiting for the RPC: " + reason, e);
                boolean late = System.nanoTime() - start
                        > config.get(PollSettings.STARTUP_DEADLINE).toNanos();
                Thread.sleep((late ? PollSettings.backoff(config).after(++failures) : retry).toMillis());
            }
        }
    }

    /** The ledgers that the RPC held when it was last asked, which on a standby may be months ago. */
    public LedgerWindow last() {
        return last;
    }

    /**
     * The ledgers that it holds now. One address can balance over nodes that keep different histories, so it is asked again
     * while the answer is not enough.
     *
     * @param betweenCalls keeps the caller's lease
     */
    public synchronized LedgerWindow current(Predicate<LedgerWindow> enough, Runnable betweenCalls) {
        if (ops.moment().since(lastAt).compareTo(FRESH) > 0) {
            last = rpc.survey(SHORTEST_CALL.multipliedBy(2));
            lastAt = ops.moment();
        }
        for (int asked = 1; asked <= FloorEvidence.REFUSALS && !enough.test(last); asked++) {
            LockSupport.parkNanos(FloorEvidence.BETWEEN_TRIES.toNanos());
            betweenCalls.run();
            try {
                last = last.spanning(rpc.survey(SHORTEST_CALL));
            } catch (RpcException e) {
                LOG.debug("one of several surveys failed", e);
            }
        }
        return last;
    }
}
