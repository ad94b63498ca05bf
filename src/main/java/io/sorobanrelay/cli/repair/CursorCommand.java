package io.sorobanrelay.cli.repair;

import io.sorobanrelay.cli.ContractFlag;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.Succession;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cursor",
        description = "Back up, restore, seed or reset the reading position.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = CursorCommand.Reset.class)
public final class CursorCommand {
    @Command(
            name = "reset",
            description =
                    "After a network reset: set aside a contract's position, events and streams, so that it starts afresh.")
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
                List<String> done = tools.whileStopped(sql -> contracts.stream()
                        .map(watch -> reset(sql, tools, watch))
                        .toList());
                done.forEach(line -> tools.ops.audit().record(AuditKind.OPERATOR_ACTION, null, line));
                done.forEach(out()::println);
            }
            return DONE;
        }

        private static String reset(Locked transaction, ToolContext tools, Watch watch) {
            Instant now = tools.ops.now();
            long events = WatchTable.find(transaction, watch.key())
                    .map(row -> Succession.retire(transaction, row, now))
                    .orElse(0L);
            tools.projections().setAside(transaction, watch.key(), Long.toString(now.toEpochMilli()));
            tools.assembly.plugins().forEach(plugin -> plugin.afterReset(transaction, watch.key()));
            return watch.source() + " will start cold; " + Text.count(events, "event") + " set aside";
        }
    }
}
