package io.sorobanrelay.config;

import java.nio.file.Path;
import java.util.Optional;

/** Where state is kept. */
public final class StorageSettings {
    static final SettingGroup GROUP = new SettingGroup("Storage");

    public static final Setting<Path> DATA_DIR = GROUP.declare(
                    "DATA_DIR", Parsers::path, "Folder for the SQLite database and the state files.")
            .byDefault("./data");
    public static final Setting<DatabaseUrl> DATABASE_URL = GROUP.declare(
                    "DATABASE_URL",
                    DatabaseUrl::parse,
                    "Use PostgreSQL: `postgresql://user:password@host:5432/db` or `jdbc:postgresql://…`. Unset means SQLite.")
            .secret();
    public static final Setting<Path> LOCK_FILE = GROUP.declare(
                    "INSTANCE_LOCK_FILE",
                    Parsers::path,
                    "Keeps a second instance off a SQLite database. Defaults to `$DATA_DIR/poller.lock`.")
            .derivedFrom(DATA_DIR);

    private StorageSettings() {}

    public static Path dataDir(Config config) {
        return config.isMock() ? config.get(DATA_DIR).resolve("mock") : config.get(DATA_DIR);
    }

    public static Optional<DatabaseUrl> postgres(Config config) {
        return config.isMock() ? Optional.empty() : config.find(DATABASE_URL);
    }

    public static Path lockFile(Config config) {
        return stateFile(config, LOCK_FILE, "poller.lock");
    }

    /** A drill ignores explicit paths too: they come from the real service's settings and name its files. */
    private static Path stateFile(Config config, Setting<Path> setting, String name) {
        return config.find(setting)
                .filter(path -> !config.isMock())
                .orElseGet(() -> dataDir(config).resolve(name));
    }
}
