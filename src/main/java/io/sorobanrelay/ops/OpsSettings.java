package io.sorobanrelay.ops;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import java.time.Duration;

/** Logs, health and the life of the process. */
public final class OpsSettings {
    public static final SettingGroup GROUP = new SettingGroup("Operations");

    public static final Setting<String> PROFILE = GROUP.declare(
            "MIMIR_PROFILE",
            Parsers.oneOf("mock"),
            "`mock` fills unset settings for `./relay mock-rpc`, keeps state in `$DATA_DIR/mock/` and prints sends.");
    public static final Setting<String> ROLE = GROUP.declare(
                    "RELAY_ROLE",
                    Parsers.oneOf("all", "api"),
                    "`api` only serves HTTP: it never leads, migrates or writes, so it works on a read-only replica.")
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
    public static final Setting<Duration> HEALTH_STALE = GROUP.declare(
                    "HEALTH_STALE_MS",
                    Parsers.millis(0),
                    "Health is degraded when a contract has had no good poll for this long. 0 turns the check off.")
            .byDefault(90_000);
    public static final Setting<Duration> SHUTDOWN_TIMEOUT = GROUP.declare(
                    "SHUTDOWN_TIMEOUT_MS",
                    Parsers.millis(0),
                    "How long a stop waits for the page and the sends in hand.")
            .byDefault(10_000);

    private OpsSettings() {}

    public static boolean servesOnly(Config config) {
        return config.get(ROLE).equals("api");
    }
}
