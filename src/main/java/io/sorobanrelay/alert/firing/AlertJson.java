package io.sorobanrelay.alert.firing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Alerts as programs get them: in /alerts, and when they fire. Sums are in base units, as an event's fields are. */
public final class AlertJson {
    private AlertJson() {}

    /** @param row null for one that the leader has not taken up yet */
    public static ObjectNode status(Schema schema, Alert alert, @Nullable Row row) {
        AlertState state = row == null || !row.text("fingerprint").equals(alert.fingerprint())
                ? new AlertState()
                : AlertState.of(row);
        String waiting = row == null || state.id == 0 ? null : row.textOrNull("waiting");
        ObjectNode json = Json.object()
                .put("contract", schema.name())
                .put("name", alert.name())
                .put("kind", alert.trigger().kind())
                .put("severity", alert.severity().word())
                .put(
                        "state",
                        waiting != null
                                ? "waiting"
                                : row != null && state.fired > 0 && row.flag("unarmed") ? "firing" : word(alert, state))
                .put("since", state.pending ? time(state.since) : null)
                .put("firedCount", state.fired)
                .put("lastFiredAt", state.firedAt == null ? null : time(state.firedAt))
                .put("lastFiredLedger", state.firedLedger)
                .put("lastFiredEventId", state.firedEvent)
                .put("heardCount", state.heard)
                .put("readThrough", state.clock == 0 ? null : time(state.clock));
        alert.description().forEach(json.putArray("description")::add);
        return waiting == null ? json : json.put("waitingFor", waiting);
    }

    private static String word(Alert alert, AlertState state) {
        if (state.pending) {
            return alert.trigger() instanceof Trigger.Digest ? "collecting" : "firing";
        }
        if (state.firedAt == null || alert.trigger() instanceof Trigger.Absent) {
            return state.clock == 0 ? "starting" : "armed";
        }
        long ago = state.clock + 1 - state.firedAt;

        return ago < alert.cooldown().toMillis() ? "cooldown" : "armed";
    }

    private static String time(long millis) {
        return Text.iso(Instant.ofEpochMilli(millis));
    }

    static ObjectNode of(Schema schema, Envelope envelope, Firing firing) {
        String key = envelope.watchKey();
        ObjectNode json = firing instanceof Firing.OnEvent fired
                ? event(schema, fired.event())
                : Json.object()
                        .put("id", schema.name() + "/" + envelope.id())
                        .put("contract", schema.name())
                        .put("contractId", StrKeys.isContract(key) ? key : null);
        json.put("alert", firing.alert().name())
                .put("severity", firing.alert().severity().word())
                .setAll(details(firing));
        return firing instanceof Firing.Resumed resumed ? json.set("event", event(schema, resumed.event())) : json;
    }

    /** A firing's JSON, without its event. */
    static ObjectNode details(Firing firing) {
        ObjectNode json = Json.object();
        if (firing instanceof Firing.OnEvent fired && fired.window() != null) {
            put(json.putObject("window"), fired.window());
        } else if (firing instanceof Firing.Absence absence) {
            json.put("kind", "absent").put("since", Text.iso(absence.since())).put("at", Text.iso(absence.at()));
        } else if (firing instanceof Firing.Resumed resumed) {
            json.put("kind", "resumed").put("since", Text.iso(resumed.since())).put("at", Text.iso(resumed.at()));
        } else if (firing instanceof Firing.Digest digest) {
            json.put("kind", "digest")
                    .put("from", Text.iso(digest.from()))
                    .put("to", Text.iso(digest.at()))
                    .put("countedFrom", Text.iso(digest.countedFrom()))
                    .put("missing", digest.missing())
                    .put("count", digest.count());
            digest.totals()
                    .forEach(total -> put(
                            total.asset() == null
                                    ? json
                                    : json.withArrayProperty("assets").addObject(),
                            total));
        }
        return firing.held() == 0 ? json : json.put("held", firing.held());
    }

    private static ObjectNode event(Schema schema, DecodedEvent event) {
        return Json.MAPPER.valueToTree(new EventJson(schema, event));
    }

    private static void put(ObjectNode json, Total total) {
        if (total.asset() != null) {
            json.put("asset", total.asset());
        }
        json.put("count", total.count());
        ObjectNode sums = json.putObject("sum");
        ObjectNode units = json.putObject("units");
        for (Total.Sum sum : total.sums()) {
            sums.put(sum.field(), sum.value().unscaledValue().toString());
            units.putObject(sum.field()).put("decimals", sum.value().scale()).put("symbol", sum.symbol());
        }
        for (Total.Moved moved : total.moves()) {
            String field = moved.move().path().name();
            json.withObjectProperty("change")
                    .putObject(field)
                    .put("from", moved.from().unscaledValue().toString())
                    .put("to", moved.to().unscaledValue().toString())
                    .put("percent", moved.from().signum() == 0 ? null : moved.percent());
            units.putObject(field).put("decimals", moved.to().scale()).put("symbol", moved.symbol());
        }
    }
}
