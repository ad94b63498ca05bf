package io.sorobanrelay.serve.bot;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Rations replies, which count against the same flood limits as announcements: 20 a minute in a group, 30 a second in all. */
public final class ReplyBudget {
    private static final int BURST = 12;
    private static final Duration IN_ONE_CHAT = Duration.ofSeconds(10);
    private static final Duration IN_ALL = Duration.ofMillis(200);
    private static final int BURST_IN_ALL = 20;

    private final ServiceClock clock;
    private final BooleanSupplier admitted;

    /** When each chat's allowance will be whole again. */
    private final Map<String, Moment> wholeAt = new HashMap<>();

    private Moment allWholeAt = Moment.LONG_AGO;

    /** @param admitted counts a reply among the bot's other messages, if there is room */
    public ReplyBudget(ServiceClock clock, BooleanSupplier admitted) {
        this.clock = clock;
        this.admitted = admitted;
    }

    synchronized boolean spend(String chat) {
        Moment now = clock.moment();
        wholeAt.values().removeIf(now::isAfter);
        Moment chatNext = wholeAt.getOrDefault(chat, now).plus(IN_ONE_CHAT);
        Moment allNext = Collections.max(List.of(allWholeAt, now)).plus(IN_ALL);
        if (chatNext.isAfter(now.plus(IN_ONE_CHAT.multipliedBy(BURST)))
                || allNext.isAfter(now.plus(IN_ALL.multipliedBy(BURST_IN_ALL)))
                || !admitted.getAsBoolean()) {
            return false;
        }
        wholeAt.put(chat, chatNext);
        allWholeAt = allNext;
        return true;
    }

    /** Telegram has asked for a wait. */
    synchronized void hush(String chat, Duration wait) {
        if (!wait.isZero()) {
            wholeAt.put(chat, clock.moment().plus(wait).plus(IN_ONE_CHAT.multipliedBy(BURST - 1)));
        }
    }
}
