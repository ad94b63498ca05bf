package io.sorobanrelay.alert.incident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A firing that lasts and has not ended. The migration explains its columns.
 *
 * @param alert the id of the alert's state
 * @param pagers the keys of the destinations that have it open
 */
public record Incident(
        long alert,
        String subject,
        long firing,
        JsonNode knownAs,
        List<String> pagers,
        Owed owed,
        @Nullable JsonNode mail,
        @Nullable Long lookAt) {
    /** Who is yet to hear of it. */
    public enum Owed {
        NOBODY,
        /** Their incidents were resolved when an edit took the alert away. */
        PAGERS,
        /** It began in a silence. */
        ALL
    }

    static Incident of(long alert, Report report, long firing, List<String> pagers, Owed owed) {
        Notice.Incident known = report.envelope().incident();
        return new Incident(
                alert,
                report.subject(),
                firing,
                Json.array().add(known.source()).add(known.key()),
                pagers,
                owed,
                owed == Owed.NOBODY && pagers.isEmpty() ? null : mail(report),
                report.alert().trigger() instanceof Trigger.Over ? Long.valueOf(0) : null);
    }

    private static JsonNode mail(Report report) {
        MessageRenderer.Message text =
                report.text() == null ? null : report.text().get();
        return Json.object()
                .put("id", report.envelope().id())
                .put("ledger", report.envelope().ledger())
                .put("at", requireNonNull(report.envelope().closedAt()).toEpochMilli())
                .put("text", text == null ? null : text.text())
                .put("link", text == null ? null : text.link())
                .put("json", report.json().get());
    }

    static Incident of(Row row) {
        String pagers = row.text("pagers");
        String mail = row.textOrNull("mail");
        return new Incident(
                row.number("alert"),
                row.text("subject"),
                row.number("firing"),
                Json.parseOrMissing(row.text("known_as").getBytes(UTF_8)),
                pagers.isEmpty() ? List.of() : List.of(pagers.split(",", -1)),
                Owed.valueOf(row.text("owed")),
                mail == null ? null : Json.parseOrMissing(mail.getBytes(UTF_8)),
                row.numberOrNull("look_at"));
    }

    /** The keys of those that keep incidents. */
    public static List<String> pagers(List<Destination> all) {
        return all.stream()
                .filter(one -> one.sender().keepsIncidents())
                .map(Destination::key)
                .toList();
    }

    public Notice.Incident knownAs(Notice.Severity severity, boolean ends) {
        return new Notice.Incident(knownAs.get(0).asText(), knownAs.get(1).asText(), severity, ends);
    }

    public Incident with(List<String> others, Owed stillOwed) {
        return new Incident(alert, subject, firing, knownAs, others, stillOwed, mail, lookAt);
    }

    /** One that has ended, and is still to be resolved at pagers which its alert no longer has. No window or row has its subject. */
    Incident leftTo(List<String> former) {
        return new Incident(alert, "ended/" + firing, firing, knownAs, former, Owed.NOBODY, null, 0L);
    }

    public Incident lookedAtAgain(long time) {
        return new Incident(alert, subject, firing, knownAs, pagers, owed, mail, time);
    }

    /** The report that opened this incident, with a line added that says how old its figures are. */
    public Report retold(long watchId, Alerting alerting, Alert its) {
        JsonNode kept = requireNonNull(mail);
        Instant at = Instant.ofEpochMilli(kept.get("at").asLong());
        return new Report(
                        its,
                        Report.Phase.BEGINS,
                        subject,
                        Envelope.of(
                                        watchId,
                                        alerting,
                                        its,
                                        kept.get("id").asText(),
                                        kept.get("ledger").asLong(),
                                        at)
                                .about(knownAs(its.severity(), false)),
                        Json.object(),
                        List.of(),
                        kept.hasNonNull("text")
                                ? () -> new MessageRenderer.Message(
                                        kept.get("text").asText(),
                                        kept.get("link").textValue())
                                : null,
                        kept.get("json")::asText)
                .adding("<i>This fired at " + Text.readable(at)
                        + ", and has not ended. Its figures are from then.</i>");
    }
}
