package io.sorobanrelay.app;

import io.sorobanrelay.definition.file.LiveCatalog;
import io.sorobanrelay.ingest.placement.ColdStart;
import io.sorobanrelay.ingest.placement.LeaderStartup;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.serve.status.Gauges;
import io.sorobanrelay.serve.status.ProgressCache;
import java.util.function.LongSupplier;

/** The steps that follow edits of the definitions. */
public record DefinitionSteps(
        LiveCatalog catalog,
        ProgressCache progress,
        Gauges gauges,
        Database database,
        LeaderStartup leader,
        LongSupplier epoch,
        Ops ops) {
    public void reload() {
        if (catalog.reload(edited -> ColdStart.objections(edited, progress.contracts(), ops.now()), ops)) {
            gauges.followWatches();
        }
    }

    public void relist() {
        catalog.relist(database);
    }

    public void follow() {
        leader.followEdits(epoch.getAsLong());
    }
}
