package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the messages of one watch's alerts. */
public record AlertMail(MessageRenderer renderer, Alerting alerting, long watchId) {
    /**
     * @param ledger how far the chain had been read, for a firing that no event set off
     * @param facts what look-ups found for an event
     */
    public List<OutboxMessage> of(Firing firing, long ledger, Function<DecodedEvent, Map<String, ScVal>> facts) {
        Alert alert = firing.alert();
        DecodedEvent event = event(firing);
        boolean single = firing instanceof Firing.OnEvent;
        String id = (event == null ? Text.iso(firing.at()) : event.raw().key()) + "/" + alert.name()
                + (event == null || event.item() < 0 ? "" : "/" + event.item());
        Envelope envelope = new Envelope(
                watchId,
                alerting.watchKey(),
                id,
                alert.name(),
                event == null ? ledger : event.raw().ledger(),
                firing.at(),
                (event != null && single) ? alert.rule(event).orElseThrow().silent() : alert.silent(),
                alert.name(),
                new Notice.Incident(
                        alerting.schema().name(),
                        alert.trigger() instanceof Trigger.Absent ? alert.name() : id,
                        alert.severity(),
                        firing instanceof Firing.Resumed));
        List<Destination> all = alerting.destinations(alert);
        List<OutboxMessage> messages = new ArrayList<>();
        if (event == null || !single || alerting.category().admits(event)) {
            messages.addAll(envelope.to(all, true, () -> text(firing, event == null ? Map.of() : facts.apply(event))));
        }
        messages.addAll(envelope.to(
                all,
                false,
                () -> new MessageRenderer.Message(
                        AlertJson.of(alerting.schema(), envelope, firing).toString(), null)));
        return messages;
    }

    public MessageRenderer.Message text(Firing firing, Map<String, ScVal> facts) {
        DecodedEvent event = event(firing);
        return renderer.finish(
                new AlertText(renderer, alerting.schema()).draft(firing, facts),
                event == null ? null : event.raw(),
                firing.alert().name());
    }

    /** Null for one that time alone set off. */
    public static @Nullable DecodedEvent event(Firing firing) {
        if (firing instanceof Firing.Resumed resumed) {
            return resumed.event();
        }
        return firing instanceof Firing.OnEvent fired ? fired.event() : null;
    }
}
