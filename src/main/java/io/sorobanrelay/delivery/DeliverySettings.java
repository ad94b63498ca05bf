package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.time.Duration;

/** The limits of the outbox. */
public final class DeliverySettings {
    public static final SettingGroup GROUP = new SettingGroup("Delivery");

    public static final Setting<Integer> BURST_SIZE = GROUP.declare(
                    "MAX_NOTIFICATIONS_PER_CYCLE",
                    Parsers.count(1),
                    "While more than this many wait for a chat, they are packed into fewer messages.")
            .byDefault(20);
    public static final Setting<String> OVERFLOW = GROUP.declare(
                    "NOTIFY_OVERFLOW",
                    Parsers.oneOf("pack", "skip"),
                    "`skip` announces at most `MAX_NOTIFICATIONS_PER_CYCLE` events a poll and only stores the rest.")
            .byDefault("pack");
    public static final Setting<Integer> MAX_AGE_HOURS = GROUP.declare(
                    "NOTIFY_MAX_AGE_HOURS",
                    Parsers.count(1),
                    "A message still unsent this long after it was queued becomes a dead letter.")
            .byDefault(24);
    public static final Setting<Integer> MAX_ATTEMPTS = GROUP.declare(
                    "DEAD_LETTER_MAX_ATTEMPTS",
                    Parsers.count(1),
                    "Rejections of a message before it becomes a dead letter. Outages do not count.")
            .byDefault(10);
    public static final Setting<Integer> MAX_DEAD_LETTERS = GROUP.declare(
                    "DEAD_LETTER_MAX",
                    Parsers.count(1),
                    "Dead letters kept for each destination. Beyond it the oldest is dropped and counted.")
            .byDefault(10_000);

    private DeliverySettings() {}

    public static boolean skipsOverflow(Config config) {
        return config.get(OVERFLOW).equals("skip");
    }

    public static Duration maxAge(Config config) {
        return Duration.ofHours(config.get(MAX_AGE_HOURS));
    }
}
