package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;

/** How often and how much is read. */
public final class PollSettings {
    public static final SettingGroup GROUP = new SettingGroup("Polling");

    public static final Setting<Duration> POLL_INTERVAL = GROUP.declare(
                    "POLL_INTERVAL_MS",
                    Parsers.millis(1000),
                    "Wait between polls once caught up; at least 1000. While it is unset, polls follow the ledgers instead, two or three to each. If both names are set, the smaller wins.")
            .alias("INDEXER_POLL_INTERVAL_MS")
            .merging(BinaryOperator.minBy(Comparator.naturalOrder()))
            .byDefault(5000);
    public static final Setting<Duration> BACKOFF_MAX = GROUP.declare(
                    "INDEXER_BACKOFF_MAX_MS",
                    Parsers.millis(1000),
                    "Longest wait between failed polls; the wait doubles up to it.")
            .byDefault(60_000);
    public static final Setting<Integer> MAX_PAGES_PER_POLL = GROUP.declare(
                    "INDEXER_MAX_PAGES_PER_TICK",
                    Parsers.count(1),
                    "Pages that one poll reads before it waits for the next.")
            .byDefault(1000);
    public static final Setting<Integer> DEDUP_WINDOW = GROUP.declare(
                    "EVENT_DEDUP_WINDOW",
                    Parsers.count(0),
                    "Recent event keys kept in memory for each contract. With 0 the database alone stops repeats.")
            .byDefault(256);
    public static final Setting<Duration> STARTUP_DEADLINE = GROUP.declare(
                    "STARTUP_HEALTH_DEADLINE_MS",
                    Parsers.millis(0),
                    "How long start-up waits for the RPC. 0 tries once. With the mirror on it waits for good.")
            .byDefault(30_000);
    public static final Setting<Duration> STARTUP_RETRY = GROUP.declare(
                    "STARTUP_HEALTH_RETRY_MS", Parsers.millis(0), "Wait between those tries.")
            .byDefault(1000);

    private PollSettings() {}

    public static Backoff backoff(Config config) {
        Duration interval = config.get(POLL_INTERVAL);
        return new Backoff(interval, Collections.max(List.of(interval, config.get(BACKOFF_MAX))));
    }
}
