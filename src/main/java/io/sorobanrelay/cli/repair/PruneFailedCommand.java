package io.sorobanrelay.cli.repair;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "prune-failed-events", description = "Forget old failures. The events themselves stay stored.")
public final class PruneFailedCommand extends RelayCommand {
    private static final Pattern AGE = Pattern.compile("(\\d{1,6})([dhms]?)");

    @Option(
            names = "--older-than",
            required = true,
            paramLabel = "AGE",
            description = "Such as 30d, 12h, 5m or 30s; a bare number is days.")
    private String olderThan = "";

    @Option(names = "--dry-run", description = "Count them and change nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print the count as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        Matcher age = AGE.matcher(olderThan.strip().toLowerCase(Locale.ROOT));
        if (!age.matches()) {
            throw badUsage("--older-than must be a number with d, h, m or s, such as 30d");
        }
        Duration span = Duration.parse(age.group(2).matches("d?") ? "P" + age.group(1) + "D" : "PT" + age.group());
        try (ToolContext tools = tools(false)) {
            long count =
                    FailedEventTable.prune(tools.database(), tools.ops.now().minus(span), dryRun);
            out().println(
                            json
                                    ? Json.object().put("pruned", count).put("dryRun", dryRun)
                                    : (dryRun ? "Would prune " : "Pruned ") + Text.count(count, "failure") + ".");
        }
        return DONE;
    }
}
