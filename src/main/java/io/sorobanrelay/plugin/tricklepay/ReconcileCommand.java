package io.sorobanrelay.plugin.tricklepay;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.plugin.tricklepay.mirror.Reconciler;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "reconcile",
        description = "Compare every stream on the chain with the mirror, and repair the rows that differ.")
public final class ReconcileCommand extends RelayCommand {
    @Option(names = "--dry-run", description = "Report the differences and change nothing.")
    private boolean dryRun;

    @Override
    public Integer call() {
        try (ToolContext tools = tools(false)) {
            if (!tools.config.isSet(TricklePaySettings.STREAM_CONTRACT_ID)) {
                throw new OperatorError("STREAM_CONTRACT_ID is not set");
            }
            ChainStreams chain = TricklePayPlugin.streams(tools.config, new ContractReader(tools.rpc), tools.ops);
            tools.verifyNetwork();
            Reconciler reconciler = new Reconciler(tools.database(), chain);
            long count = reconciler.streamsOnChain();
            Progress progress =
                    new Progress("streams", ServiceClock.system(), Host.isTerminal() ? err() : null, err()::println);
            long differing = 0;
            long unread = 0;
            for (long next = 0; next < count; ) {
                Reconciler.Batch batch = reconciler.step(next, count, !dryRun);
                if (!batch.unread().isEmpty()) {
                    // Most often ingest overtook the answer, which a second read mends.
                    if (!dryRun) {
                        batch.differences().forEach(difference -> report(difference, progress));
                        differing += batch.differences().size();
                    }
                    batch = reconciler.step(next, count, !dryRun);
                }
                if (batch.unread().size() == ContractReader.MAX_KEYS) {
                    progress.clear();
                    // This throws if the RPC is down. Otherwise these streams are at fault, and the rest may not be.
                    reconciler.streamsOnChain();
                }
                batch.differences().forEach(difference -> report(difference, progress));
                batch.unread().forEach((id, reason) -> out().println("stream " + id + ": not compared: " + reason));
                differing += batch.differences().size();
                unread += batch.unread().size();
                next = batch.next();
                progress.update(next, (double) next / (double) count);
            }
            progress.clear();
            out().println(Text.count(count, "stream") + " on the chain: " + differing
                    + (dryRun ? " differ" : " repaired") + ", " + unread + " not compared.");
            return unread == 0 ? DONE : FAILED;
        }
    }

    private void report(Reconciler.Difference difference, Progress progress) {
        progress.clear();
        StreamState mirrored = difference.mirrored();
        if (mirrored == null) {
            out().println("stream " + difference.id() + ": missing from the mirror");
            return;
        }
        JsonNode old = Json.MAPPER.valueToTree(mirrored);
        JsonNode right = Json.MAPPER.valueToTree(difference.onChain());
        out().println("stream " + difference.id() + ": "
                + right.propertyStream()
                        .filter(field -> !field.getValue().equals(old.get(field.getKey())))
                        .map(field -> field.getKey() + " is "
                                + old.path(field.getKey()).asText() + ", on the chain "
                                + field.getValue().asText())
                        .collect(Collectors.joining("; ")));
    }
}
