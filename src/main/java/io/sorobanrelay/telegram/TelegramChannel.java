package io.sorobanrelay.telegram;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.delivery.Channel;
import io.sorobanrelay.delivery.Shipment;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.store.OutboxRow;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Turns shipments into Telegram messages, and says how many announcements fit in one. */
public final class TelegramChannel implements Channel {
    private static final String BETWEEN = "\n\n";

    private final Duration pace;
    private final boolean packs;

    public TelegramChannel(Config config) {
        this.pace = config.get(TelegramSettings.SEND_DELAY);
        this.packs = !TelegramSettings.skipsOverflow(config);
    }

    @Override
    public Duration pace() {
        return pace;
    }

    @Override
    public int packable(List<OutboxRow> waiting) {
        TelegramHtml.Size size = TelegramHtml.Size.EMPTY;
        int count = 0;
        for (OutboxRow row : waiting) {
            size = size.plus(
                    TelegramHtml.size((count == 0 ? "" : BETWEEN) + row.letter().body()));
            // A message that was rejected before would take the pack down with it.
            if (!packs || !size.fits() || row.plain() || row.attempts() > 0) {
                break;
            }
            count++;
        }
        return Math.max(1, count);
    }

    public ChatMessage compose(Shipment shipment) {
        Letter first = shipment.first().letter();
        ChatMessage message;
        if (shipment.isPack()) {
            message = ChatMessage.html(
                    shipment.address(),
                    shipment.rows().stream().map(row -> row.letter().body()).collect(Collectors.joining(BETWEEN)));
        } else if (shipment.first().plain()) {
            message = ChatMessage.plain(shipment.address(), TelegramHtml.plainText(first.body()));
        } else {
            message = ChatMessage.html(shipment.address(), first.body()).linking(first.link());
        }
        if (shipment.rows().stream().allMatch(row -> row.letter().silent())) {
            message.setDisableNotification(true);
        }
        return message;
    }
}
