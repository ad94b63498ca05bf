package io.sorobanrelay.cli.repair;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.reread.Retries;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Where;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        try (ToolContext tools = tools(false)) {
            Map<Long, Track> tracks = new Tracks(tools.catalog()).read(tools.database());
            if (tools.catalog().watches().isEmpty()) {
                throw new OperatorError("no contract is configured; see .env.example");
            }
            Where where = new Where()
                    .oneOf(tools.database().dialect(), "watch", tracks.keySet())
                    .ifGiven(
                            "(select " + Place.idSql(tools.database().dialect())
                                    + " from events e where e.watch = failed_events.watch and e.seq = failed_events.seq) = ?",
                            eventId)
                    .ifGiven("ledger > ?", afterLedger);
            List<FailedEventTable.Failed> failed = FailedEventTable.oldest(tools.database(), where, limit);
            if (eventId != null && failed.isEmpty()) {
                throw new OperatorError("no failed event has that id");
            }
            PrintStream list = json ? err() : out();
            long failures = 0;
            if (dryRun) {
                failed.forEach(event -> list.println(
                        name(event) + " failed " + Text.count(event.failure().count(), "time") + ": "
                                + event.failure().reason()));
            } else {
                Map<List<Long>, String> failing = retry(tools, tracks, failed);
                for (FailedEventTable.Failed one : failed) {
                    String reason = failing.get(
                            List.of(one.failure().watchId(), one.failure().seq()));
                    list.println(name(one) + (reason == null ? " is cleared" : " failed again: " + reason));
                    failures += reason == null ? 0 : 1;
                }
            }
            long succeeded = dryRun ? 0 : failed.size() - failures;
            ObjectNode counts = Json.object().put("attempted", failed.size()).put("succeeded", succeeded);
            String outcome =
                    dryRun ? " would be tried." : " tried: " + succeeded + " cleared, " + failures + " still failing.";
            out().println(
                            json
                                    ? counts.put("failed", failures).put("dryRun", dryRun)
                                    : Text.count(failed.size(), "failed event") + outcome);
            return eventId != null && failures > 0 ? FAILED : DONE;
        }
    }

    /** Gives why each fails that still does, by its watch and its seq. */
    private Map<List<Long>, String> retry(
            ToolContext tools, Map<Long, Track> tracks, List<FailedEventTable.Failed> failed) {
        Projection projection = tools.projections();
        if (failed.stream()
                .anyMatch(one -> projection.follows(
                        requireNonNull(tracks.get(one.failure().watchId())).key()))) {
            verifyUnlessDown(tools);
        }
        Map<List<Long>, String> failing = new HashMap<>();
        List<Batch> batches = new Retries(tools.config, tools.database(), () -> tracks, tools.ops.clock())
                .batches(failed, commit -> {
                    if (!commit.isWhole()) {
                        throw new OperatorError("the service has just put an edit in force; run this again");
                    }
                    commit.failures()
                            .forEach(failure ->
                                    failing.put(List.of(failure.watchId(), failure.seq()), failure.reason()));
                });
        try (CamelRuntime routes = tools.batchRoutes(tools.database()).startForCommand()) {
            batches.forEach(batch -> routes.send(BatchRoutes.TAKE, batch));
        }
        return failing;
    }

    /** Most events need no chain read, so an RPC that is down stops only those that do. */
    private void verifyUnlessDown(ToolContext tools) {
        try {
            tools.verifyNetwork();
        } catch (RpcException e) {
            err().println("warning: " + tools.ops.describe(e));
        }
    }

    private static String name(FailedEventTable.Failed failed) {
        return Text.oneLine(failed.event().raw().key()) + " (ledger "
                + failed.failure().ledger() + ")";
    }
}
