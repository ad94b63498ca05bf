package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.watch.DefinitionFile;
import io.sorobanrelay.watch.Definitions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Validate a definition file and preview its messages on recent events. Sends and stores nothing.")
public final class CheckCommand extends RelayCommand {
    private static final int RECENT_LEDGERS = 720;
    private static final int PAGES = 20;

    @Parameters(paramLabel = "FILE", description = "The definition.")
    private Path path = Path.of("");

    @Option(
            names = "--show",
            paramLabel = "N",
            description = "Messages to preview; 0 asks no RPC (default: ${DEFAULT-VALUE}).")
    private int show = 5;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc`.")
    private boolean mock;

    @Override
    public Integer call() {
        requireRange("--show", show, 0, 200);
        try (ToolContext tools = tools(mock)) {
            Definitions.Candidate candidate = tools.definitions.candidate(path);
            if (candidate.installed()) {
                tools.config.check(List.of(), candidate.clashes());
            }
            // Elsewhere it may be the draft of a file that it is to replace.
            candidate.clashes().forEach(clash -> err().println("warning: " + clash));
            describe(tools, candidate.file());
        }
        return DONE;
    }

    private void describe(ToolContext tools, DefinitionFile file) {
        Alert alert = file.alert();
        new UserRoutes(tools.config).rehearse(alert.configured());
        Optional<String> id = Optional.ofNullable(file.id())
                .or(() -> tools.config.variable(file.name().replaceFirst(".*-", "") + "_CONTRACT_ID"));
        out().println(file.name() + " is valid"
                + id.map(known -> ", for the contract " + known).orElse("") + ".");
        alert.rules().forEach((name, rule) -> {
            String conditions = rule.conditions().stream()
                    .map(test -> "; " + test.description())
                    .collect(Collectors.joining());
            out().println("  " + name + ": " + (rule.announced() ? "announced" : "stored only") + conditions);
        });
        String destinations = alert.configured().stream().map(Object::toString).collect(Collectors.joining(", "));
        out().println("  destinations in this file: " + (destinations.isEmpty() ? "none" : destinations));
        if (show > 0 && (id.isEmpty() || !previewRecent(tools, id.get().toUpperCase(Locale.ROOT), alert))) {
            new MessageRenderer(tools.config)
                    .sample(alert)
                    .ifPresent(html -> out().println("\nWith made-up values:\n\n" + TelegramHtml.visibleText(html)));
        }
    }

    /** Says whether there was anything to show. */
    private boolean previewRecent(ToolContext tools, String id, Alert alert) {
        List<DecodedEvent> events = new ArrayList<>();
        try {
            EventScanner chain = new EventScanner(tools, err());
            LedgerWindow held = chain.window();
            // The last hour, or for a quiet contract all that the RPC has.
            for (long from : List.of(Math.max(held.oldest(), held.latest() - RECENT_LEDGERS), held.oldest())) {
                if (events.isEmpty()) {
                    Position start = new Position.FromLedger(from);
                    chain.walk(
                            id,
                            start,
                            held.latest(),
                            PAGES,
                            raw -> events.add(alert.schema().decode(raw)));
                }
            }
        } catch (RpcException e) {
            err().println("warning: no preview on real events: " + tools.ops.describe(e));
            return false;
        }
        List<DecodedEvent> wanted = new ArrayList<>();
        Map<String, Long> skipped = new TreeMap<>();
        for (DecodedEvent event : events) {
            String reason = alert.reasonToSkip(event);
            if (reason == null) {
                wanted.add(event);
            } else {
                skipped.merge(event.label() + ": " + reason, 1L, Long::sum);
            }
        }
        out().println("\nOf " + Text.count(events.size(), "recent event") + ", " + wanted.size()
                + " would be announced.");
        skipped.forEach((reason, count) -> out().println("  " + count + " × " + reason));
        List<DecodedEvent> shown = wanted.subList(Math.max(0, wanted.size() - show), wanted.size());
        var facts = new Lookups(new ContractReader(tools.rpc), null, tools.ops)
                .find(alert, shown, events, System.nanoTime());
        MessageRenderer renderer = new MessageRenderer(tools.config);
        for (DecodedEvent event : shown) {
            String html = renderer.render(alert, event, facts.apply(event)).text();
            out().println("\n" + TelegramHtml.visibleText(html));
        }
        return !shown.isEmpty();
    }
}
