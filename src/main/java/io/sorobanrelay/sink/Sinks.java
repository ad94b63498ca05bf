package io.sorobanrelay.sink;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.ops.Fault;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.ExchangeProperty;

/** Decides which sinks have a turn, and tells health of those that are stuck. */
public final class Sinks {
    private static final Duration STUCK = Duration.ofMinutes(1);
    private static final Duration LOSING = Duration.ofMinutes(10);

    /** Less than this is what a few ledgers bring between two turns. */
    private static final long KEEPING_UP = 10_000;

    private static final int MAX_IN_HEALTH = 5;

    private final Supplier<Optional<Catalog>> inForce;
    private final Sql sql;
    private final LongSupplier epoch;
    private final Ops ops;
    private final Map<List<String>, Sink> sinks = new ConcurrentHashMap<>();
    private volatile boolean open;
    private volatile long lag;

    /** @param inForce empty while the leader is acting on an edit */
    public Sinks(Supplier<Optional<Catalog>> inForce, Sql sql, LongSupplier epoch, Ops ops) {
        this.inForce = inForce;
        this.sql = sql;
        this.epoch = epoch;
        this.ops = ops;
        ops.meters()
                .gauge(
                        "relay_sink_lag_events",
                        "Stored events, of any definition, that the slowest sink has yet to pass",
                        () -> lag);
    }

    public void setOpen(boolean open) {
        this.open = open;
        if (!open) {
            lag = 0;
        }
    }

    /** Empty when the sink is to send nothing now. */
    Optional<Watch> watch(Sink sink) {
        return inForce.get()
                .filter(catalog ->
                        open && catalog.alerting(sink.watchId).sinks().contains(sink.destination))
                .flatMap(catalog -> catalog.watch(sink.watchId));
    }

    /** The caller must release each. A look that outlasted its route can meet the first of the next term, so they take turns. */
    public synchronized List<Sink> claimDue() {
        Catalog catalog = inForce.get().filter(any -> open).orElse(null);
        if (catalog == null) {
            return List.of();
        }
        Map<List<String>, Destination> wanted = new HashMap<>();
        catalog.alertings()
                .forEach((watch, alerting) ->
                        alerting.sinks().forEach(sink -> wanted.put(List.of(watch, sink.key()), sink)));
        sinks.entrySet().removeIf(known -> !wanted.containsKey(known.getKey()) && !known.getValue().held);
        // Before the positions are read, since one that is released in between has moved on from what is read.
        Set<Sink> busy = sinks.values().stream().filter(sink -> sink.held).collect(Collectors.toSet());
        List<Sink> due = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        long most = 0;
        for (Row row : wanted.isEmpty() ? List.<Row>of() : sql.read(SinkTable.behind(epoch.getAsLong()))) {
            List<String> key = List.of(row.text("watch"), row.text("destination"));
            Destination destination = wanted.get(key);
            if (destination != null) {
                Sink sink = sinks.computeIfAbsent(key, any -> new Sink(key.get(0), destination));
                long behind = row.number("last_seq") - row.number("seq");
                most = Math.max(most, behind);
                problem(sink, behind)
                        .ifPresent(problem -> problems.add(
                                catalog.watch(sink.watchId).orElseThrow().source() + ": its sink, the " + destination
                                        + ", " + problem));
                if (!busy.contains(sink)
                        && destination.isReached()
                        && !ops.moment().isBefore(sink.notBefore)) {
                    sink.ready.clear();
                    sink.readThrough = Math.max(row.number("seq"), requireNonNullElse(sink.unrecorded, 0L));
                    sink.target = row.number("last_seq");
                    sink.held = true;
                    due.add(sink);
                }
            }
        }
        lag = most;
        if (problems.isEmpty()) {
            ops.faults().clear(Fault.SINKS);
        } else {
            ops.faults()
                    .raise(Fault.SINKS, problems.stream().limit(MAX_IN_HEALTH).collect(Collectors.joining("; ")));
        }
        return due;
    }

    private Optional<String> problem(Sink sink, long behind) {
        Moment now = ops.moment();
        if (behind < KEEPING_UP || behind < sink.leastLag || sink.leastLag < KEEPING_UP) {
            sink.leastLag = behind;
            sink.gainedAt = now;
        }
        FailureStreak trouble = sink.trouble;
        if (trouble != null
                && (trouble.needsOperator() || now.since(trouble.since()).compareTo(STUCK) >= 0)) {
            return Optional.of("has taken nothing for " + Text.span(now.since(trouble.since())) + ": "
                    + trouble.reason() + ". Its events are kept until it does");
        }
        Duration unanswered = now.since(requireNonNullElse(sink.sendingSince, now));
        if (unanswered.compareTo(STUCK) >= 0) {
            return Optional.of("has not answered for " + Text.span(unanswered));
        }
        return now.since(sink.gainedAt).compareTo(LOSING) > 0
                ? Optional.of("takes events more slowly than they are stored, and is up to " + behind + " behind")
                : Optional.empty();
    }

    /** Why a sink's last send failed, while it has taken nothing since. Only the leader knows. */
    public Optional<String> trouble(String watchId, Destination destination) {
        return Optional.ofNullable(sinks.get(List.of(watchId, destination.key())))
                .map(sink -> sink.trouble)
                .map(FailureStreak::reason);
    }

    public void release(@ExchangeProperty("sink") Sink sink) {
        sink.held = false;
    }

    public boolean isIdle() {
        return sinks.values().stream().noneMatch(sink -> sink.held);
    }
}
