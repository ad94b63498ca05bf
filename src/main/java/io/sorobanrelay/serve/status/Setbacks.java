package io.sorobanrelay.serve.status;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells health of work in the background that keeps failing, such as retention or the building of a table. */
public final class Setbacks {
    private static final Logger LOG = LoggerFactory.getLogger(Setbacks.class);

    /** Such work is tried every second, so this long without a failure means that it goes on again. */
    private static final Duration QUIET = Duration.ofSeconds(45);

    private static final Duration LASTING = Duration.ofMinutes(1);

    private final Map<String, Streak> byRoute = new ConcurrentHashMap<>();
    private final Ops ops;

    private record Streak(Moment first, Moment last, String reason) {}

    public Setbacks(Ops ops) {
        this.ops = ops;
    }

    public void failed(String route, Exception thrown) {
        String reason = ops.describe(thrown);
        Moment now = ops.moment();
        ops.warnSampled(LOG, route, route + " failed, and will run again: " + reason);
        byRoute.merge(route, new Streak(now, now, reason), (old, next) -> new Streak(old.first, now, reason));
    }

    public void look() {
        byRoute.values().removeIf(streak -> ops.moment().since(streak.last).compareTo(QUIET) > 0);
        byRoute.entrySet().stream()
                .filter(route ->
                        route.getValue().last.since(route.getValue().first).compareTo(LASTING) >= 0)
                .findFirst()
                .ifPresentOrElse(
                        route -> ops.faults()
                                .raise(Fault.UPKEEP, route.getKey() + " keeps failing: " + route.getValue().reason),
                        () -> ops.faults().clear(Fault.UPKEEP));
    }
}
