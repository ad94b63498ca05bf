package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Keeps sends within what Telegram takes from one bot: in a chat, whatever the topic, and in all chats together. */
final class FloodLimits {
    /** A group or channel takes 20 a minute. */
    private static final Duration IN_A_GROUP = Duration.ofSeconds(3);

    /** Of the bot's 30, the rest are for replies to commands. */
    private static final int IN_ONE_SECOND = 25;

    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Duration delay;
    private final boolean delayChosen;
    private final ServiceClock clock;
    private final Map<String, Moment> freeAt = new HashMap<>();
    private final Map<String, Moment> admittedAt = new HashMap<>();

    /** Counted from the answer, by when a send has surely arrived. */
    private final Deque<Moment> answered = new ArrayDeque<>();

    FloodLimits(Config config, ServiceClock clock) {
        this.delay = config.get(TelegramSettings.SEND_DELAY);
        this.delayChosen = config.isSet(TelegramSettings.SEND_DELAY);
        this.clock = clock;
    }

    /** The least time between two sends to the chat. A private chat's id is a positive number. */
    Duration pace(String chat) {
        return delayChosen || Character.isDigit(chat.charAt(0)) ? delay : IN_A_GROUP;
    }

    synchronized boolean admit(String chat) {
        if (delay.isZero()) {
            return true;
        }
        Moment now = clock.moment();
        if (admittedAt.containsKey(chat) || now.isBefore(freeAt.getOrDefault(chat, now))) {
            return false;
        }
        answered.removeIf(at -> !now.isBefore(at.plus(SECOND)));
        // One that has stalled arrived long ago, and must not hold up other chats.
        long underWay = admittedAt.values().stream()
                .filter(at -> now.isBefore(at.plus(SECOND).plus(SECOND)))
                .count();
        return answered.size() + underWay < IN_ONE_SECOND && admittedAt.put(chat, now) == null;
    }

    synchronized void sent(String chat, Duration asked) {
        if (!delay.isZero()) {
            Moment now = clock.moment();
            answered.add(now);
            freeAt.put(chat, now.plus(pace(chat)).orLater(now.plus(asked)));
        }
    }

    synchronized void released(String chat) {
        admittedAt.remove(chat);
    }
}
