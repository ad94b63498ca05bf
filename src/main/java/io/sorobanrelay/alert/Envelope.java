package io.sorobanrelay.alert;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the messages about one thing have in common, whatever their destination.
 *
 * @param id unique within the watch
 * @param name as a log line may show it
 * @param alert the name of the one that fired, or empty
 */
public record Envelope(
        long watchId,
        String watchKey,
        String id,
        String name,
        long ledger,
        @Nullable Instant closedAt,
        boolean silent,
        String alert,
        Notice.Incident incident) {
    /** Of an alert's message that is an incident of its own. */
    public static Envelope of(long watchId, Alerting alerting, Alert alert, String id, long ledger, Instant at) {
        return new Envelope(
                watchId,
                alerting.watchKey(),
                id,
                alert.name(),
                ledger,
                at,
                alert.silent(),
                alert.name(),
                new Notice.Incident(alerting.schema().name(), id, alert.severity(), false));
    }

    public Envelope about(Notice.Incident other) {
        return new Envelope(watchId, watchKey, id, name, ledger, closedAt, silent, alert, other);
    }

    public Envelope silent(boolean quietly) {
        return new Envelope(watchId, watchKey, id, name, ledger, closedAt, quietly, alert, incident);
    }

    /**
     * Writes to the chats among the destinations, or to the rest. A text that is too long for one becomes several messages, and
     * the last carries the link.
     */
    public List<OutboxMessage> to(List<Destination> all, boolean chats, Supplier<MessageRenderer.Message> content) {
        List<Destination> destinations =
                all.stream().filter(one -> one.isChat() == chats).toList();
        if (destinations.isEmpty()) {
            return List.of();
        }
        MessageRenderer.Message whole = content.get();
        List<OutboxMessage> messages = new ArrayList<>();
        for (Destination to : destinations) {
            List<String> parts = to.sender().format(new Notice(whole.text(), incident));
            for (int i = 0; i < parts.size(); i++) {
                String link = i == parts.size() - 1 ? whole.link() : null;
                messages.add(new OutboxMessage(
                        to.key(),
                        watchId,
                        watchKey,
                        id,
                        name,
                        ledger,
                        closedAt,
                        parts.get(i),
                        link,
                        silent,
                        chats ? alert : ""));
            }
        }
        return messages;
    }
}
