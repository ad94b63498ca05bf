package io.sorobanrelay.alert.incident;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.log.Place;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an alert has to say, whatever kind of alert it is.
 *
 * @param subject the key of the window or the row that it is about; otherwise empty
 * @param details its kind, and its totals or its row
 * @param causes the events that set it off, oldest first
 * @param text null if it is kept out of chats
 */
public record Report(
        Alert alert,
        Phase phase,
        String subject,
        Envelope envelope,
        ObjectNode details,
        List<Place> causes,
        @Nullable Supplier<MessageRenderer.Message> text,
        Supplier<String> json) {
    /** More reports of one alert at once make one summary in a chat. */
    public static final int TOLD_APART = 20;

    public enum Phase {
        /** An event or a digest, which is over as soon as it has been told. */
        ONCE,
        BEGINS,
        ENDS
    }

    public List<OutboxMessage> to(List<Destination> destinations) {
        return Stream.concat(
                        text == null ? Stream.empty() : envelope.to(destinations, true, text).stream(),
                        envelope.to(destinations, false, () -> new MessageRenderer.Message(json.get(), null)).stream())
                .toList();
    }

    /** With one more line of Telegram HTML at the end of its text. */
    Report adding(String line) {
        Supplier<MessageRenderer.Message> own = text;
        return new Report(
                alert,
                phase,
                subject,
                envelope,
                details,
                causes,
                own == null ? null : () -> own.get().adding(line),
                json);
    }

    Report about(Notice.Incident incident) {
        return new Report(alert, phase, subject, envelope.about(incident), details, causes, text, json);
    }
}
