package io.sorobanrelay.alert.incident;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Decides, within one transaction, what becomes of the reports of one watch's alerts. */
public final class Reporter {
    private final Locked sql;
    private final MessageRenderer renderer;
    private final Alerting alerting;
    private final long watchId;
    private final ToLongFunction<Alert> stateIds;
    private final Instant now;

    /** @param stateIds gives the id of each alert's stored state */
    public Reporter(
            Locked sql,
            MessageRenderer renderer,
            Alerting alerting,
            long watchId,
            ToLongFunction<Alert> stateIds,
            Instant now) {
        this.sql = sql;
        this.renderer = renderer;
        this.alerting = alerting;
        this.watchId = watchId;
        this.stateIds = stateIds;
        this.now = now;
    }

    /** Keeps each firing, opens and ends incidents, and gives the reports that are to be sent. A silence holds back the others. */
    public List<Report> file(List<Report> reports) {
        if (reports.isEmpty()) {
            return reports;
        }
        Silences silences = Silences.inForce(sql, now);
        FiringTable.Additions firings = new FiringTable.Additions(sql, watchId, reports);
        Incidents incidents = new Incidents(sql, reports, stateIds);
        List<Report> told = new ArrayList<>();
        for (Report report : reports) {
            if (report.phase() == Report.Phase.ENDS) {
                end(report, incidents, firings).ifPresent(told::add);
                continue;
            }
            boolean silenced = silences.hold(watchId, report.alert().name());
            long id = firings.add(report, silenced);
            Report linked = renderer.firingLink(id).map(report::adding).orElse(report);
            if (report.phase() == Report.Phase.BEGINS) {
                linked = begin(linked, id, silenced, incidents, firings);
            }
            if (!silenced) {
                told.add(linked);
            }
        }
        firings.write();
        incidents.write();
        silences.write(sql);
        return told;
    }

    /** A window can fire again before it is seen to have ended. Pagers then keep the one incident. */
    private Report begin(
            Report report, long firing, boolean silenced, Incidents incidents, FiringTable.Additions firings) {
        Optional<Incident> earlier = incidents.take(report);
        earlier.ifPresent(open -> firings.end(open.firing(), report));
        Report known =
                report.about(earlier.map(open -> open.knownAs(report.alert().severity(), false))
                        .orElse(incident(report, Long.toString(firing))));
        List<String> pagers = Stream.concat(
                        earlier.stream().flatMap(open -> open.pagers().stream()),
                        silenced ? Stream.empty() : pagers(report).stream())
                .distinct()
                .toList();
        incidents.put(Incident.of(
                stateIds.applyAsLong(report.alert()),
                known,
                firing,
                pagers,
                silenced ? Incident.Owed.ALL : Incident.Owed.NOBODY));
        return known;
    }

    private Notice.Incident incident(Report report, String id) {
        return new Notice.Incident(
                alerting.schema().name(),
                report.alert().name() + "/" + id,
                report.alert().severity(),
                report.phase() == Report.Phase.ENDS);
    }

    private List<String> pagers(Report report) {
        return Incident.pagers(alerting.destinations(report.alert()));
    }

    /** The end of what was told is told in a silence too, and the end of what nobody has heard of is not told at all. */
    private Optional<Report> end(Report report, Incidents incidents, FiringTable.Additions firings) {
        Incident open = incidents.take(report).orElse(null);
        if (open == null) {
            return Optional.of(report.about(incident(report, report.subject())));
        }
        firings.end(open.firing(), report);
        List<String> former = open.pagers().stream()
                .filter(pager -> !pagers(report).contains(pager))
                .toList();
        if (!former.isEmpty()) {
            incidents.put(open.leftTo(former));
        }
        return Optional.of(report.about(open.knownAs(report.alert().severity(), true)))
                .filter(any -> open.owed() != Incident.Owed.ALL);
    }
}
