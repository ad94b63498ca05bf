package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps sends within what Telegram takes from one bot: in one message, in a chat whatever the topic, and in all chats together. */
final class FloodLimits implements Pace {
    /** More than fit in one message. */
    private static final int LOOKAHEAD = 50;
    /** A group or channel takes 20 a minute. */
    private static final Duration IN_A_GROUP = Duration.ofSeconds(3);

    /** Of the bot's 30, the rest are for replies to commands. */
    private static final int IN_ONE_SECOND = 25;

    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Duration delay;
    private final boolean delayChosen;
    private final boolean packs;
    private final ServiceClock clock;
    private final Map<String, Moment> freeAt = new HashMap<>();
    private final Map<String, Moment> admittedAt = new HashMap<>();

    /** Counted from the answer, by when a send has surely arrived. */
    private final Deque<Moment> answered = new ArrayDeque<>();

    FloodLimits(Config config, ServiceClock clock) {
        this.delay = config.get(TelegramSettings.SEND_DELAY);
        this.delayChosen = config.isSet(TelegramSettings.SEND_DELAY);
        this.packs = !DeliverySettings.skipsOverflow(config);
        this.clock = clock;
    }

    /** The least time between two sends to the chat. A private chat's id is a positive number. */
    private Duration gap(String chat) {
        return delayChosen || Character.isDigit(chat.charAt(0)) ? delay : IN_A_GROUP;
    }

    @Override
    public synchronized boolean admit(String address) {
        String chat = TelegramSender.chatId(address);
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

    @Override
    public synchronized void sent(String address, Duration asked) {
        String chat = TelegramSender.chatId(address);
        if (!delay.isZero()) {
            Moment now = clock.moment();
            answered.add(now);
            freeAt.put(chat, now.plus(gap(chat)).orLater(now.plus(asked)));
        }
    }

    @Override
    public synchronized void released(String address) {
        admittedAt.remove(TelegramSender.chatId(address));
    }

    @Override
    public int lookahead() {
        return LOOKAHEAD;
    }

    @Override
    public int packable(List<OutboxRow> waiting) {
        TelegramHtml.Size size = TelegramHtml.Size.EMPTY;
        int count = 0;
        for (OutboxRow row : waiting) {
            size = size.plus(TelegramHtml.size(
                    (count == 0 ? "" : TelegramSender.BETWEEN) + row.message().body()));
            // A message that was rejected before would take the pack down with it.
            if (!packs || !size.fits() || row.plain() || row.attempts() > 0) {
                break;
            }
            count++;
        }
        return Math.max(1, count);
    }
}
