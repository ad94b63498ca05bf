package io.sorobanrelay.alert.firing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The messages of {@code relay send-test}. Each says that it is a test, so that neither a person nor a program acts on it. */
public record TestMail(
        MessageRenderer renderer,
        Alerting alerting,
        @Nullable Alert alert,
        Instant now) {

    public List<OutboxMessage> to(Destination destination) {
        String id = "test/" + Text.iso(now);
        Envelope envelope = new Envelope(
                0,
                alerting.watchKey(),
                id,
                "test",
                0,
                now,
                false,
                "",
                new Notice.Incident(
                        alerting.schema().name(),
                        id,
                        alert == null ? Notice.Severity.WARNING : alert.severity(),
                        false));
        return envelope.to(
                List.of(destination),
                destination.isChat(),
                () -> destination.isChat()
                        ? renderer.finish(text(), null, "")
                        : new MessageRenderer.Message(new String(Json.bytes(json(id)), UTF_8), null));
    }

    /** With made-up values. Empty for an alert that hears no defined event. */
    private Optional<DecodedEvent> sample() {
        return alerting.schema().events().values().stream()
                .map(DecodedEvent::sample)
                .filter(event -> alert == null || alert.rule(event).isPresent())
                .findFirst();
    }

    private String text() {
        String subject = (alert == null ? "" : "the alert " + alert.name() + " on ")
                + TelegramHtml.escape(alerting.schema().name());
        String title = "🧪 <b>Test</b> of " + subject + ". Nothing has happened.";
        if (alert != null && !(alert.trigger() instanceof Trigger.Each)) {
            return title + "\n" + TelegramHtml.escape(String.join(" ", alert.description()));
        }
        return title
                + sample().map(event -> "\nWith made-up values:\n\n"
                                + renderer.draft(
                                        alerting.schema(),
                                        (alert == null ? alerting.rule(event) : alert.rule(event)).orElseThrow(),
                                        event,
                                        Map.of(),
                                        alert == null ? Map.of() : Map.of("alert.name", alert.name())))
                        .orElse("");
    }

    /** Its made-up fields are under {@code sample}, so that a receiver which ignores {@code test} still credits nobody. */
    private ObjectNode json(String id) {
        ObjectNode json = Json.object()
                .put("id", alerting.schema().name() + "/" + id)
                .put("contract", alerting.schema().name())
                .put("alert", alert == null ? null : alert.name())
                .put("kind", "test")
                .put("test", true);
        sample().ifPresent(event -> json.putPOJO("sample", new EventJson(alerting.schema(), event)));
        return json;
    }
}
