package io.sorobanrelay.delivery.sink;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Decides which sinks have a run, and tells health of those that are stuck. */
public final class Sinks {
    private static final int MAX_IN_HEALTH = 5;

    private final Supplier<Optional<Catalog>> inForce;
    private final Sql sql;
    private final LongSupplier epoch;
    private final Ops ops;
    private final Map<Long, Sink> sinks = new ConcurrentHashMap<>();
    private volatile long lag;

    /** @param inForce empty while the leader is acting on an edit */
    public Sinks(Supplier<Optional<Catalog>> inForce, BooleanSupplier open, Sql sql, LongSupplier epoch, Ops ops) {
        this.inForce = () -> inForce.get().filter(any -> open.getAsBoolean());
        this.sql = sql;
        this.epoch = epoch;
        this.ops = ops;
        ops.meters()
                .gauge(
                        "relay_sink_lag_events",
                        "Stored events, of any definition, that the slowest sink has yet to pass",
                        () -> open.getAsBoolean() ? lag : 0);
    }

    /** The caller must release each. A look that outlasted its route can meet the first of the next term, so they take turns. */
    public synchronized List<Sink> claimDue() {
        Catalog catalog = inForce.get().orElse(null);
        if (catalog == null) {
            return List.of();
        }
        sinks.values().removeIf(sink -> !sink.isHeld() && !sink.isIn(catalog));
        boolean hasAny = catalog.alertings().values().stream()
                .anyMatch(alerting -> !alerting.sinks().isEmpty());
        // Before the positions are read, since one that is released in between has moved on from what is read.
        Set<Sink> busy = sinks.values().stream().filter(Sink::isHeld).collect(Collectors.toSet());
        List<Sink> due = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        long most = 0;
        for (Row row : hasAny ? sql.read(SinkTable.behind(epoch.getAsLong())) : List.<Row>of()) {
            for (Destination to : catalog.alerting(row.text("watch_key")).sinks()) {
                if (!to.key().equals(row.text("destination"))) {
                    continue;
                }
                Sink sink = sinks.computeIfAbsent(
                        row.number("id"), id -> new Sink(id, row.number("watch"), to, inForce, sql, epoch, ops));
                sink.watchKey = row.text("watch_key");
                long behind = row.number("behind");
                most = Math.max(most, behind);
                String source = catalog.watch(sink.watchKey).orElseThrow().source();
                sink.problem(behind)
                        .ifPresent(why -> problems.add(source + ": its sink, the " + sink.destination + ", " + why));
                if (!busy.contains(sink) && sink.claimFrom(row.number("seq"), row.number("last_seq"))) {
                    due.add(sink);
                }
            }
        }
        lag = most;
        ops.faults().set(Fault.SINKS, problems.stream().limit(MAX_IN_HEALTH).toList());
        return due;
    }

    /** Why a sink's last send failed, while it has taken nothing since. Only the leader knows. */
    public Optional<String> trouble(String watchKey, Destination destination) {
        return sinks.values().stream()
                .filter(sink -> sink.watchKey.equals(watchKey) && sink.destination.equals(destination))
                .findFirst()
                .map(Sink::streak)
                .map(FailureStreak::reason);
    }

    public boolean isIdle() {
        return sinks.values().stream().noneMatch(Sink::isHeld);
    }
}
