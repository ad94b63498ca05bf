package io.sorobanrelay.serve.status;

import io.sorobanrelay.chain.Position;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every contract's row as last read, so that health and metrics tell the truth on any replica without a query of their own. */
public final class ProgressCache {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressCache.class);

    private final Ops ops;
    private volatile Map<String, WatchProgress> contracts = Map.of();

    private volatile Map<String, Advance> advances = Map.of();

    /** How far a watch had been read, and since when. The chain's time is part of it, since a position can stand at a tip that is fresh. */
    private record Advance(Position position, @Nullable Instant chainTime, Moment since) {}

    public ProgressCache(Ops ops) {
        this.ops = ops;
    }

    public Query read() {
        return WatchTable.progress();
    }

    public void take(List<Map<String, Object>> rows) {
        Map<String, WatchProgress> read = WatchProgress.byKey(Row.all(rows));
        advances = read.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, row -> advance(row.getValue().state())));
        contracts = read;
        ops.faults().clear(Fault.READS);
    }

    /** The leader's time of day is trusted only for what happened before this instance first looked. */
    private Advance advance(WatchState state) {
        Advance before = advances.get(state.key());
        if (before != null
                && before.position().equals(state.position())
                && Objects.equals(before.chainTime(), state.chainTime())) {
            return before;
        }
        Instant at = before != null || state.polledAt() == null ? ops.now() : state.polledAt();
        Duration ago = at.isBefore(ops.now()) ? Duration.between(at, ops.now()) : Duration.ZERO;
        return new Advance(state.position(), state.chainTime(), ops.moment().plus(ago.negated()));
    }

    /** For how long nothing new has been read for a watch, by any instance. */
    public Duration idle(String watchId) {
        Advance last = advances.get(watchId);
        return last == null ? Duration.ZERO : ops.moment().since(last.since());
    }

    public void failed(Exception thrown) {
        String reason = "cannot read the database: " + ops.describe(thrown);
        ops.faults().raise(Fault.READS, reason);
        ops.warnSampled(LOG, "progress", reason, thrown);
    }

    public Map<String, WatchProgress> contracts() {
        return contracts;
    }
}
