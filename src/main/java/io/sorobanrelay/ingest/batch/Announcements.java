package io.sorobanrelay.ingest.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.alert.incident.Reporter;
import io.sorobanrelay.alert.incident.Silences;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a commit has queued.
 *
 * @param announced how many events chats hear of
 * @param capped how many the allowance has kept from them
 * @param fired each firing's definition and alert, by their names
 */
public record Announcements(List<OutboxMessage> messages, int announced, int capped, List<List<String>> fired) {
    static final Announcements NONE = new Announcements(List.of(), 0, 0, List.of());

    /** @param allowance how many events chats may hear of */
    static Announcements queue(Commit commit, MessageRenderer renderer, int allowance) {
        noteWaits(commit);
        List<OutboxMessage> messages = new ArrayList<>();
        List<Entry> news = commit.entries().stream()
                .filter(entry -> entry.news && isUntold(commit, entry))
                .toList();
        int due = 0;
        Silences silences =
                news.stream().anyMatch(Announcements::hasOwnMail) ? Silences.inForce(commit.sql, commit.now) : null;
        for (Entry entry : news) {
            if (hasOwnMail(entry) && !requireNonNull(silences).hold(entry.track.id(), "")) {
                if (!entry.mail.forChats().isEmpty() && ++due <= allowance) {
                    messages.addAll(entry.mail.forChats());
                }
                messages.addAll(entry.mail.forPrograms());
            }
            if (requireNonNull(commit.standing(entry)).fresh) {
                entry.mail.forFollowers().forEach(commit.sql::write);
            }
        }
        Optional.ofNullable(silences).ifPresent(some -> some.write(commit.sql));
        Map<Long, List<Entry>> heard = news.stream()
                .filter(entry -> entry.mail.facts() != null)
                .collect(Collectors.groupingBy(entry -> entry.track.id()));
        List<List<String>> fired = new ArrayList<>();
        for (Share share : commit.shares()) {
            List<Entry> its = heard.getOrDefault(share.row().id(), List.of());
            if (!share.track().alerting().alerts().isEmpty() && (share.span() != null || !its.isEmpty())) {
                runAlerts(commit, share, its, renderer, messages).stream()
                        .filter(firing -> !(firing instanceof Firing.Resumed))
                        .forEach(firing -> fired.add(List.of(
                                share.track().watch().source(), firing.alert().name())));
            }
        }
        commit.sql.write(OutboxTable.enqueue(commit.sql.dialect(), messages, commit.now));
        return new Announcements(messages, Math.min(due, allowance), Math.max(0, due - allowance), fired);
    }

    /** Whether it is announced by itself, in a definition that has no alerts. */
    private static boolean hasOwnMail(Entry entry) {
        return !entry.mail.forChats().isEmpty() || !entry.mail.forPrograms().isEmpty();
    }

    /** Notes each new event that lacks a token's decimals or a kept field. The event is tested again when that fact arrives. */
    private static void noteWaits(Commit commit) {
        for (Share share : commit.shares()) {
            if (commit.batch.origin.settles()) {
                share.lacked = WaitTable.take(commit.sql, share.row().id(), WaitTable.ANNOUNCER, share.rows());
            }
            Alerting alerting = share.track().alerting();
            // A move must have its values in order, so a new event waits behind those that a token has just released.
            boolean inOrder = !commit.batch.origin.settles()
                    && !share.standings.isEmpty()
                    && alerting.alerts().stream()
                            .anyMatch(alert -> !alert.moves().isEmpty());
            Set<String> answered =
                    inOrder ? WaitTable.answered(commit.sql, share.row().id()) : Set.of();
            List<WaitTable.Wait> waits = new ArrayList<>();
            share.standings.forEach((entry, standing) -> {
                if (entry.mayAnnounce()
                        && !(entry.lacking.isEmpty() && answered.isEmpty())
                        && isUntold(commit, entry)) {
                    DecodedEvent event = answered.isEmpty()
                            ? entry.decoded()
                            : standing.row.decode(alerting.schema().lacking(answered));
                    if (alerting.waitsFor(event)) {
                        waits.add(new WaitTable.Wait(WaitTable.ANNOUNCER, standing.row, event.lacking()));
                        share.heldBack.put(entry, event);
                    }
                }
            });
            WaitTable.add(commit.sql, waits);
        }
    }

    private static boolean isUntold(Commit commit, Entry entry) {
        Share.Standing standing = requireNonNull(commit.standing(entry));
        if (standing.fresh) {
            return standing.failure == null || !standing.failure.announced();
        }
        DecodedEvent before = commit.share(entry.track.id()).orElseThrow().misread(entry);
        Alerting alerting = entry.track.alerting();
        return before != null
                && (alerting.reasonToSkip(before) != null
                        || !alerting.alerts().stream().allMatch(Alert::implied));
    }

    /** Only a live share moves the alerts' clock, since only it shows that nothing else happened meanwhile. */
    private static List<Firing> runAlerts(
            Commit commit, Share share, List<Entry> heard, MessageRenderer renderer, List<OutboxMessage> messages) {
        Locked sql = commit.sql;
        Alerting alerting = share.track().alerting();
        Map<RawEvent, Map<String, ScVal>> facts = new HashMap<>();
        heard.forEach(entry -> facts.put(entry.raw, requireNonNull(entry.mail.facts())));
        List<DecodedEvent> events = heard.stream()
                .map(entry -> share.heldBack.getOrDefault(entry, entry.decoded()))
                .toList();
        Optional<Share.Span> span = Optional.ofNullable(share.span());
        Optional<Instant> before = span.flatMap(its -> its.page().timeBefore(its.from()));
        Optional<Instant> through = span.flatMap(its -> its.page().wholeThrough());
        long ledger = span.map(its -> requireNonNullElse(
                        its.page().next().knownLedger(), its.page().latestLedger()))
                .orElseGet(() -> events.get(events.size() - 1).raw().ledger());

        WatchAlerts alerts = WatchAlerts.load(sql, share.row().id(), alerting, events, through.or(() -> before));
        List<Firing> firings = new ArrayList<>();
        span.ifPresent(its -> {
            Optional.ofNullable(its.page().chainTime()).ifPresent(alerts::startAt);
            if (alerts.reading(its.from(), its.page().next())) {
                before.ifPresent(time -> firings.addAll(alerts.reach(time, ledger)));
            }
        });
        for (int i = 0; i < events.size(); i++) {
            firings.addAll(alerts.hear(events.get(i), share.misread(heard.get(i))));
        }
        through.ifPresent(time -> firings.addAll(alerts.reach(time, ledger)));

        AlertMail mail = new AlertMail(renderer, alerting, share.row().id());
        new Reporter(sql, renderer, alerting, share.row().id(), alerts::stateId, commit.now)
                .file(firings.stream()
                        .map(firing -> mail.of(firing, ledger, event -> facts.getOrDefault(event.raw(), Map.of())))
                        .toList())
                .forEach(report -> messages.addAll(report.to(alerting.destinations(report.alert()))));
        alerts.writes(sql.dialect()).forEach(sql::write);
        return firings;
    }
}
