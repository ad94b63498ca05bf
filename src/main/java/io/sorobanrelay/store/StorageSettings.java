package io.sorobanrelay.store;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import java.nio.file.Path;
import java.util.Optional;

/** Where state is kept. */
public final class StorageSettings {
    public static final SettingGroup GROUP = new SettingGroup("Storage");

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

    public static final Setting<Path> CURSOR_FILE = GROUP.declare(
                    "CURSOR_FILE",
                    Parsers::path,
                    "The Mimir bot's position, adopted at the first start. Defaults to `$DATA_DIR/cursor.json`.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Path> DEAD_LETTER_FILE = GROUP.declare(
                    "DEAD_LETTER_FILE",
                    Parsers::path,
                    "The Mimir bot's unsent messages, adopted at the first start. Defaults to `$DATA_DIR/dead-letter.json`.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Path> STATUS_FILE = GROUP.declare(
                    "STATUS_FILE",
                    Parsers::path,
                    "The snapshot that `./relay status` prints. Defaults to `$DATA_DIR/status.json`.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Path> AUDIT_FILE = GROUP.declare(
                    "AUDIT_FILE",
                    Parsers::path,
                    "The audit trail. Defaults to `$DATA_DIR/audit.jsonl`; a blank value turns it off.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Path> CONTRACTS_DIR = GROUP.declare(
                    "CONTRACTS_DIR", Parsers::path, "Folder of definition files. Defaults to `$DATA_DIR/contracts`.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Path> ROUTES_DIR = GROUP.declare(
                    "ROUTES_DIR", Parsers::path, "Folder of your own Camel routes. Defaults to `$DATA_DIR/routes`.")
            .derivedFrom(DATA_DIR);
    public static final Setting<Integer> RETENTION_DAYS = GROUP.declare(
                    "EVENT_RETENTION_DAYS",
                    Parsers.count(0),
                    "Delete events this many days after their ledger closed. 0 keeps them all.")
            .byDefault(0);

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

    /** Not state, so a drill reads the same folder as the service. */
    public static Path contractsDir(Config config) {
        return config.find(CONTRACTS_DIR)
                .orElse(config.get(DATA_DIR).resolve("contracts"))
                .normalize();
    }

    public static Path routesDir(Config config) {
        return config.find(ROUTES_DIR)
                .orElse(config.get(DATA_DIR).resolve("routes"))
                .normalize();
    }

    public static Path cursorFile(Config config) {
        return stateFile(config, CURSOR_FILE, "cursor.json");
    }

    public static Path deadLetterFile(Config config) {
        return stateFile(config, DEAD_LETTER_FILE, "dead-letter.json");
    }

    public static Path statusFile(Config config) {
        return stateFile(config, STATUS_FILE, "status.json");
    }

    public static Optional<Path> auditFile(Config config) {
        return config.isBlank(AUDIT_FILE.name())
                ? Optional.empty()
                : Optional.of(stateFile(config, AUDIT_FILE, "audit.jsonl"));
    }

    /** A drill ignores explicit paths too: they come from the real service's settings and name its files. */
    private static Path stateFile(Config config, Setting<Path> setting, String name) {
        return config.find(setting)
                .filter(path -> !config.isMock())
                .orElseGet(() -> dataDir(config).resolve(name));
    }
}
