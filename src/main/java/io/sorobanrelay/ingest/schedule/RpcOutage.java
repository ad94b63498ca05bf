package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A failure of the RPC as a whole. Every contract waits it out together, and one request at a time tests whether it is over.
 *
 * @param rounds waits in a row; 0 while the RPC works
 */
record RpcOutage(int rounds, Moment until, @Nullable Incident error) {
    static final RpcOutage NONE = new RpcOutage(0, Moment.LONG_AGO, null);

    /** Requests that were under way together fail together, which is one round. */
    RpcOutage failed(Incident latest, Moment now, Backoff backoff, Duration asked) {
        int round = Math.max(1, now.isBefore(until) ? rounds : rounds + 1);
        Moment next = now.isBefore(until) ? until : now.plus(backoff.after(round));
        return new RpcOutage(round, next.orLater(now.plus(asked)), latest);
    }

    /** The wait stands, since the answer may be to a request from before it. */
    RpcOutage answered() {
        return new RpcOutage(0, until, null);
    }
}
