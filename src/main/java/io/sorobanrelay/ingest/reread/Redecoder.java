package io.sorobanrelay.ingest.reread;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.common.Lists;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.projection.Projections;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.WatchTable;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes stored events through today's schemas again. Every row is brought up to date. A failed event is also applied, and
 * announced if it never was; any other is neither. It is safe beside ingest, and beside another of itself.
 *
 * @param lock begins each transaction, by locking the control row
 */
public record Redecoder(Config config, Database database, Projection projection, Consumer<Sql> lock, Clock clock) {
    /** In one transaction. Of the largest events that the network allows, about 10 MB. */
    static final int BATCH = 200;

    /** Reads them by one watch's schema. A group takes any that it lacks. Gives why each that still fails does. */
    public Map<RawEvent, String> redecode(Alerting alerting, List<RawEvent> events) {
        Map<RawEvent, String> failing = new HashMap<>();
        for (var some : Lists.batches(events, BATCH)) {
            List<DecodedEvent> batch =
                    some.stream().map(alerting.schema()::decode).toList();
            Projection.Outcome outcome =
                    new Projection.Needs(() -> alerting.group() == null ? projection : new Projections(List.of()));
            while (outcome instanceof Projection.Needs needs) {
                Projection knowing = needs.fetch().get();
                outcome = database.transaction(sql -> attempt(sql, alerting, knowing, batch, failing));
            }
        }
        return failing;
    }

    /** Whether an event that is not listed as failed should be. One that has been applied is not, since a failure says that derived state may be wrong. */
    boolean failsNow(Alerting alerting, DecodedEvent event) {
        return event.reading() instanceof DecodedEvent.Malformed
                && !projection.follows(alerting.watchId(event.raw().contractId()));
    }

    private Projection.Outcome attempt(
            Sql sql, Alerting alerting, Projection knowing, List<DecodedEvent> batch, Map<RawEvent, String> failing) {
        lock.accept(sql);
        String watchId = alerting.watchId(batch.get(0).raw().contractId());
        Map<String, FailedEventTable.History> listed = FailedEventTable.histories(
                sql, watchId, batch.stream().map(DecodedEvent::raw).toList());
        Predicate<DecodedEvent> isListed =
                event -> listed.containsKey(event.raw().globalKey());
        Projection.Outcome outcome = knowing.apply(
                sql,
                batch.stream()
                        .filter(isListed)
                        .map(knowing::read)
                        .filter(Objects::nonNull)
                        .toList());
        if (!(outcome instanceof Projection.Applied applied)) {
            return outcome;
        }
        applied.writes().forEach(sql::write);
        long first = alerting.group() == null ? 0 : ControlTable.reserve(sql, batch.size());
        List<StoredEvent> rows = StoredEvent.numbered(batch, event -> StoredEvent.of(event, alerting.group()), first);
        EventTable.reindexUnreadable(
                        batch.stream().filter(isListed).map(DecodedEvent::raw).toList())
                .forEach(sql::write);
        sql.write(EventTable.reread(rows));
        sql.write(TakenEvents.insert(sql.dialect(), rows));
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        Map<String, Long> added = new HashMap<>();
        for (DecodedEvent event : batch) {
            RawEvent raw = event.raw();
            FailedEventTable.History history = listed.get(raw.globalKey());
            if (history != null) {
                announce(sql, alerting, event, history);
                var failure = FailedEventTable.Failure.of(
                        watchId, event, applied.unapplied().get(raw), history.failures() + 1, clock.instant());
                if (failure != null) {
                    failures.add(failure);
                } else {
                    sql.write(FailedEventTable.clear(watchId, raw));
                    added.merge(watchId, -1L, Long::sum);
                }
            } else if (failsNow(alerting, event)) {
                failures.add(new FailedEventTable.Failure(
                        watchId, raw, event.name(), ((DecodedEvent.Malformed) event.reading()).reason(), null, true));
                added.merge(watchId, 1L, Long::sum);
            }
        }
        sql.write(FailedEventTable.record(sql.dialect(), failures, clock.instant()));
        sql.write(FailedEventTable.counted(added));
        failures.forEach(failure -> failing.put(failure.event(), failure.reason()));
        return outcome;
    }

    /** Its messages would have been queued when it failed, and are as old as that. */
    private void announce(Sql sql, Alerting alerting, DecodedEvent event, FailedEventTable.History history) {
        Instant oldest = clock.instant().minus(DeliverySettings.maxAge(config));
        if (history.announced()
                || !history.firstFailedAt().isAfter(oldest)
                || alerting.reasonToSkip(event) != null
                || event.raw().ledger()
                        < WatchTable.state(WatchTable.row(
                                        sql, alerting.watchId(event.raw().contractId())))
                                .announceFrom()) {
            return;
        }
        Announcer announcer = new Announcer(config);
        List<OutboxMessage> messages = new ArrayList<>();
        if (alerting.alerts().isEmpty()) {
            if (alerting.category().admits(event)) {
                messages.addAll(announcer.forChats(alerting, alerting.destinations(), event, Map.of()));
            }
            messages.addAll(announcer.forPrograms(alerting, event));
        } else {
            String watchId = alerting.watchId(event.raw().contractId());
            WatchAlerts alerts = WatchAlerts.load(sql, watchId, alerting, List.of(event), Optional.empty());
            AlertMail mail = new AlertMail(announcer.renderer(), alerting, watchId);
            alerts.hear(event)
                    .forEach(firing ->
                            messages.addAll(mail.of(firing, event.raw().ledger(), any -> Map.of())));
            alerts.writes(sql.dialect()).forEach(sql::write);
        }
        sql.write(OutboxTable.enqueue(sql.dialect(), messages, clock.instant()));
    }
}
