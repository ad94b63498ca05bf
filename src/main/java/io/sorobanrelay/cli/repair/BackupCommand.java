package io.sorobanrelay.cli.repair;

import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.StorageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the SQLite database as of one moment, even while the service runs.")
public final class BackupCommand extends RelayCommand {
    @Parameters(paramLabel = "FILE", description = "The copy, which must not exist yet.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        Config config = toolConfig(false);
        if (StorageSettings.postgres(config).isPresent()) {
            throw new OperatorError(
                    "for PostgreSQL use `pg_dump -Fc -n soroban_relay`; see docs/reference/operations.md");
        }
        if (Files.exists(file)) {
            throw new OperatorError(file + " exists already");
        }
        try (Database database = Databases.openAsItIs(config)) {
            TextFiles.createParent(file);
            database.read(Query.of("vacuum into ?", file.toAbsolutePath().toString()));
        }
        out().println("Wrote " + file + ".");
        return DONE;
    }
}
