package io.sorobanrelay.ops;

import io.sorobanrelay.store.ContractProgress;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every contract's row as last read, so that health and metrics tell the truth on any replica without a query of their own. */
public final class Standing {
    private static final Logger LOG = LoggerFactory.getLogger(Standing.class);

    private final Ops ops;
    private volatile Map<String, ContractProgress> contracts = Map.of();

    public Standing(Ops ops) {
        this.ops = ops;
    }

    public Query read() {
        return ContractTable.progress();
    }

    public void take(List<Map<String, Object>> rows) {
        contracts = ContractProgress.byId(Row.all(rows));
        ops.troubles().clear(Trouble.READS);
    }

    public void failed(Exception thrown) {
        String reason = "cannot read the database: " + ops.redactor().describe(thrown);
        ops.troubles().raise(Trouble.READS, reason);
        ops.warnSampled(LOG, "standing", reason, thrown);
    }

    public Map<String, ContractProgress> contracts() {
        return contracts;
    }
}
