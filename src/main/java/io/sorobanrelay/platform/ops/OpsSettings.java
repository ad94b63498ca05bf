package io.sorobanrelay.platform.ops;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The instance's role, its log and its audit trail. */
public final class OpsSettings {
    public static final SettingGroup GROUP = new SettingGroup("Operations");

    public static final Setting<String> ROLE = GROUP.declare(
                    "RELAY_ROLE",
                    Parsers.oneOf("all", "api"),
                    "`api` only serves HTTP: it never leads or migrates. It also works on a read-only replica, where a write to `/lists` gets a 403.")
            .byDefault("all");
    public static final Setting<String> LOG_LEVEL = GROUP.declare(
                    "LOG_LEVEL",
                    Parsers.oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent"),
                    "`trace`, `debug`, `info`, `warn`, `error`, `fatal` or `silent`.")
            .byDefault("info");
    public static final Setting<String> LOG_FORMAT = GROUP.declare(
            "LOG_FORMAT",
            Parsers.oneOf("json", "text"),
            "`json` or `text`. Defaults to text on a terminal and JSON elsewhere.");
    public static final Setting<Integer> LOG_SAMPLE_MAX = GROUP.declare(
                    "LOG_SAMPLE_MAX_PER_WINDOW",
                    Parsers.count(1),
                    "How often a repeating failure is logged in one window.")
            .byDefault(3);
    public static final Setting<Duration> LOG_SAMPLE_WINDOW = GROUP.declare(
                    "LOG_SAMPLE_WINDOW_MS", Parsers.millis(1000), "The length of that window.")
            .byDefault(300_000);
    public static final Setting<Integer> LOG_BUFFER_LINES = GROUP.declare(
                    "LOG_BUFFER_LINES",
                    Parsers.count(0),
                    "Log lines kept for `/export` and `/health/diag`. 0 turns both off.")
            .byDefault(500);

    private static final DataPath AUDIT_FILE =
            DataPath.state(GROUP, "AUDIT_FILE", "audit.jsonl", "The audit trail; a blank value turns it off.");

    static {
        AUDIT_FILE.setting().offWhenBlank();
    }

    private OpsSettings() {}

    public static Optional<Path> auditFile(Config config) {
        return config.isBlank(AUDIT_FILE.setting().name()) ? Optional.empty() : Optional.of(AUDIT_FILE.in(config));
    }

    public static boolean servesOnly(Config config) {
        return config.get(ROLE).equals("api");
    }
}
