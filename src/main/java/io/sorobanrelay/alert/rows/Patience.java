package io.sorobanrelay.alert.rows;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Limits how long alerts wait for a table's tokens. Anyone can make a token that never answers, and so could silence them. */
final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Ops ops;

    /** By the id of a table's version. */
    private final Map<Long, Moment> waitingSince = new HashMap<>();

    Patience(Ops ops) {
        this.ops = ops;
    }

    void note(long version, boolean waits) {
        waitingSince.compute(version, (same, since) -> !waits ? null : since == null ? ops.moment() : since);
    }

    boolean isOver(long version) {
        Moment since = waitingSince.get(version);
        return since != null && ops.moment().since(since).compareTo(LIMIT) > 0;
    }

    void keepOnly(Set<Long> versions) {
        waitingSince.keySet().retainAll(versions);
    }
}
