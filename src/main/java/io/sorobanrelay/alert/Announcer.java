package io.sorobanrelay.alert;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.platform.config.Config;
import java.util.List;
import java.util.Map;

/** Writes the messages about an event in its own template. */
public record Announcer(MessageRenderer renderer) {
    public Announcer(Config config) {
        this(new MessageRenderer(config));
    }

    /** @param facts what look-ups found */
    public List<OutboxMessage> forChats(
            long watchId,
            Alerting alerting,
            List<Destination> destinations,
            DecodedEvent event,
            Map<String, ScVal> facts) {
        return envelope(watchId, alerting, event).to(destinations, true, () -> renderer.render(alerting, event, facts));
    }

    public List<OutboxMessage> forPrograms(long watchId, Alerting alerting, DecodedEvent event) {
        return envelope(watchId, alerting, event)
                .to(
                        alerting.destinations(),
                        false,
                        () -> new MessageRenderer.Message(new EventJson(alerting.schema(), event).toString(), null));
    }

    private static Envelope envelope(long watchId, Alerting alerting, DecodedEvent event) {
        RawEvent raw = event.raw();
        boolean silent = alerting.rule(event).filter(Rule::silent).isPresent();
        return new Envelope(
                watchId,
                alerting.watchKey(),
                raw.key(),
                event.label(),
                raw.ledger(),
                raw.closedAt(),
                silent,
                "",
                new Notice.Incident(alerting.schema().name(), raw.key(), Notice.Severity.WARNING, false));
    }
}
