package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.WatchTable;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes stored events through today's schemas again. Every row is brought up to date. A failed event is also applied, and
 * announced if it never was; any other is neither. It is safe beside ingest, and beside another of itself.
 *
 * @param lock begins each transaction, by locking the control row
 */
public record Redecoder(
        Config config, Catalog catalog, Database database, Projection projection, Consumer<Sql> lock, Clock clock) {
    /** In one transaction. Of the largest events that the network allows, about 10 MB. */
    static final int BATCH = 200;

    /** Gives why each that still fails does. */
    public Map<RawEvent, String> redecode(List<RawEvent> events) {
        Map<RawEvent, String> failing = new HashMap<>();
        for (int from = 0; from < events.size(); from += BATCH) {
            List<DecodedEvent> batch = events.subList(from, Math.min(events.size(), from + BATCH)).stream()
                    .map(catalog::decode)
                    .toList();
            Projection.Outcome outcome = new Projection.Needs(() -> projection);
            while (outcome instanceof Projection.Needs needs) {
                Projection knowing = needs.fetch().get();
                outcome = database.transaction(sql -> attempt(sql, knowing, batch, failing));
            }
        }
        return failing;
    }

    /** Whether an event that is not listed as failed should be. One that has been applied is not, since a failure says that derived state may be wrong. */
    boolean failsNow(DecodedEvent event) {
        return event.reading() instanceof DecodedEvent.Malformed
                && !projection.follows(event.raw().contractId());
    }

    private Projection.Outcome attempt(
            Sql sql, Projection knowing, List<DecodedEvent> batch, Map<RawEvent, String> failing) {
        lock.accept(sql);
        Map<String, FailedEventTable.History> listed = FailedEventTable.histories(
                sql, batch.stream().map(DecodedEvent::raw).toList());
        Predicate<DecodedEvent> isListed =
                event -> listed.containsKey(event.raw().globalKey());
        Projection.Outcome outcome =
                knowing.apply(sql, batch.stream().filter(isListed).toList());
        if (!(outcome instanceof Projection.Applied applied)) {
            return outcome;
        }
        applied.writes().forEach(sql::write);
        sql.write(EventTable.reread(batch.stream().map(StoredEvent::of).toList()));
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        Map<String, Long> added = new HashMap<>();
        for (DecodedEvent event : batch) {
            RawEvent raw = event.raw();
            FailedEventTable.History history = listed.get(raw.globalKey());
            if (history != null) {
                announce(sql, event, history);
                var failure = FailedEventTable.Failure.of(
                        event, applied.unapplied().get(raw), history.failures() + 1, clock.instant());
                if (failure != null) {
                    failures.add(failure);
                } else {
                    sql.write(FailedEventTable.clear(raw));
                    added.merge(raw.contractId(), -1L, Long::sum);
                }
            } else if (failsNow(event)) {
                failures.add(new FailedEventTable.Failure(
                        raw, ((DecodedEvent.Malformed) event.reading()).reason(), null, true));
                added.merge(raw.contractId(), 1L, Long::sum);
            }
        }
        sql.write(FailedEventTable.record(sql.dialect(), failures, clock.instant()));
        sql.write(FailedEventTable.counted(added));
        failures.forEach(failure -> failing.put(failure.event(), failure.reason()));
        return outcome;
    }

    /** Its messages would have been queued when it failed, and are as old as that. */
    private void announce(Sql sql, DecodedEvent event, FailedEventTable.History history) {
        Alert alert = catalog.alert(event.raw().contractId());
        Instant oldest = clock.instant().minus(DeliverySettings.maxAge(config));
        if (history.announced()
                || !history.firstFailedAt().isAfter(oldest)
                || alert.destinations().isEmpty()
                || alert.reasonToSkip(event) != null
                || event.raw().ledger()
                        < WatchTable.state(WatchTable.row(sql, event.raw().contractId()))
                                .announceFrom()) {
            return;
        }
        Announcer announcer = new Announcer(config);
        if (alert.category().admits(event)) {
            sql.write(OutboxTable.enqueue(sql.dialect(), announcer.forChats(alert, event, Map.of()), clock.instant()));
        }
        sql.write(OutboxTable.enqueue(sql.dialect(), announcer.forPrograms(alert, event), clock.instant()));
    }
}
