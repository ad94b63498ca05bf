package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.Watch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a page sets off among named alerts.
 *
 * @param fired each firing's definition and alert, by their names
 */
record PageAlerts(List<OutboxMessage> messages, List<Query> writes, List<List<String>> fired) {
    /**
     * Where a group must stop short in this page, by track. Its factory names a contract there whose events it has not asked for,
     * and its alerts are to hear all of its contracts' events in one order. It reads the rest again with the new member.
     */
    static Map<String, Long> stops(DecodedPage page, Map<String, Track> current) {
        Map<String, Long> stops = new HashMap<>();
        for (PageEvent event : page.events()) {
            for (Watch group : event.track().discoverers()) {
                Track track = current.get(group.id());
                // A factory that stopped short itself would name the same contracts again for ever.
                if (track != null
                        && event.track().watch().scope().discovery() == null
                        && event.raw().ledger() >= page.poll().state(track.id()).announceFrom()
                        && track.alerting().alerts().stream().anyMatch(Alert::dependsOnOrder)
                        && requireNonNull(group.scope().discovery())
                                .named(event.decoded())
                                .anyMatch(contract -> !track.members().has(contract))) {
                    stops.merge(track.id(), event.raw().ledger(), Math::min);
                }
            }
        }
        return stops;
    }

    /**
     * @param read by track, the part of the page that it takes
     * @param transaction which is only read
     */
    static PageAlerts of(
            DecodedPage page,
            Collection<Track> tracks,
            Map<String, EventPage> read,
            List<PageEvent> fresh,
            MessageRenderer renderer,
            Sql transaction) {
        PageAlerts all = new PageAlerts(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<String, List<PageEvent>> heard = fresh.stream()
                .filter(event -> event.mail().facts() != null)
                .collect(Collectors.groupingBy(PageEvent::watchId));
        tracks.stream()
                .filter(track -> !track.alerting().alerts().isEmpty())
                .collect(Collectors.groupingBy(track -> track.watch().id(), TreeMap::new, Collectors.toList()))
                .forEach((watch, its) -> {
                    // A watch waits while new members catch up, so a page has one or the other.
                    Track track = its.get(0);
                    all.add(
                            track,
                            page.poll(),
                            requireNonNull(read.get(track.id())),
                            heard.getOrDefault(watch, List.of()),
                            renderer,
                            transaction);
                });
        return all;
    }

    private void add(Track track, Poll poll, EventPage page, List<PageEvent> heard, MessageRenderer renderer, Sql sql) {
        String watchId = track.watch().id();
        IdentityHashMap<DecodedEvent, Map<String, ScVal>> facts = new IdentityHashMap<>();
        heard.forEach(
                event -> facts.put(event.decoded(), requireNonNull(event.mail().facts())));
        List<DecodedEvent> events = heard.stream().map(PageEvent::decoded).toList();
        Position from = poll.state(track.id()).position();
        WatchAlerts alerts = WatchAlerts.load(
                sql, watchId, track.alerting(), events, page.wholeThrough().or(() -> page.timeBefore(from)));
        long ledger = requireNonNullElse(page.next().knownLedger(), page.latestLedger());

        List<Firing> firings = new ArrayList<>();
        if (!track.isCatchUp()) {
            Optional.ofNullable(page.chainTime()).ifPresent(alerts::startAt);
            if (alerts.reading(from, page.next())) {
                page.timeBefore(from).ifPresent(time -> firings.addAll(alerts.reach(time, ledger)));
            }
        }
        events.forEach(event -> firings.addAll(alerts.hear(event)));
        if (!track.isCatchUp()) {
            page.wholeThrough().ifPresent(time -> firings.addAll(alerts.reach(time, ledger)));
        }

        AlertMail mail = new AlertMail(renderer, track.alerting(), watchId);
        for (Firing firing : firings) {
            messages.addAll(mail.of(firing, ledger, event -> facts.getOrDefault(event, Map.of())));
            fired.add(List.of(track.watch().source(), firing.alert().name()));
        }
        writes.addAll(alerts.writes(sql.dialect()));
    }
}
