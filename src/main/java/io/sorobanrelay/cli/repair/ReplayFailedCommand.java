package io.sorobanrelay.cli.repair;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ingest.FailedEventReplay;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.store.Where;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "replay-failed-events",
        description = "Try failed events again from their stored XDR, oldest ledger first.")
public final class ReplayFailedCommand extends RelayCommand {
    @Option(names = "--limit", paramLabel = "N", description = "How many to try (default: ${DEFAULT-VALUE}).")
    private int limit = 20;

    @Option(names = "--dry-run", description = "List them and change nothing.")
    private boolean dryRun;

    @Option(names = "--event-id", paramLabel = "ID", description = "Only this event; exit 1 if it fails again.")
    private @Nullable String eventId;

    @Option(names = "--after-ledger", paramLabel = "LEDGER", description = "Pass over failures up to this ledger.")
    private @Nullable Long afterLedger;

    @Option(names = "--json", description = "Print the counts as JSON; the list goes to stderr.")
    private boolean json;

    @Override
    public Integer call() {
        requireRange("--limit", limit, 1, 100_000);
        Config config = toolConfig(false);
        try (ToolContext tools = new ToolContext(config)) {
            if (tools.catalog.contracts().isEmpty()) {
                throw new OperatorError("no contract is configured; see .env.example");
            }
            FailedEventReplay replay = new FailedEventReplay(
                    tools.database(), tools.catalog, tools.streams().orElse(null), config, tools.ops);
            List<FailedEventTable.Failed> failed = replay.oldest(
                    new Where().ifGiven("f.event_id = ?", eventId).ifGiven("f.ledger > ?", afterLedger), limit);
            if (eventId != null && failed.isEmpty()) {
                throw new OperatorError("no failed event has that id");
            }
            PrintStream list = json ? err() : out();
            long failures = 0;
            if (dryRun) {
                failed.forEach(event -> list.println(
                        name(event) + " failed " + Text.count(event.failures(), "time") + ": " + event.reason()));
            } else {
                if (!failed.isEmpty() && tools.streams().isPresent()) {
                    verifyUnlessDown(tools);
                }
                for (FailedEventReplay.Result result : replay.replay(failed)) {
                    list.println(name(result.failed())
                            + (result.failure() == null ? " is cleared" : " failed again: " + result.failure()));
                    failures += result.failure() == null ? 0 : 1;
                }
            }
            long succeeded = dryRun ? 0 : failed.size() - failures;
            out().println(
                            json
                                    ? Json.object()
                                            .put("attempted", failed.size())
                                            .put("succeeded", succeeded)
                                            .put("failed", failures)
                                            .put("dryRun", dryRun)
                                    : Text.count(failed.size(), "failed event")
                                            + (dryRun
                                                    ? " would be tried."
                                                    : " tried: " + succeeded + " cleared, " + failures
                                                            + " still failing."));
            return eventId != null && failures > 0 ? FAILED : DONE;
        }
    }

    /** Most events need no chain read, so an RPC that is down stops only those that do. */
    private void verifyUnlessDown(ToolContext tools) {
        try {
            tools.verifyNetwork();
        } catch (RpcException e) {
            err().println("warning: " + tools.ops.redactor().describe(e));
        }
    }

    private static String name(FailedEventTable.Failed failed) {
        return Text.oneLine(failed.event().key()) + " (ledger " + failed.event().ledger() + ")";
    }
}
