package io.sorobanrelay.alert.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.firing.FiredRows;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.ChangedRows;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.extent.Extent;
import io.sorobanrelay.table.view.Commits;
import io.sorobanrelay.table.view.ServedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the alerts on rows. What an alert has said of each row commits with its messages, so looking at a row twice says nothing twice.
 * It looks at a whole table once, and from then on at the rows that commits have changed. A query's table is small, and is looked at
 * whole after each result.
 */
public final class RowWatcher {
    private static final int ROWS_AT_ONCE = RowMail.ROWS_AT_ONCE;

    private final Writer writer;
    private final Database database;
    private final Supplier<Map<Long, Track>> tracks;
    private final MessageRenderer renderer;
    private final Consumer<String> wake;
    private final Commits commits;
    private final Patience patience;
    private final Ops ops;

    /** By the id of an alert's state, what its table was when this process last looked at all of it. */
    private final Map<Long, Look> looked = new HashMap<>();

    /** By the id of an alert's state, as {@link RowMail#of} takes them. They last for one look at a table. */
    private final Map<Long, Set<Boolean>> summaries = new HashMap<>();

    /** The epoch in which it last found that there are no such alerts, and left no table watched. */
    private long idleIn = -1;

    /** What a list holds, and a token's decimals, can change what is true of a row that has not changed itself. */
    private record Look(long epoch, String relation, long results, Trigger.Rows trigger, long tokens, long lists) {}

    /**
     * A table with its alerts, as of one moment.
     *
     * @param awaitsFacts whether it is a query that is to wait for its views' tokens. Which of its rows those could change is not known
     */
    private record Sight(ServedTable table, Extent extent, boolean awaitsFacts, List<FiredRows> alerts) {
        TableState version() {
            return requireNonNull(table.served());
        }

        RowValues values() {
            return new RowValues(table.watch().schema(), table.table(), table.layout());
        }

        Optional<String> mistake(FiredRows alert) {
            return table.state().equals("live") ? values().mistakeOf(alert.trigger()) : Optional.empty();
        }

        /** Null if the alert can run. */
        @Nullable
        String obstacle(FiredRows alert) {
            String name = table.table().name();
            if (!table.state().equals("live")) {
                return "its table " + name + " is " + table.state();
            }
            if (awaitsFacts) {
                return "its table " + name + " waits for a token or a kept field";
            }
            return mistake(alert)
                    .map(mistake -> "it " + mistake)
                    .orElse(extent.readingHistory() ? "the history of its table " + name + " is being read" : null);
        }
    }

    /** @param wake is told of each destination that has new mail */
    public RowWatcher(
            Writer writer,
            Supplier<Map<Long, Track>> tracks,
            MessageRenderer renderer,
            Consumer<String> wake,
            Ops ops) {
        this.writer = writer;
        this.database = writer.database();
        this.tracks = tracks;
        this.renderer = renderer;
        this.wake = wake;
        this.commits = new Commits(database, ops.clock());
        this.patience = new Patience(ops);
        this.ops = ops;
    }

    public void look() {
        List<Track> having = tracks.get().values().stream()
                .filter(track -> track.watch().tables().stream()
                        .anyMatch(table -> !alerts(track, table).isEmpty()))
                .toList();
        if (having.isEmpty() ? idleIn == epoch() : !commits.isWorthALook()) {
            return;
        }
        Set<Long> versions = new HashSet<>();
        Set<Long> alerts = new HashSet<>();
        Set<String> waits = new HashSet<>();
        List<String> mistakes = new ArrayList<>();
        for (Track track : having) {
            for (Table table : track.watch().tables()) {
                if (alerts(track, table).isEmpty()) {
                    continue;
                }
                Sight sight = sight(database, track, table);
                Optional.ofNullable(sight.table().served()).ifPresent(version -> versions.add(version.id()));
                for (FiredRows alert : sight.alerts()) {
                    alerts.add(alert.id());
                    String obstacle = sight.obstacle(alert);
                    sight.mistake(alert)
                            .ifPresent(mistake -> mistakes.add(track.watch().source() + ": the alert "
                                    + alert.alert().name() + " " + mistake));
                    if (obstacle != null) {
                        waits.add("some alerts on rows wait for their tables; /alerts says which, and why");
                    }
                    if (!Objects.equals(obstacle, alert.waiting()) || (obstacle == null && alert.clock() == 0)) {
                        writer.run(sql -> sql.write(alert.waitFor(obstacle, ops.now())));
                    }
                }
                run(track, table, sight);
            }
        }
        looked.keySet().retainAll(alerts);
        patience.keepOnly(versions);
        TableStates.watched(database).stream()
                .filter(version -> !versions.contains(version.id()))
                .forEach(version -> writer.run(sql -> ChangedRows.watch(sql, version.id(), false)));
        ops.faults().set(Fault.ROWS_WAIT, waits);
        ops.faults().set(Fault.ROW_ALERTS, mistakes);
        idleIn = having.isEmpty() ? epoch() : -1;
    }

    private long epoch() {
        return requireNonNull(writer.epoch()).getAsLong();
    }

    private static List<Alert> alerts(Track track, Table table) {
        return track.alerting().alerts().stream()
                .filter(alert -> alert.trigger() instanceof Trigger.Rows rows
                        && rows.table().equals(table.name()))
                .toList();
    }

    private Sight sight(Sql sql, Track track, Table table) {
        Map<String, WatchProgress> progress = WatchProgress.byKey(sql.read(WatchTable.progress()));
        ServedTable served = new ServedTable.Named(track.watch(), table).served(sql);
        Extent extent = served.extent(progress, sql, ops.now());
        TableState version = served.served();
        if (version != null) {
            patience.note(
                    version.id(),
                    table.query() == null ? ChangedRows.anyHeld(sql, version.id()) : extent.awaitsFacts());
        }
        return new Sight(
                served,
                extent,
                table.query() != null && extent.awaitsFacts() && version != null && !patience.isOver(version.id()),
                FiredRows.of(sql, track.id(), alerts(track, table)));
    }

    private void run(Track track, Table table, Sight sight) {
        List<FiredRows> running = sight.alerts().stream()
                .filter(alert -> sight.obstacle(alert) == null)
                .toList();
        if (running.isEmpty() || sight.table().isHalfStored()) {
            return;
        }
        summaries.clear();
        TableState version = sight.version();
        if (table.query() == null && !version.watched()) {
            writer.run(sql -> ChangedRows.watch(sql, version.id(), true));
            running.forEach(alert -> looked.remove(alert.id()));
        }
        if (table.query() == null && patience.isOver(version.id())) {
            writer.run(sql -> ChangedRows.releaseAll(sql, version));
            patience.note(version.id(), false);
        }
        for (FiredRows alert : running) {
            long tokens = sight.values().needsTokens(alert.trigger())
                    ? database.one(Query.of("select count(*) as n from tokens")).number("n")
                    : 0;
            Look now = new Look(
                    epoch(),
                    version.relationName(),
                    table.query() == null ? 0 : version.changes(),
                    alert.trigger(),
                    tokens,
                    track.watch().lists().testedVersion());
            if (!now.equals(looked.get(alert.id())) && lookAtAll(track, table, sight, alert)) {
                looked.put(alert.id(), now);
            }
        }
        boolean more = table.query() == null;
        while (more && ChangedRows.any(database, version.id())) {
            more = tell(
                    track, table, version.id(), any -> true, sql -> ChangedRows.take(sql, version.id(), ROWS_AT_ONCE));
        }
    }

    /**
     * Compares the whole table with what the alert has said, holding no lock. Rows that differ are read again under the lock. False if it
     * was cut short.
     */
    private boolean lookAtAll(Track track, Table table, Sight sight, FiredRows alert) {
        Relation relation = sight.version().relation();
        RowValues values = sight.values();
        Set<String> differing = new TreeSet<>();
        BooleanSupplier told = () -> {
            boolean ran = differing.isEmpty()
                    || tell(track, table, sight.version().id(), one -> one.id() == alert.id(), sql -> differing);
            differing.clear();
            return ran;
        };
        for (List<String> keys : Lists.<String>pages(last -> alert.after(database, last, ROWS_AT_ONCE))) {
            RowChange.among(database, alert, sight.version(), values, keys)
                    .forEach(change -> differing.add(change.key()));
            if (differing.size() >= ROWS_AT_ONCE && !told.getAsBoolean()) {
                return false;
            }
        }
        for (List<Cells> rows : relation.pages(database, ROWS_AT_ONCE)) {
            List<String> meeting = rows.stream()
                    .filter(row -> RowValues.meets(alert.trigger(), values.of(row.json())))
                    .map(Cells::key)
                    .toList();
            Map<String, JsonNode> fired = alert.among(database, meeting);
            meeting.stream().filter(key -> !fired.containsKey(key)).forEach(differing::add);
            if (differing.size() >= ROWS_AT_ONCE && !told.getAsBoolean()) {
                return false;
            }
        }
        return told.getAsBoolean();
    }

    /** In one transaction. Says whether the table could still be looked at. */
    private boolean tell(
            Track track,
            Table table,
            long version,
            Predicate<FiredRows> which,
            Function<Locked, Collection<String>> rows) {
        List<OutboxMessage> messages = new ArrayList<>();
        Map<String, Integer> fired = new HashMap<>();
        boolean ran = writer.get(sql -> {
            Sight sight = sight(sql, track, table);
            if (WatchTable.get(sql, track.id()).revision() != track.stored().revision()
                    || sight.alerts().isEmpty()
                    || sight.table().isHalfStored()
                    || sight.alerts().stream().filter(which).anyMatch(alert -> sight.obstacle(alert) != null)
                    || sight.version().id() != version) {
                return false;
            }
            Collection<String> keys = rows.apply(sql);
            for (FiredRows alert : sight.alerts().stream().filter(which).toList()) {
                List<RowChange> changes = RowChange.among(sql, alert, sight.version(), sight.values(), keys);
                if (!changes.isEmpty()) {
                    RowMail mail = new RowMail(renderer, track, alert, sight.values(), sight.extent(), ops.now());
                    messages.addAll(
                            mail.of(sql, changes, summaries.computeIfAbsent(alert.id(), any -> new HashSet<>())));
                    alert.record(
                            sql,
                            changes.stream()
                                    .filter(change -> !change.resolves())
                                    .collect(Collectors.toMap(RowChange::key, RowChange::cells)),
                            changes.stream()
                                    .filter(RowChange::resolves)
                                    .map(RowChange::key)
                                    .toList(),
                            mail.ledger(),
                            mail.now());
                    fired.put(alert.alert().name(), (int) changes.stream()
                            .filter(change -> !change.resolves())
                            .count());
                }
            }
            sql.write(OutboxTable.enqueue(sql.dialect(), messages, ops.now()));
            return true;
        });
        messages.stream().map(OutboxMessage::destination).distinct().forEach(wake);
        fired.forEach((alert, count) ->
                ops.meters().alertFirings(track.watch().source(), alert).increment(count));
        return ran;
    }
}
