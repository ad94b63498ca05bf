package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.ops.AuditReport;
import io.sorobanrelay.platform.ops.OpsSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        description = "Sum up the audit trail: failures, recoveries, skipped events and operator actions.")
public final class AuditCommand extends RelayCommand {
    @Option(
            names = "--tail",
            paramLabel = "N",
            description = "List the newest N entries, up to 500 (default: ${DEFAULT-VALUE}).")
    private int tail = 10;

    @Option(names = "--json", description = "Print only the counts, as JSON.")
    private boolean json;

    @Option(names = "--file", paramLabel = "FILE", description = "Read this file (default: AUDIT_FILE).")
    private @Nullable Path file;

    @Override
    public Integer call() {
        requireRange("--tail", tail, 0, Integer.MAX_VALUE);
        Path trail =
                file != null ? file : OpsSettings.auditFile(session().config()).orElse(null);
        if (trail == null || !Files.exists(trail)) {
            err().println(
                            trail == null
                                    ? "AUDIT_FILE is blank, so no trail is kept."
                                    : "There is no audit trail at " + trail + " yet.");
        }
        AuditReport report = AuditReport.read(trail, List.of());
        out().print(json ? Json.pretty(report.toJson()) : report.toText(tail) + "\n");
        return DONE;
    }
}
