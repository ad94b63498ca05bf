package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.StartLedgers;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.store.Locked;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "restore",
        description = "Set the database's position from a cursor file. Events already stored are not announced again.")
final class CursorRestoreCommand extends RelayCommand {
    @Option(
            names = "--from",
            required = true,
            paramLabel = "FILE",
            description = "A backup, or the Mimir bot's cursor file.")
    private Path file = Path.of("");

    @Option(names = "--force", description = "Replace a position that is already stored.")
    private boolean force;

    @Override
    public Integer call() {
        try (ToolContext tools = tools(false)) {
            CursorFile cursors = CursorFile.readForOperator(file);
            long restored = tools.whileStopped(sql -> cursors.targets().entrySet().stream()
                    .filter(target -> restore(sql, tools, target.getKey(), target.getValue()))
                    .count());
            if (restored == 0) {
                throw new OperatorError(file + " has no position for any configured contract");
            }
            tools.ops.audit().record(AuditKind.OPERATOR_ACTION, null, "restored " + Text.count(restored, "position"));
            out().println("Restored " + Text.count(restored, "target") + " from " + file + " (version 1).");
        }
        return DONE;
    }

    private boolean restore(Locked sql, ToolContext tools, String source, CursorFile.Target target) {
        Watch contract = tools.catalog().find(source).filter(target::isFor).orElse(null);
        if (contract == null || target.position() == null) {
            err().println("warning: " + Text.brief(source, 64) + " is left alone: "
                    + (contract == null ? "that contract is not configured" : "the file has no cursor for it"));
            return false;
        }
        StoredWatch stored = WatchTable.all(sql).get(contract.key());
        if (stored != null && !force) {
            throw new OperatorError(contract.source() + " has a stored position; --force replaces it");
        }
        WatchState state =
                stored == null ? target.toState(contract.key()) : stored.state().movedTo(target.position(), false);
        WatchTable.put(sql, state);
        if (stored != null) {
            StartLedgers.moved(sql, contract, stored, state.position());
        }
        tools.projections().gap(sql, contract.key());
        return true;
    }
}
