package io.sorobanrelay.plugin.mimir;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.StorageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "backup",
        description = "Write the position just before the oldest waiting message, as the Mimir bot's cursor file.")
final class CursorBackupCommand extends RelayCommand {
    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Where to (default: beside CURSOR_FILE, with the time in its name).")
    private @Nullable Path file;

    @Option(names = "--force", description = "Replace the file if it exists.")
    private boolean force;

    @Override
    public Integer call() throws IOException {
        Config config = toolConfig(false);
        Path live = MimirSettings.CURSOR_FILE.in(config);
        boolean notAdoptedYet = StorageSettings.postgres(config).isEmpty()
                && !Files.exists(Databases.sqliteFile(config))
                && Files.exists(live);
        try (ToolContext tools = tools(config)) {
            Path beside = live.resolveSibling(live.getFileName() + ".backup." + CursorFile.stamp(tools.ops.now()));
            CursorFile cursors = notAdoptedYet ? CursorFile.readForOperator(live) : export(tools);
            out().println(cursors.write(requireNonNullElse(file, beside), force, tools.ops.now()));
        }
        return DONE;
    }

    private static CursorFile export(ToolContext tools) {
        // The positions first: a page that commits in between can then only make the backup earlier.
        Map<String, StoredWatch> states = WatchTable.all(tools.database());
        Map<String, CursorFile.Target> targets = new LinkedHashMap<>();
        for (Watch contract : tools.catalog().watches()) {
            StoredWatch row = states.get(contract.key());
            if (row != null) {
                WatchState state = row.state();
                Position position = tools.database().read(OutboxTable.oldestWaiting(row.id())).stream()
                        .findFirst()
                        .map(CursorBackupCommand::before)
                        .filter(waiting -> waiting.advanceTo(state.position()).equals(state.position()))
                        .orElse(state.position());
                targets.put(
                        contract.source(),
                        new CursorFile.Target(position, state.lastEventLedger(), null, contract.key()));
            }
        }
        if (targets.isEmpty()) {
            throw new OperatorError("no configured contract has a position yet");
        }
        return new CursorFile(targets);
    }

    private static Position before(Row waiting) {
        EventId id = EventId.parse(waiting.text("event_id"));
        return id == null
                ? new Position.FromLedger(Math.max(1, waiting.number("ledger")))
                : new Position.After(id.previous());
    }
}
