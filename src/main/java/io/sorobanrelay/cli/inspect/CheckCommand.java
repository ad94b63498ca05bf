package io.sorobanrelay.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.cli.Offline;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.store.StorageSettings;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Validate a definition file, and try its messages and alerts on real events. With no file, validate the whole folder, which needs no RPC and no secrets. Sends and stores nothing.")
public final class CheckCommand extends RelayCommand {

    static final int SHOWN = 5;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The definition.")
    private @Nullable Path file;

    @Option(
            names = "--show",
            paramLabel = "N",
            description = "Messages to preview; 0 asks no RPC (default: ${DEFAULT-VALUE}).")
    private int show = SHOWN;

    @Option(
            names = "--from",
            paramLabel = "LEDGER",
            description = "Try it on the events since this ledger (default: the last hour).")
    private @Nullable Long from;

    @Option(
            names = "--tx",
            paramLabel = "HASH",
            description = "Try it on one transaction, and say what each condition makes of it.")
    private @Nullable String tx;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc`.")
    private boolean mock;

    @Override
    public Integer call() {
        requireRange("--show", show, 0, 200);
        requireRange("--from", from, 1, Integer.MAX_VALUE);
        String hash = tx == null ? null : tx.strip().toLowerCase(Locale.ROOT);
        if (hash != null && (from != null || !hash.matches("[0-9a-f]{64}"))) {
            throw badUsage(
                    from != null
                            ? "give --from or --tx, not both"
                            : "--tx must be a transaction's hash: 64 hex digits");
        }
        Path path = file;
        if (path == null) {
            if (from != null || hash != null) {
                throw badUsage("--from and --tx need a FILE to try");
            }
            return checkFolder();
        }
        try (ToolContext tools = tools(mock)) {
            Definitions.Candidate candidate = tools.definitions.candidate(path);
            if (tools.readLists(candidate.catalog())) {
                candidate = tools.definitions.candidate(path);
            }
            if (candidate.installed()) {
                tools.config.check(List.of(), candidate.clashes());
            }
            // Elsewhere it may be the draft of a file that it is to replace.
            candidate.clashes().forEach(clash -> err().println("warning: " + clash));
            new Preview(tools, out(), err(), show, from, hash).of(candidate).ifPresent(failure -> {
                throw new OperatorError(path + ": " + failure);
            });
        }
        return DONE;
    }

    private int checkFolder() {
        Config config = Offline.of(session().assembly(), session().config(), List.of(StorageSettings.DATABASE_URL));
        Logs.forTool(config);
        try (ToolContext tools = tools(config);
                PrintStream unseen = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)) {
            Catalog catalog = Offline.catalog(tools.definitions);
            List<String> mistakes = new ArrayList<>();
            for (Watch watch : catalog.watches()) {
                Alerting alerting = catalog.alerting(watch.key());
                String name = watch.schema().name();
                new TableTrial(tools, catalog, watch)
                        .report(alerting, unseen, err())
                        .ifPresentOrElse(
                                mistake ->
                                        mistakes.add(tools.definitions
                                                        .fileNamed(name)
                                                        .map(Path::toString)
                                                        .orElse(name) + ": " + mistake),
                                () -> out().println("ok    " + name + ": "
                                        + Text.count(alerting.alerts().size(), "alert") + ", "
                                        + Text.count(watch.tables().size(), "table")));
            }
            config.check(List.of(), mistakes);
            Set<String> unset = config.standIns().orElseThrow().used();
            if (!unset.isEmpty()) {
                out().println("These variables are not set here, so they were given made-up values: "
                        + String.join(", ", unset));
            }
        }
        return DONE;
    }
}
