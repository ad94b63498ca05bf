package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Trouble;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.RpcException;
import io.sorobanrelay.stellar.RpcPool;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The start-up check that the RPC answers and serves the configured network. Nothing is ingested before it passes. */
public final class ChainCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ChainCheck.class);
    private static final Duration SHORTEST_CALL = Duration.ofSeconds(2);

    private final Config config;
    private final RpcPool rpc;
    private final Ops ops;

    public ChainCheck(Config config, RpcPool rpc, Ops ops) {
        this.config = config;
        this.rpc = rpc;
        this.ops = ops;
    }

    /** @throws OperatorError at once for the wrong network, and at the deadline for an RPC that does not answer */
    public LedgerWindow await() throws InterruptedException {
        // The mirror's API is worth serving without the RPC.
        Duration budget = config.isSet(ChainSettings.STREAM_CONTRACT_ID)
                ? ChronoUnit.MILLENNIA.getDuration()
                : config.get(ChainSettings.STARTUP_DEADLINE);
        int failures = 0;
        Duration retry = config.get(ChainSettings.STARTUP_RETRY);
        long start = System.nanoTime();
        Supplier<Duration> left = () -> budget.minusNanos(System.nanoTime() - start);
        while (true) {
            Duration call = Collections.min(List.of(
                    config.get(ChainSettings.RPC_TIMEOUT), Collections.max(List.of(left.get(), SHORTEST_CALL))));
            try {
                LedgerWindow window = rpc.survey(call);
                ops.troubles().clear(Trouble.START);
                return window;
            } catch (RpcException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                String reason = ops.redactor().describe(e);
                if (left.get().compareTo(retry) <= 0) {
                    throw new OperatorError("the RPC did not answer within STARTUP_HEALTH_DEADLINE_MS ("
                            + budget.toMillis() + " ms): " + reason + ". Check STELLAR_RPC_URL.");
                }
                ops.troubles().raise(Trouble.START, "waiting for the RPC: " + reason);
                ops.warnSampled(LOG, "startup", "waiting for the RPC: " + reason);
                boolean late = System.nanoTime() - start
                        > config.get(ChainSettings.STARTUP_DEADLINE).toNanos();
                Thread.sleep((late
                                ? new Backoff(
                                                config.get(ChainSettings.POLL_INTERVAL),
                                                config.get(ChainSettings.BACKOFF_MAX))
                                        .after(++failures)
                                : retry)
                        .toMillis());
            }
        }
    }
}
