package io.sorobanrelay.status;

import io.sorobanrelay.ops.Fault;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.watch.WatchProgress;
import io.sorobanrelay.watch.WatchTable;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every contract's row as last read, so that health and metrics tell the truth on any replica without a query of their own. */
public final class ProgressCache {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressCache.class);

    private final Ops ops;
    private volatile Map<String, WatchProgress> contracts = Map.of();

    public ProgressCache(Ops ops) {
        this.ops = ops;
    }

    public Query read() {
        return WatchTable.progress();
    }

    public void take(List<Map<String, Object>> rows) {
        contracts = WatchProgress.byId(Row.all(rows));
        ops.faults().clear(Fault.READS);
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
