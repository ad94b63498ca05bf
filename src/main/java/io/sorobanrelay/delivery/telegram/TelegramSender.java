package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Batch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Sender;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Turns shipments into Telegram messages, and says how many announcements fit in one. */
public final class TelegramSender implements Sender {
    private static final String BETWEEN = "\n\n";

    /** More than fit in one message. */
    private static final int LOOKAHEAD = 50;

    private final FloodLimits limits;
    private final boolean packs;

    public TelegramSender(Config config, ServiceClock clock) {
        this.limits = new FloodLimits(config, clock);
        this.packs = !TelegramSettings.skipsOverflow(config);
    }

    /** The least time between two sends to the destination's chat. */
    public Duration pace(Destination destination) {
        return limits.pace(destination.chatId());
    }

    @Override
    public boolean admit(Destination destination) {
        return limits.admit(destination.chatId());
    }

    @Override
    public void sent(Destination destination, Duration asked) {
        limits.sent(destination.chatId(), asked);
    }

    @Override
    public void released(Destination destination) {
        limits.released(destination.chatId());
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
                    (count == 0 ? "" : BETWEEN) + row.message().body()));
            // A message that was rejected before would take the pack down with it.
            if (!packs || !size.fits() || row.plain() || row.attempts() > 0) {
                break;
            }
            count++;
        }
        return Math.max(1, count);
    }

    public ChatMessage compose(Batch batch) {
        if (!batch.isPack()) {
            return single(
                    batch.address(), batch.first().message(), batch.first().plain());
        }
        List<OutboxMessage> messages =
                batch.rows().stream().map(OutboxRow::message).toList();
        return finish(
                ChatMessage.html(
                        Destination.chat(batch.address()).chatId(),
                        messages.stream().map(OutboxMessage::body).collect(Collectors.joining(BETWEEN))),
                messages);
    }

    /** @param address the letter's own, or the one that its chat has moved to */
    public static ChatMessage single(String address, OutboxMessage letter, boolean plain) {
        String chat = Destination.chat(address).chatId();
        return finish(
                plain
                        ? ChatMessage.plain(chat, TelegramHtml.plainText(letter.body()))
                        : ChatMessage.html(chat, letter.body()).linking(letter.link()),
                List.of(letter));
    }

    private static ChatMessage finish(ChatMessage message, List<OutboxMessage> messages) {
        if (messages.stream().allMatch(OutboxMessage::silent)) {
            message.setDisableNotification(true);
        }
        return message.inTopic(Destination.ofKey(messages.get(0).destination()).topic());
    }
}
