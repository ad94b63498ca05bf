package io.sorobanrelay.plugin.mimir.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.cli.inspect.EventScanner;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Read a range of ledgers again, and with --send post its events. The live position never moves.")
public final class ReplayCommand extends ScanningCommand {
    private static final List<String> TOTALS =
            List.of("events", "sent", "skipped", "capped", "adminLogged", "duplicates");

    @Option(
            names = "--from",
            required = true,
            paramLabel = "LEDGER|CURSOR",
            description = "Where to start; raised to the RPC's floor.")
    private String from = "";

    @Option(names = "--to", paramLabel = "LEDGER", description = "The last ledger (default: the tip).")
    private @Nullable Long to;

    @Option(names = "--send", description = "Post to the chats. Without it this is a dry run.")
    private boolean send;

    @Option(
            names = "--cap",
            paramLabel = "N",
            description = "Announcements for each contract (default: MAX_NOTIFICATIONS_PER_CYCLE).")
    private @Nullable Integer cap;

    @Option(names = "--json", description = "Print one mimir-replay-v1 document.")
    private boolean json;

    @Override
    public Integer call() {
        Position start = start();
        requireRange("--to", to, requireNonNullElse(start.knownLedger(), 1L), Long.MAX_VALUE);
        requireRange("--cap", cap, 1, Integer.MAX_VALUE);
        Config config = checkedConfig();
        return send ? withTelegram(config, err(), settings -> replay(settings, start)) : replay(config, start);
    }

    private Position start() {
        String text = from.strip();
        if (text.matches("[1-9]\\d{0,8}")) {
            return new Position.FromLedger(Long.parseLong(text));
        }
        if (!text.matches("[!-~]{10,200}") || text.matches("-?[\\d.]+")) {
            throw badUsage("--from must be a ledger number or a cursor");
        }
        return Position.ofCursor(text);
    }

    private int replay(Config config, Position start) {
        try (ToolContext tools = tools(config)) {
            List<Watch> contracts = contract.select(tools, this);
            if (send) {
                config.check(List.of(), tools.catalog().problems());
                tools.verifyNetwork();
            }
            EventScanner chain = new EventScanner(tools, err());
            long end = Math.min(
                    requireNonNullElse(to, Long.MAX_VALUE), chain.window().latest());
            ObjectNode report = chain.report("mimir-replay-v1")
                    .put("fromLedger", start.knownLedger())
                    .put("toLedger", end)
                    .put("dryRun", !send);
            ArrayNode targets = report.putArray("targets");
            boolean posts = config.isSet(TelegramSettings.BOT_TOKEN)
                    || tools.catalog().destinations().stream().anyMatch(to -> to.isChat() && to.isReached());
            DirectSender sender = send && posts ? new DirectSender(tools, err()) : null;
            contracts.forEach(watch -> targets.add(replay(tools, chain, watch, start, end, sender)));
            ObjectNode totals = report.putObject("totals");
            for (JsonNode target : targets) {
                TOTALS.forEach(key -> totals.put(
                        key, totals.path(key).asLong() + target.path(key).asLong()));
            }
            String dryRun = send ? "" : ". This was a dry run; --send posts them.";
            out().print(json ? Json.pretty(report) : "Total: " + counts(totals) + dryRun + "\n");
        }
        return DONE;
    }

    private ObjectNode replay(
            ToolContext tools,
            EventScanner chain,
            Watch watch,
            Position start,
            long end,
            @Nullable DirectSender sender) {
        EventReport events = new EventReport(tools, watch);
        Alerting alerting = events.alerting();
        int limit = requireNonNullElse(cap, tools.config.get(DeliverySettings.BURST_SIZE));
        Map<String, Long> counts = new HashMap<>();
        AtomicReference<Long> lastLedger = new AtomicReference<>();
        ArrayNode shown = Json.array();
        WatchAlerts alerts = WatchAlerts.rehearsing(alerting);
        EventScanner.Walk walk = chain.walk(chain.members(tools.catalog(), watch), start, end, pages, raw -> {
            DecodedEvent event = watch.schema().decode(raw);
            // A range that was picked by hand has no true absences or periods.
            List<Firing> firings = alerts.hear(event).stream()
                    .filter(Firing.OnEvent.class::isInstance)
                    .toList();
            String reason = firings.isEmpty() && !alerting.alerts().isEmpty()
                    ? "no alert fires on it"
                    : alerting.reasonToSkipChats(
                            firings.isEmpty() ? event : requireNonNull(AlertMail.event(firings.get(0))));
            String outcome;
            if (reason != null) {
                err().println(watch.source() + ": " + event.label() + " in ledger " + raw.ledger() + " is not sent: "
                        + reason);
                outcome =
                        alerting.rule(event).filter(rule -> !rule.announced()).isPresent() ? "adminLogged" : "skipped";
            } else if (counts.merge("due", 1L, Long::sum) > limit) {
                outcome = "capped";
            } else {
                outcome = sender == null ? "dry" : sender.announce(alerting, event, firings) ? "sent" : "skipped";
            }
            List.of("events", outcome).forEach(key -> counts.merge(key, 1L, Long::sum));
            lastLedger.set(raw.ledger());
            shown.add(events.toJson(event));
            if (shown.size() > show) {
                shown.remove(0);
            }
        });
        counts.put("duplicates", (long) walk.duplicates());
        ObjectNode target = Json.object()
                .put("source", watch.source())
                .put("contractId", watch.contractId())
                .put("fromLedger", start.knownLedger())
                .put("toLedger", end)
                .put("startLedger", walk.startLedger())
                .put("startClamped", walk.startClamped())
                .put("pages", walk.pages());
        TOTALS.forEach(key -> target.put(key, counts.getOrDefault(key, 0L)));
        if (walk.startClamped()) {
            err().println("warning: --from is below the RPC's floor; " + watch.source() + " starts at "
                    + walk.startLedger());
        }
        (json ? err() : out())
                .println(watch.source() + ": " + counts(target)
                        + (walk.truncated() ? "; stopped early, so raise --pages to go on" : ""));
        if (!json) {
            shown.forEach(event -> out().println(EventReport.line(event)));
        }
        return target.put("truncated", walk.truncated())
                .put("lastEventLedger", lastLedger.get())
                .put("cursor", walk.end().cursor())
                .set("eventLog", shown);
    }

    private static String counts(JsonNode of) {
        return TOTALS.stream().map(key -> key + "=" + of.path(key)).collect(Collectors.joining(" "));
    }
}
