package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs all of a watch's alerts together, event by event, so that their messages come in the order of ledger time. */
public final class WatchAlerts {
    private final List<AlertRun> runs;

    private WatchAlerts(List<AlertRun> runs) {
        this.runs = runs;
    }

    /** With no state and no database, for a tool. */
    public static WatchAlerts rehearsing(Alerting alerting) {
        return new WatchAlerts(ofEvents(alerting).stream()
                .map(alert -> new AlertRun(alerting.schema(), alert, new AlertState(), null))
                .toList());
    }

    /** Without those that watch rows. */
    public static List<Alert> ofEvents(Alerting alerting) {
        return alerting.alerts().stream()
                .filter(alert -> !(alert.trigger() instanceof Trigger.Rows))
                .toList();
    }

    /**
     * As stored. An alert that the leader has not put in force is left out.
     *
     * @param coming the events that it is to hear
     * @param through the latest time that it is to {@link #reach} after them, if any
     */
    public static WatchAlerts load(
            Locked transaction, long watchId, Alerting alerting, List<DecodedEvent> coming, Optional<Instant> through) {
        Map<String, Row> rows = AlertTable.rows(transaction, watchId);
        long latest = coming.stream()
                .map(event -> event.raw().closedAt())
                .filter(Objects::nonNull)
                .mapToLong(Instant::toEpochMilli)
                .reduce(through.map(Instant::toEpochMilli).orElse(0L), Math::max);
        List<AlertRun> runs = new ArrayList<>();
        for (Alert alert : ofEvents(alerting)) {
            Row row = rows.get(alert.name());
            if (row != null && row.text("fingerprint").equals(alert.fingerprint())) {
                AlertState state = AlertState.of(row);
                AlertRun run = new AlertRun(alerting.schema(), alert, state, transaction);
                if (alert.dependsOnOrder()) {
                    run.expect(
                            coming.stream()
                                    .flatMap(event -> heard(alert, event))
                                    .toList(),
                            Math.max(latest, state.clock + 1));
                }
                runs.add(run);
            }
        }
        return new WatchAlerts(runs);
    }

    /** Begins an absence's clock, for those that have not begun. */
    public void startAt(Instant time) {
        runs.forEach(run -> run.startAt(time.toEpochMilli()));
    }

    /** Notes what a page covers, before its events. Says whether ledgers were passed over since the last one. */
    public boolean reading(Position from, Position through) {
        boolean skipped = false;
        for (AlertRun run : runs) {
            EventId read = run.state.readThrough;
            if (read != null && new Position.After(read).isBefore(from)) {
                run.skipped();
                skipped = true;
            }
            run.state.readThrough =
                    (read == null ? through : new Position.After(read).advanceTo(through)).readThrough();
        }
        return skipped;
    }

    /** Every ledger that closed up to this time has been read, the last of them being about this one. */
    public List<Firing> reach(Instant time, long ledger) {
        return reach(runs, time, ledger);
    }

    private static List<Firing> reach(List<AlertRun> runs, Instant time, long ledger) {
        List<Firing> due = new ArrayList<>();
        runs.forEach(run -> run.reach(time.toEpochMilli()).forEach(firing -> due.add(counted(run, firing, ledger))));
        // A period is over a moment before the next begins.
        due.sort(Comparator.comparing(Firing::at).thenComparing(firing -> !(firing instanceof Firing.Digest)));
        return due;
    }

    /** The firings that fell due before the event, and then the event's own. An event with no close time takes that of the event before it. */
    public List<Firing> hear(DecodedEvent event) {
        return hear(event, null);
    }

    /** @param before the same event as it was read earlier. The alerts that heard that do not hear it again */
    public List<Firing> hear(DecodedEvent event, @Nullable DecodedEvent before) {
        long ledger = event.raw().ledger();
        Instant closed = event.raw().closedAt();
        // A getter's result does not prove that earlier ledgers have been read. So it advances the clock only of
        // alerts that look at that getter.
        List<AlertRun> reached = Observed.isAsked(event.raw())
                ? runs.stream()
                        .filter(run -> heard(run.alert, event).findAny().isPresent())
                        .toList()
                : runs;
        List<Firing> firings =
                new ArrayList<>(closed == null ? List.of() : reach(reached, closed.minusMillis(1), ledger));
        for (AlertRun run : runs) {
            Set<Integer> had = before == null
                    ? Set.of()
                    : heard(run.alert, before).map(DecodedEvent::item).collect(Collectors.toSet());
            heard(run.alert, event)
                    .filter(one -> !had.contains(one.item()))
                    .forEach(one -> run.hear(one, closed == null ? run.state.clock + 1 : closed.toEpochMilli())
                            .ifPresent(firing -> firings.add(counted(run, firing, ledger))));
        }
        return firings;
    }

    private static Stream<DecodedEvent> heard(Alert alert, DecodedEvent event) {
        return alert.occurrences(event).stream().filter(alert::hears);
    }

    private static Firing counted(AlertRun run, Firing firing, long ledger) {
        if (firing instanceof Firing.Resumed) {
            return firing;
        }
        run.state.fired++;
        run.state.firedAt = firing.at().toEpochMilli();
        run.state.firedLedger = ledger;
        DecodedEvent cause = AlertMail.event(firing);
        run.state.firedEvent = cause == null ? null : cause.raw().key();
        return firing;
    }

    /** The window that an alert has just put this event in. */
    public Total window(Alert alert, DecodedEvent event) {
        return run(alert).window(EventValues.of(event));
    }

    public long stateId(Alert alert) {
        return run(alert).state.id;
    }

    private AlertRun run(Alert alert) {
        return runs.stream()
                .filter(run -> run.alert.name().equals(alert.name()))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Of an alert's windows that have fired, those that still meet their test.
     *
     * @param state the alert's stored row
     */
    public static Set<String> stillFiring(Sql sql, Schema schema, Alert alert, Row state, List<String> keys) {
        return new AlertRun(schema, alert, AlertState.of(state), sql).stillFiring((Trigger.Over) alert.trigger(), keys);
    }

    public List<Query> writes(Dialect dialect) {
        return runs.stream()
                .flatMap(run -> Stream.of(
                        List.of(run.state.save()),
                        run.buckets.writes(dialect, run.state.heard),
                        run.past.writes(dialect)))
                .flatMap(List::stream)
                .toList();
    }
}
