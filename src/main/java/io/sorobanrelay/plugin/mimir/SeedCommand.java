package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.mock.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "seed", description = "Write a sample cursor file, for drills. The database is not touched.")
final class SeedCommand extends RelayCommand {
    @Option(names = "--out", paramLabel = "FILE", description = "Where to (default: CURSOR_FILE).")
    private @Nullable Path file;

    @Option(names = "--empty", description = "Write null cursors, which start cold.")
    private boolean empty;

    @Option(names = "--force", description = "Replace the file if it exists.")
    private boolean force;

    @Override
    public Integer call() throws IOException {
        Position position = empty ? null : new Position.After(EventId.endOf(Scenario.FIRST_LEDGER - 1));
        CursorFile.Target target = new CursorFile.Target(position, null, null, null);
        CursorFile cursors = new CursorFile(new TreeMap<>(Map.of("market", target, "squad", target)));
        Path to = file != null ? file : MimirSettings.CURSOR_FILE.in(session().config());
        out().println(cursors.write(to, force, Instant.now()));
        return DONE;
    }
}
