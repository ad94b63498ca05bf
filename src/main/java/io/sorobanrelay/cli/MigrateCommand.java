package io.sorobanrelay.cli;

import io.sorobanrelay.app.InstanceLock;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import picocli.CommandLine.Command;

@Command(name = "migrate", description = "Create or upgrade the database's tables, and exit. `run` does this too.")
public final class MigrateCommand extends RelayCommand {
    @Override
    @SuppressWarnings("try") // The lock is only held.
    public Integer call() {
        Config config = toolConfig(false);
        try (InstanceLock lock = new InstanceLock(session().assembly(), config, ServiceClock.system(), false);
                Database database = Databases.migrate(config, new LogUpgrade(ServiceClock.system()))) {
            out().println("The database " + database.name() + " is up to date.");
        }
        return DONE;
    }
}
