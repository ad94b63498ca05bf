package io.sorobanrelay.alert.upkeep;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.alert.incident.Incident;
import io.sorobanrelay.alert.incident.Incidents;
import io.sorobanrelay.alert.incident.Report;
import io.sorobanrelay.alert.incident.Silence;
import io.sorobanrelay.alert.incident.Silences;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the silences and the windows whose time is up, resolves the incidents of alerts that an edit has taken away, and tells what a
 * silence has held back and still holds.
 *
 * @param wake is told of each destination that has new mail
 */
public record IncidentKeeper(
        Writer writer,
        Supplier<Map<Long, Track>> tracks,
        Senders senders,
        MessageRenderer renderer,
        Consumer<String> wake,
        Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(IncidentKeeper.class);
    private static final int AT_ONCE = 2000;

    /** A window is tested so many times in its length. */
    private static final int LOOKS = 20;

    public void keep() {
        Map<Long, Track> inForce = tracks.get();
        Instant now = ops.now();
        List<Silence> silences = Silence.all(writer.database());
        if (silences.stream().anyMatch(one -> one.isOver(now))) {
            queue(sql -> endSilences(sql, inForce, now));
        }
        Silences holding = Silences.inForce(writer.database(), now);
        for (Row state : Incidents.statesWithWork(writer.database())) {
            Track track = inForce.get(state.number("watch"));
            if (state.instantOrNull("kept_until") != null) {
                queue(sql -> abandon(sql, state, track, now));
            } else if (track != null
                    && (state.flag("due")
                            || holding.covering(track.id(), state.text("name")).isEmpty())) {
                queue(sql -> tend(sql, track, state.text("name"), now));
            }
        }
    }

    private void queue(Function<Locked, List<OutboxMessage>> work) {
        List<OutboxMessage> queued = writer.get(sql -> {
            List<OutboxMessage> messages = work.apply(sql);
            sql.write(OutboxTable.enqueue(sql.dialect(), messages, ops.now()));
            return messages;
        });
        queued.stream().map(OutboxMessage::destination).distinct().forEach(wake);
    }

    /** If an alert's silence ends while its definition is still silenced, its count of held firings moves to the definition's silence. */
    private List<OutboxMessage> endSilences(Locked sql, Map<Long, Track> inForce, Instant now) {
        Silences remaining = Silences.inForce(sql, now);
        List<OutboxMessage> messages = new ArrayList<>();
        for (Silence ended :
                Silence.all(sql).stream().filter(one -> one.isOver(now)).toList()) {
            Track track = inForce.get(ended.watchId());
            Optional<Silence> wider = remaining.covering(ended.watchId(), ended.alert());
            wider.ifPresent(silence -> sql.write(silence.holdMore(ended.held())));
            if (wider.isEmpty() && track != null) {
                messages.addAll(new SilenceMail(renderer, track, ended).messages());
            }
            // A new leader has no tracks for a moment, and must not take that for a definition which is gone.
            if (wider.isPresent() || !inForce.isEmpty()) {
                sql.write(ended.delete());
            }
        }
        return messages;
    }

    /** If the edit is undone, the pagers are told again. */
    private List<OutboxMessage> abandon(Locked sql, Row state, @Nullable Track track, Instant now) {
        if (!sql.exists(
                Query.of("select 1 from alert_states where id = ? and kept_until is not null", state.number("id")))) {
            return List.of();
        }
        List<Incident> open = Incidents.paged(sql, state.number("id"), AT_ONCE);
        Incidents.replace(
                sql,
                open,
                open.stream()
                        .map(one -> one.with(List.of(), Incident.Owed.PAGERS))
                        .toList());
        return resolve(open, state, track == null ? List.of() : track.alerting().audience(), now);
    }

    /** @param others tried in place of a pager that the settings no longer have, as after a change of its key */
    private List<OutboxMessage> resolve(List<Incident> ended, Row state, List<Destination> others, Instant now) {
        List<OutboxMessage> messages = new ArrayList<>();
        for (Incident incident : ended) {
            Notice.Incident known = incident.knownAs(Notice.Severity.INFO, true);
            List<Destination> pagers = incident.pagers().stream()
                    .map(senders::ofKey)
                    .flatMap(pager -> pager.isReached()
                            ? Stream.of(pager)
                            : others.stream().filter(other -> other.sender().equals(pager.sender())))
                    .distinct()
                    .toList();
            if (pagers.isEmpty() && !incident.pagers().isEmpty()) {
                ops.warnSampled(
                        LOG,
                        "unresolved",
                        "an incident of " + known.source() + "/" + state.text("name")
                                + " has ended, but its pager is no longer configured; resolve it by hand");
            }
            String name = state.text("name");
            messages.addAll(new Envelope(
                            state.number("watch"),
                            known.source(),
                            "ended/" + incident.firing(),
                            name,
                            0,
                            now,
                            true,
                            name,
                            known)
                    .to(pagers, true, () -> new MessageRenderer.Message("", null)));
        }
        return messages;
    }

    private List<OutboxMessage> tend(Locked sql, Track track, String name, Instant now) {
        Row state = AlertTable.rows(sql, track.id()).get(name);
        Alert alert = track.alerting().alerts().stream()
                .filter(one -> state != null
                        && one.name().equals(name)
                        && one.fingerprint().equals(state.text("fingerprint")))
                .findFirst()
                .orElse(null);
        if (state == null || alert == null) {
            return List.of();
        }
        List<OutboxMessage> messages = new ArrayList<>();
        long id = state.number("id");
        List<Incident> due = Incidents.due(sql, id, state.number("clock"), AT_ONCE);
        if (alert.trigger() instanceof Trigger.Over) {
            endWindows(sql, track, alert, state, due, messages);
        } else {
            Incidents.replace(sql, due, List.of());
            messages.addAll(resolve(due, state, track.alerting().destinations(alert), now));
        }
        if (Silences.inForce(sql, now).covering(track.id(), name).isEmpty()) {
            List<Incident> owed = endWindows(sql, track, alert, state, Incidents.owed(sql, id, AT_ONCE), messages);
            messages.addAll(retell(sql, track, alert, owed));
        }
        return messages;
    }

    /** Resolves each incident whose window has fallen below its threshold. Returns the incidents that go on. */
    private List<Incident> endWindows(
            Locked sql, Track track, Alert alert, Row state, List<Incident> some, List<OutboxMessage> messages) {
        if (!(alert.trigger() instanceof Trigger.Over over)) {
            return some;
        }
        Set<String> firing = WatchAlerts.stillFiring(
                sql,
                track.watch().schema(),
                alert,
                state,
                some.stream().map(Incident::subject).toList());
        long clock = state.number("clock");
        List<Incident> ended =
                some.stream().filter(one -> !firing.contains(one.subject())).toList();
        List<Incident> lasting = some.stream()
                .filter(one -> firing.contains(one.subject()))
                .map(one -> one.lookedAtAgain(clock + over.window().toMillis() / LOOKS))
                .toList();
        Incidents.replace(sql, some, lasting);
        sql.write(FiringTable.end(
                ended.stream().collect(Collectors.toMap(Incident::firing, any -> Instant.ofEpochMilli(clock + 1)))));
        messages.addAll(resolve(ended, state, track.alerting().destinations(alert), ops.now()));
        return lasting;
    }

    private List<OutboxMessage> retell(Locked sql, Track track, Alert alert, List<Incident> owed) {
        List<Destination> all = track.alerting().destinations(alert);
        List<Destination> pagers =
                all.stream().filter(one -> one.sender().keepsIncidents()).toList();
        List<Incident> unheard =
                owed.stream().filter(one -> one.owed() == Incident.Owed.ALL).toList();
        List<Destination> summarised = all.stream()
                .filter(one -> unheard.size() > Report.TOLD_APART && one.isChat() && !pagers.contains(one))
                .toList();
        List<Destination> apart =
                all.stream().filter(one -> !summarised.contains(one)).toList();
        List<OutboxMessage> messages = new ArrayList<>();
        if (!summarised.isEmpty()) {
            String summary = "🚨 <b>" + alert.name() + "</b> on "
                    + TelegramHtml.escape(track.watch().schema().name()) + ": " + unheard.size()
                    + " firings that a silence held back have not ended";
            messages.addAll(unheard.get(0)
                    .retold(track.id(), track.alerting(), alert)
                    .envelope()
                    .to(summarised, true, () -> renderer.finish(summary, null, alert.name())));
        }
        owed.forEach(one -> messages.addAll(
                one.retold(track.id(), track.alerting(), alert).to(one.owed() == Incident.Owed.ALL ? apart : pagers)));
        Incidents.replace(
                sql,
                owed,
                owed.stream()
                        .map(one -> one.with(
                                Stream.concat(one.pagers().stream(), Incident.pagers(pagers).stream())
                                        .distinct()
                                        .toList(),
                                Incident.Owed.NOBODY))
                        .toList());
        return messages;
    }
}
