package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps sends within what Telegram takes from one bot: in one message, in a chat whatever the topic, and in all chats together. */
public final class FloodLimits implements Pace {
    /** More than fit in one message. */
    private static final int LOOKAHEAD = 50;

    /** A group or channel takes 20 a minute. */
    private static final Duration IN_A_GROUP = Duration.ofSeconds(3);

    /** Of the bot's 30 a second, followers may fill 20 and announcements 25. So neither waits for those below it. */
    private static final int WITH_REPLIES = 30;

    private static final int WITH_ANNOUNCEMENTS = 25;
    private static final int WITH_FOLLOWERS = 20;

    /** Each takes a thread. */
    private static final int FOLLOWERS_AT_ONCE = 8;

    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Duration delay;
    private final boolean delayChosen;
    private final boolean packs;
    private final ServiceClock clock;
    private final Map<String, Moment> freeAt = new HashMap<>();
    private final Map<String, Moment> admittedAt = new HashMap<>();

    /** Counted from the answer, by when a send has surely arrived. */
    private final Deque<Moment> answered = new ArrayDeque<>();

    private final Pace followers = new OfFollowers();

    FloodLimits(Config config, ServiceClock clock) {
        this.delay = config.get(TelegramSettings.SEND_DELAY);
        this.delayChosen = config.isSet(TelegramSettings.SEND_DELAY);
        this.packs = !DeliverySettings.skipsOverflow(config);
        this.clock = clock;
    }

    /** A private chat's id is a positive number. */
    @Override
    public Duration gap(String address) {
        return delayChosen || Character.isDigit(address.charAt(0)) ? delay : IN_A_GROUP;
    }

    @Override
    public synchronized boolean admit(String address) {
        String chat = TelegramSender.chatId(address);
        if (delay.isZero()) {
            return true;
        }
        Moment now = clock.moment();
        return !now.isBefore(freeAt.getOrDefault(chat, now))
                && inLastSecond() < WITH_ANNOUNCEMENTS
                && admittedAt.putIfAbsent(chat, now) == null;
    }

    private long inLastSecond() {
        Moment now = clock.moment();
        while (!answered.isEmpty() && !now.isBefore(answered.element().plus(SECOND))) {
            answered.remove();
        }
        // One that has stalled arrived long ago, and must not hold up other chats.
        return answered.size()
                + admittedAt.values().stream()
                        .filter(at -> now.isBefore(at.plus(SECOND).plus(SECOND)))
                        .count();
    }

    /** Counts a reply to a command, if the bot has room for it. */
    public synchronized boolean admitReply() {
        return delay.isZero() || (inLastSecond() < WITH_REPLIES && answered.add(clock.moment()));
    }

    @Override
    public synchronized void sent(String address, Duration asked) {
        if (!delay.isZero()) {
            Moment now = clock.moment();
            answered.add(now);
            freeAt.values().removeIf(now::isAfter);
            freeAt.put(TelegramSender.chatId(address), now.plus(gap(address)).orLater(now.plus(asked)));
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
            if (!packs || !size.fits() || row.wasRejected()) {
                break;
            }
            count++;
        }
        return Math.max(1, count);
    }

    Pace ofFollowers() {
        return followers;
    }

    /** It holds even with pacing off, since the operator does not choose how many there are. */
    private final class OfFollowers implements Pace {
        private int underWay;

        @Override
        public boolean isSaturated() {
            synchronized (FloodLimits.this) {
                return underWay >= FOLLOWERS_AT_ONCE
                        || inLastSecond() + (delay.isZero() ? underWay : 0) >= WITH_FOLLOWERS;
            }
        }

        @Override
        public boolean admit(String address) {
            synchronized (FloodLimits.this) {
                boolean admitted = !isSaturated() && FloodLimits.this.admit(address);
                underWay += admitted ? 1 : 0;
                return admitted;
            }
        }

        @Override
        public void sent(String address, Duration asked) {
            synchronized (FloodLimits.this) {
                FloodLimits.this.sent(address, asked);
                if (delay.isZero()) {
                    answered.add(clock.moment());
                }
            }
        }

        @Override
        public void released(String address) {
            synchronized (FloodLimits.this) {
                underWay--;
                FloodLimits.this.released(address);
            }
        }

        /** A follower whose turn was long in coming gets all that waits for it. */
        @Override
        public boolean packsFreely(boolean behind) {
            return behind;
        }

        @Override
        public int lookahead() {
            return LOOKAHEAD;
        }

        @Override
        public int packable(List<OutboxRow> waiting) {
            return FloodLimits.this.packable(waiting);
        }
    }
}
