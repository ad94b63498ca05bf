package io.sorobanrelay.alert.upkeep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.incident.Silence;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.util.List;
import java.util.stream.Stream;

/** The message that ends a silence. Pagers do not get it, since it would open an incident. */
record SilenceMail(MessageRenderer renderer, Track track, Silence silence) {
    List<OutboxMessage> messages() {
        Alerting alerting = track.alerting();
        String contract = alerting.schema().name();
        String id = Text.iso(silence.endsAt()) + "/silence/" + silence.alert();
        List<Destination> to = (silence.alert().isEmpty()
                        ? alerting.audience().stream()
                        : alerting.alerts().stream()
                                .filter(alert -> alert.name().equals(silence.alert()))
                                .flatMap(alert -> alerting.destinations(alert).stream()))
                .filter(one -> !one.sender().keepsIncidents())
                .toList();
        Envelope envelope = new Envelope(
                track.id(),
                track.key(),
                id,
                "silence",
                track.stored().readThrough().ledger(),
                silence.endsAt(),
                silence.held() == 0,
                silence.alert(),
                new Notice.Incident(contract, id, Notice.Severity.INFO, false));
        String text = "🔔 The silence of <b>" + TelegramHtml.escape(silence.target(contract)) + "</b> has ended. Since "
                + Text.readable(silence.beganAt()) + " it held back "
                + Text.count(silence.held(), alerting.alerts().isEmpty() ? "announcement" : "firing") + ".";
        ObjectNode json = Json.object()
                .put("id", contract + "/" + id)
                .put("contract", contract)
                .put("alert", silence.alert().isEmpty() ? null : silence.alert())
                .put("kind", "silence")
                .put("from", Text.iso(silence.beganAt()))
                .put("to", Text.iso(silence.endsAt()))
                .put("held", silence.held());
        return Stream.concat(
                        envelope.to(to, true, () -> renderer.finish(text, null, "")).stream(),
                        envelope.to(to, false, () -> new MessageRenderer.Message(json.toString(), null)).stream())
                .toList();
    }
}
