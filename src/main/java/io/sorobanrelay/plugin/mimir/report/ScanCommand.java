package io.sorobanrelay.plugin.mimir.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.cli.inspect.EventScanner;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.platform.common.Json;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        description = "Read and decode events straight from the RPC. Needs no token and stores nothing.")
public final class ScanCommand extends ScanningCommand {
    @Option(
            names = "--from",
            paramLabel = "LEDGER",
            description = "Start here (default: the oldest ledger that the RPC holds).")
    private @Nullable Long from;

    @Option(names = "--json", description = "Print one mimir-scan-v1 document; progress goes to stderr.")
    private boolean json;

    ScanCommand() {
        show = 3;
    }

    @Override
    public Integer call() {
        requireRange("--from", from, 1, Integer.MAX_VALUE);
        try (ToolContext tools = tools(checkedConfig())) {
            return scan(tools, contract.select(tools, this));
        }
    }

    private int scan(ToolContext tools, List<Watch> contracts) {
        EventScanner chain = new EventScanner(tools, err());
        ObjectNode report = chain.report("mimir-scan-v1");
        report.putObject("ledgers")
                .put("oldest", chain.window().oldest())
                .put("latest", chain.window().latest());
        PrintStream progress = json ? err() : out();
        progress.println(report.path("network").asText() + " at "
                + report.path("rpcUrl").asText() + " holds ledgers " + chain.window());
        ArrayNode targets = report.putArray("targets");
        for (Watch watch : contracts) {
            targets.add(
                    scan(chain, watch, chain.members(tools.catalog(), watch), new EventReport(tools, watch), progress));
        }
        if (json) {
            out().print(Json.pretty(report));
        }
        return DONE;
    }

    private ObjectNode scan(
            EventScanner chain, Watch watch, Members members, EventReport events, PrintStream progress) {
        Map<String, Long> histogram = new TreeMap<>();
        Deque<DecodedEvent> last = new ArrayDeque<>();
        AtomicReference<Long> lastLedger = new AtomicReference<>();
        EventScanner.Walk walk = chain.walk(
                members,
                new Position.FromLedger(requireNonNullElse(from, chain.window().oldest())),
                chain.window().latest(),
                pages,
                raw -> {
                    DecodedEvent event = watch.schema().decode(raw);
                    histogram.merge(events.kind(event), 1L, Long::sum);
                    lastLedger.set(raw.ledger());
                    last.add(event);
                    if (last.size() > show) {
                        last.remove();
                    }
                });
        long count = histogram.values().stream().mapToLong(Long::longValue).sum();
        ObjectNode target = Json.object()
                .put("source", watch.source())
                .put("contractId", watch.contractId())
                .put("pages", walk.pages())
                .put("eventCount", count)
                .put("truncated", walk.truncated())
                .put("lastEventLedger", lastLedger.get())
                .put("cursor", walk.end().cursor())
                .put("startLedger", walk.startLedger())
                .put("startClamped", from != null && walk.startClamped());
        ObjectNode counts = target.putObject("histogram");
        histogram.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .forEach(entry -> counts.put(entry.getKey(), entry.getValue()));
        ArrayNode shown = target.putArray("events");
        last.forEach(event -> shown.add(events.toJson(event)));
        progress.println("\n" + (watch.source().equals(watch.key()) ? "" : watch.source() + " ")
                + requireNonNullElse(watch.contractId(), "(" + watch.scope().describe() + ")"));
        progress.println("  from ledger " + walk.startLedger()
                + (target.path("startClamped").asBoolean() ? " (raised to the RPC's floor)" : "")
                + ": events=" + count + " pages=" + walk.pages() + " duplicates=" + walk.duplicates()
                + (walk.truncated() ? "; stopped before the tip, so raise --pages to go on" : ""));
        if (!json) {
            counts.properties().forEach(entry -> out().printf("  %6s  %s%n", entry.getValue(), entry.getKey()));
            shown.forEach(event -> out().println(EventReport.line(event)));
        }
        return target;
    }
}
