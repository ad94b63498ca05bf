package io.sorobanrelay.cli.repair;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.cli.ContractFlag;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.StorageSettings;
import io.sorobanrelay.watch.CursorFile;
import io.sorobanrelay.watch.Retirement;
import io.sorobanrelay.watch.Starts;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchSettings;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cursor",
        description = "Back up, restore, seed or reset the reading position.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {CursorCommand.Backup.class, CursorCommand.Restore.class, CursorCommand.Reset.class})
public final class CursorCommand {
    public static void write(Path file, CursorFile cursors, boolean force, RelayCommand command) throws IOException {
        if (Files.exists(file) && !force) {
            throw new OperatorError(file + " exists; --force replaces it");
        }
        TextFiles.replace(file, cursors.toText(Instant.now()));
        command.out()
                .println("Wrote " + file + ": version 1, "
                        + Text.count(cursors.targets().size(), "target") + ".");
    }

    private static CursorFile read(Path file) {
        try {
            return CursorFile.read(file);
        } catch (IllegalArgumentException e) {
            throw new OperatorError(file + " is not a cursor file: " + e.getMessage());
        }
    }

    @Command(
            name = "backup",
            description = "Write the position just before the oldest waiting message, as the Mimir bot's cursor file.")
    static final class Backup extends RelayCommand {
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
            Path live = WatchSettings.CURSOR_FILE.in(config);
            boolean notAdoptedYet = StorageSettings.postgres(config).isEmpty()
                    && !Files.exists(Databases.sqliteFile(config))
                    && Files.exists(live);
            try (ToolContext tools = tools(config)) {
                Path beside = live.resolveSibling(live.getFileName() + ".backup." + CursorFile.stamp(tools.ops.now()));
                write(requireNonNullElse(file, beside), notAdoptedYet ? read(live) : export(tools), force, this);
            }
            return DONE;
        }

        private static CursorFile export(ToolContext tools) {
            // The positions first: a page that commits in between can then only make the backup earlier.
            Map<String, WatchState> states = WatchTable.all(tools.database());
            Map<String, CursorFile.Target> targets = new LinkedHashMap<>();
            for (Watch contract : tools.catalog().watches()) {
                WatchState state = states.get(contract.id());
                if (state != null) {
                    Position position = tools.database().read(OutboxTable.oldestWaiting(contract.id())).stream()
                            .findFirst()
                            .map(Backup::before)
                            .filter(waiting ->
                                    waiting.advanceTo(state.position()).equals(state.position()))
                            .orElse(state.position());
                    targets.put(
                            contract.source(),
                            new CursorFile.Target(position, state.lastEventLedger(), null, contract.id()));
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

    @Command(
            name = "restore",
            description =
                    "Set the database's position from a cursor file. Events already stored are not announced again.")
    static final class Restore extends RelayCommand {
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
                CursorFile cursors = read(file);
                long restored = tools.whileStopped(sql -> cursors.targets().entrySet().stream()
                        .filter(target -> restore(sql, tools, target.getKey(), target.getValue()))
                        .count());
                if (restored == 0) {
                    throw new OperatorError(file + " has no position for any configured contract");
                }
                tools.ops
                        .audit()
                        .record(AuditKind.OPERATOR_ACTION, null, "restored " + Text.count(restored, "position"));
                out().println("Restored " + Text.count(restored, "target") + " from " + file + " (version 1).");
            }
            return DONE;
        }

        private boolean restore(Sql sql, ToolContext tools, String source, CursorFile.Target target) {
            Watch contract = tools.catalog().find(source).filter(target::isFor).orElse(null);
            if (contract == null || target.position() == null) {
                err().println("warning: " + Text.brief(source, 64) + " is left alone: "
                        + (contract == null ? "that contract is not configured" : "the file has no cursor for it"));
                return false;
            }
            WatchState stored = WatchTable.all(sql).get(contract.id());
            if (stored != null && !force) {
                throw new OperatorError(contract.source() + " has a stored position; --force replaces it");
            }
            WatchState state =
                    stored == null ? target.toState(contract.id()) : stored.movedTo(target.position(), false);
            sql.write(WatchTable.save(sql.dialect(), List.of(state)));
            if (stored != null) {
                Starts.moved(sql, contract, stored.position(), state.position());
            }
            tools.projections().gap(sql, contract.id());
            return true;
        }
    }

    @Command(
            name = "reset",
            description =
                    "After a network reset: set aside a contract's position, events and streams, so that it starts cold.")
    static final class Reset extends RelayCommand {
        @Mixin
        private final ContractFlag contract = new ContractFlag();

        @Option(names = "--force", description = "Required, as confirmation.")
        private boolean force;

        @Override
        public Integer call() {
            try (ToolContext tools = tools(false)) {
                List<Watch> contracts = contract.select(tools, this);
                if (!force) {
                    String names = contracts.stream().map(Watch::source).collect(Collectors.joining(", "));
                    throw badUsage(
                            "this sets aside the position, events and streams of " + names + "; confirm with --force");
                }
                List<String> done = tools.whileStopped(sql ->
                        contracts.stream().map(watch -> reset(sql, tools, watch)).toList());
                done.forEach(line -> tools.ops.audit().record(AuditKind.OPERATOR_ACTION, null, line));
                done.forEach(out()::println);
            }
            return DONE;
        }

        private static String reset(Sql transaction, ToolContext tools, Watch watch) {
            Instant now = tools.ops.now();
            long events = Retirement.retire(transaction, watch, now);
            tools.projections().setAside(transaction, watch.id(), Long.toString(now.toEpochMilli()));
            tools.assembly.plugins().forEach(plugin -> plugin.afterReset(transaction, watch.id()));
            return watch.source() + " will start cold; " + Text.count(events, "event")
                    + " moved to the table retired_events";
        }
    }
}
