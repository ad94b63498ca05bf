package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.EventSchema;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.watch.Candidate;
import io.sorobanrelay.watch.DefinitionFile;
import io.sorobanrelay.watch.Watch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        Config config = toolConfig(mock);
        Candidate candidate = Candidate.read(path, config);
        if (candidate.installed()) {
            config.check(List.of(), candidate.clashes());
        }
        // Elsewhere it may be the draft of a file that it is to replace.
        candidate.clashes().forEach(clash -> err().println("warning: " + clash));
        DefinitionFile file = candidate.file();
        new UserRoutes(config).rehearse(file.destinations());
        Schema definition = file.definition();
        Optional<String> id = Optional.ofNullable(file.id())
                .or(() -> config.variable(definition.name().replaceFirst(".*-", "") + "_CONTRACT_ID"));
        out().println(definition.name() + " is valid"
                + id.map(known -> ", for the contract " + known).orElse("") + ".");
        for (EventSchema event : definition.events().values()) {
            out().println("  " + event.name() + ": " + (event.announced() ? "announced" : "stored only")
                    + event.conditions().stream()
                            .map(condition -> "; " + condition.description())
                            .collect(Collectors.joining()));
        }
        String destinations = Stream.concat(file.destinations().stream(), file.webhooks().stream())
                .map(Object::toString)
                .collect(Collectors.joining(", "));
        out().println("  destinations in this file: " + (destinations.isEmpty() ? "none" : destinations));
        Watch contract = new Watch(
                id.orElse("").toUpperCase(Locale.ROOT),
                definition.name(),
                Watch.Role.OTHER,
                definition,
                List.of(),
                List.of(),
                null);
        if (show > 0 && (id.isEmpty() || !previewRecent(config, contract))) {
            new MessageRenderer(config)
                    .sample(contract)
                    .ifPresent(html -> out().println("\nWith made-up values:\n\n" + TelegramHtml.visibleText(html)));
        }
        return DONE;
    }

    /** Says whether there was anything to show. */
    private boolean previewRecent(Config config, Watch contract) {
        Ops ops = Ops.of(config, ServiceClock.system());
        List<DecodedEvent> events = new ArrayList<>();
        try {
            EventScanner chain = new EventScanner(config, err());
            // The last hour, or for a quiet contract all that the RPC has.
            for (long from : List.of(
                    Math.max(chain.window().oldest(), chain.window().latest() - RECENT_LEDGERS),
                    chain.window().oldest())) {
                if (events.isEmpty()) {
                    chain.walk(
                            contract.id(),
                            new Position.FromLedger(from),
                            chain.window().latest(),
                            PAGES,
                            raw -> events.add(contract.decode(raw)));
                }
            }
        } catch (RpcException e) {
            err().println("warning: no preview on real events: "
                    + ops.redactor().describe(e));
            return false;
        }
        Announcer announcer = new Announcer(config);
        List<DecodedEvent> wanted = events.stream()
                .filter(event -> announcer.reasonToSkip(contract, event) == null)
                .toList();
        out().println("\nOf " + Text.count(events.size(), "recent event") + ", " + wanted.size()
                + " would be announced.");
        events.stream()
                .filter(event -> announcer.reasonToSkip(contract, event) != null)
                .collect(Collectors.groupingBy(
                        event -> event.label() + ": " + announcer.reasonToSkip(contract, event),
                        TreeMap::new,
                        Collectors.counting()))
                .forEach((reason, count) -> out().println("  " + count + " × " + reason));
        List<DecodedEvent> shown = wanted.subList(Math.max(0, wanted.size() - show), wanted.size());
        var facts = new Lookups(new ContractReader(ToolContext.transport(config)), null, ops)
                .find(contract, shown, events, System.nanoTime());
        MessageRenderer renderer = new MessageRenderer(config);
        shown.forEach(event -> out().println("\n"
                + TelegramHtml.visibleText(renderer.render(contract.definition(), event, facts.apply(event))
                        .html())));
        return !shown.isEmpty();
    }
}
