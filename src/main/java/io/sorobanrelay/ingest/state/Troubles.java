package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The getters, entries or balances that a poller has failed to read. Each is retried after a doubling wait, and degrades health if it
 * keeps failing.
 */
final class Troubles {
    private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));
    private static final int TRIES = 3;
    private static final int NAMED = 5;

    private final Fault fault;
    private final Ops ops;
    private final Map<String, Trouble> all = new TreeMap<>();

    private record Trouble(int failures, Moment until, String why) {}

    Troubles(Fault fault, Ops ops) {
        this.fault = fault;
        this.ops = ops;
    }

    boolean holdsBack(String what) {
        Trouble trouble = all.get(what);
        return trouble != null && ops.moment().isBefore(trouble.until());
    }

    /**
     * Gives when to try again.
     *
     * @param what begins the sentence that health shows
     */
    Moment failed(String what, RpcException failure) {
        return failed(what, ops.describe(failure), failure.retryAfter());
    }

    Moment failed(String what, String cause, Duration retryAfter) {
        int failures =
                1 + Optional.ofNullable(all.get(what)).map(Trouble::failures).orElse(0);
        String why = what + " cannot be read: " + cause;
        all.put(
                what,
                new Trouble(
                        failures,
                        ops.moment()
                                .plus(RETRY.after(failures))
                                .orLater(ops.moment().plus(retryAfter)),
                        why));
        ops.warnSampled(LOG, fault.name(), why);
        return requireNonNull(all.get(what)).until();
    }

    void attempt(String what, Runnable reading) {
        try {
            reading.run();
            succeeded(what);
        } catch (RpcException e) {
            failed(what, e);
        }
    }

    void succeeded(String what) {
        all.remove(what);
    }

    /** Null unless it keeps failing. */
    @Nullable
    String lasting(String what) {
        return Optional.ofNullable(all.get(what))
                .filter(trouble -> trouble.failures() >= TRIES)
                .map(Trouble::why)
                .orElse(null);
    }

    /** Ends a turn, and forgets what is no longer wanted. */
    void report(Predicate<String> wanted) {
        all.keySet().removeIf(wanted.negate());
        ops.faults()
                .set(
                        fault,
                        all.keySet().stream()
                                .flatMap(what -> Stream.ofNullable(lasting(what)))
                                .limit(NAMED)
                                .toList());
    }
}
