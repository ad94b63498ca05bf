package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.platform.common.OperatorError;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Validate a definition file, and try its messages and alerts on real events. Sends and stores nothing.")
public final class CheckCommand extends RelayCommand {

    static final int SHOWN = 5;

    @Parameters(paramLabel = "FILE", description = "The definition.")
    private Path path = Path.of("");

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
        try (ToolContext tools = tools(mock)) {
            Definitions.Candidate candidate = tools.definitions.candidate(path);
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
}
