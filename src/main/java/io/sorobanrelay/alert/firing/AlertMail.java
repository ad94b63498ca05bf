package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.incident.Report;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Text;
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
    public Report of(Firing firing, long ledger, Function<DecodedEvent, Map<String, ScVal>> facts) {
        Alert alert = firing.alert();
        DecodedEvent event = event(firing);
        String id = (event == null ? Text.iso(firing.at()) : event.raw().key()) + "/" + alert.name()
                + (event == null || event.item() < 0 ? "" : "/" + event.item());
        Envelope once = Envelope.of(
                watchId,
                alerting,
                alert,
                id,
                event == null ? ledger : event.raw().ledger(),
                firing.at());
        Firing.OnEvent single = firing instanceof Firing.OnEvent fired ? fired : null;
        Report.Phase phase = firing instanceof Firing.Resumed
                ? Report.Phase.ENDS
                : firing instanceof Firing.Absence || alert.trigger() instanceof Trigger.Over
                        ? Report.Phase.BEGINS
                        : Report.Phase.ONCE;
        String subject = single == null ? "" : single.windowKey();
        Envelope envelope = once.silent(
                single == null
                        ? alert.silent()
                        : alert.rule(single.event()).orElseThrow().silent());
        return new Report(
                alert,
                phase,
                subject,
                envelope,
                AlertJson.details(firing).put("kind", alert.trigger().kind()),
                single == null ? List.of() : single.causes(),
                single == null || alerting.category().admits(single.event())
                        ? () -> text(firing, event == null ? Map.of() : facts.apply(event))
                        : null,
                () -> AlertJson.of(alerting.schema(), envelope, firing).toString());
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
