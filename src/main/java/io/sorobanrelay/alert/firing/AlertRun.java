package io.sorobanrelay.alert.firing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One alert on its way through events. What it says depends on their close times alone: whatever falls due when time passes
 * would also be found due by the next event, so where pages end makes no difference. Times are Unix milliseconds.
 */
final class AlertRun {
    /** An index entry on PostgreSQL holds about 2,700 bytes, and a stranger chooses the values. */
    private static final int MAX_KEY_CHARS = 200;

    private static final String REST = "cooldown";

    final Alert alert;
    final AlertState state;
    final Buckets buckets;
    final PastValues past;
    private final Schema schema;
    private final boolean byAsset;

    /** @param sql null for a rehearsal */
    AlertRun(Schema schema, Alert alert, AlertState state, @Nullable Sql sql) {
        this.schema = schema;
        this.alert = alert;
        this.state = state;
        this.buckets = new Buckets(sql, state.id);
        this.past = new PastValues(sql, state.id, alert);
        this.byAsset = alert.measured().stream().anyMatch(path -> path.type().isTokenAmount() || path.token() != null);
    }

    /** Reads in batches what it will need for these events, which it hears, and for time to pass until {@code latest}. */
    void expect(List<DecodedEvent> events, long latest) {
        List<String> keys = new ArrayList<>();
        if (alert.trigger() instanceof Trigger.Over && !alert.cooldown().isZero()) {
            buckets.loadOwing(latest + 1).forEach(rest -> keys.add(rest.substring(REST.length())));
        }
        for (DecodedEvent event : events) {
            EventValues tested = EventValues.of(event);
            if (alert.trigger() instanceof Trigger.Over) {
                keys.add(windowKey(tested));
            }
            if (!alert.cooldown().isZero() && !(alert.trigger() instanceof Trigger.Absent)) {
                keys.add(restKey(tested));
            }
        }
        past.load(keys.stream().filter(key -> !key.startsWith(REST)).toList(), latest + 1);
        buckets.load(
                keys,
                alert.trigger() instanceof Trigger.Over over
                        ? latest + 1 - over.window().toMillis()
                        : 0);
    }

    void startAt(long time) {
        if (state.started == 0) {
            state.started = time;
            state.since = time;
        }
    }

    /** Ledgers have been passed over unread. */
    void skipped() {
        state.resumed = AlertState.NOT_YET;
        state.missing = true;
    }

    /** Every ledger that closed up to this time has been read. */
    List<Firing> reach(long time) {
        state.clock = Math.max(state.clock, time);
        List<Firing> breaches = alert.trigger() instanceof Trigger.Over over ? untold(over) : List.of();
        buckets.forgetExpired(state.clock);
        if (state.resumed == AlertState.NOT_YET) {
            state.resumed = state.clock;
        }
        if (alert.trigger() instanceof Trigger.Absent absent && state.started > 0 && !state.pending) {
            return absence(absent).stream().toList();
        }
        if (alert.trigger() instanceof Trigger.Digest digest && state.pending) {
            long end = state.since + digest.period().toMillis();
            return state.clock < end - 1 ? List.of() : List.of(digest(end));
        }
        return breaches;
    }

    /**
     * The breaches that began during a cooldown, and still held when it ended. Only events from before its end count, since several
     * ledgers can close in that last second, and a page can end between them.
     */
    private List<Firing> untold(Trigger.Over over) {
        List<Firing> firings = new ArrayList<>();
        for (Bucket rest; (rest = buckets.firstOwing(state.clock + 1)) != null; ) {
            long end = rest.coolUntil;
            Untold breach = requireNonNull(rest.untold);
            DecodedEvent latest = alert.occurrences(schema.decode(breach.latest())).stream()
                    .filter(one -> one.item() == breach.item())
                    .findFirst()
                    .orElse(null);
            buckets.owe(rest, null);
            Bucket window = buckets.get(rest.key.substring(REST.length()));
            window.dropThrough(end - over.window().toMillis());
            past.expire(window.key, end);
            // An edit can have made the event unreadable. The window then stays armed, and its next event tells the
            // breach.
            window.armed = !total(window, "").meets(over) || latest == null;
            if (latest != null && !window.armed) {
                rest.held--;
                firings.add(breach(over, window, latest, end, cool(rest, end)));
            }
        }
        return firings;
    }

    private Firing breach(Trigger.Over over, Bucket window, DecodedEvent latest, long time, long held) {
        return new Firing.OnEvent(
                alert,
                instant(time),
                latest,
                total(window, asset(EventValues.of(latest))),
                window.key,
                buckets.causes(window, time - over.window().toMillis()),
                held);
    }

    /** Those of these windows that have fired, and still meet their test as far as the chain has been read. Do not save it after this. */
    Set<String> stillFiring(Trigger.Over over, List<String> keys) {
        long start = state.clock + 1 - over.window().toMillis();
        past.load(keys, state.clock + 1);
        buckets.load(keys, start);
        Set<String> firing = new HashSet<>();
        for (String key : keys) {
            Bucket window = buckets.get(key);
            window.dropThrough(start);
            past.expire(key, state.clock + 1);
            if (!window.armed && window.tally.count() > 0 && total(window, "").meets(over)) {
                firing.add(key);
            }
        }
        return firing;
    }

    /** An absence that begins in a cooldown is told when the cooldown ends, if it still lasts. Otherwise a dead contract would go unreported. */
    private Optional<Firing> absence(Trigger.Absent absent) {
        long due = due(absent);
        if (state.clock < due) {
            return Optional.empty();
        }
        Bucket rest = alert.cooldown().isZero() ? new Bucket("") : buckets.get("");
        long at = Math.max(due, rest.coolUntil);
        if (state.clock < at) {
            return Optional.empty();
        }
        state.pending = true;
        return Optional.of(new Firing.Absence(alert, instant(at), instant(state.since), cool(rest, at)));
    }

    private long due(Trigger.Absent absent) {
        return Math.max(state.since, state.resumed) + absent.span().toMillis();
    }

    private Firing digest(long end) {
        state.pending = false;
        List<Total> totals = buckets.takeAll().stream()
                .map(bucket -> total(bucket, bucket.key))
                .sorted(Comparator.comparing((Total total) -> -total.count())
                        .thenComparing(total -> String.valueOf(total.asset())))
                .toList();
        return new Firing.Digest(
                alert,
                instant(end),
                instant(state.since),
                totals,
                state.missing,
                instant(Math.max(state.since, state.started)));
    }

    /** It must have {@link #reach}ed the moment before. */
    Optional<Firing> hear(DecodedEvent event, long time) {
        EventValues tested = EventValues.of(event);
        boolean first = state.heard++ == 0;
        state.started = first && (state.started == 0 || time < state.started) ? time : state.started;
        if (alert.trigger() instanceof Trigger.Absent absent) {
            return arrival(absent, event, time, first);
        }
        if (alert.trigger() instanceof Trigger.Digest digest) {
            collect(digest, tested, Math.max(time, state.clock + 1));
            return Optional.empty();
        }
        Bucket rest = alert.cooldown().isZero() ? new Bucket("") : buckets.get(restKey(tested));
        if (alert.trigger() instanceof Trigger.Over over) {
            if (!crosses(over, tested, time)) {
                buckets.owe(rest, rest.untold == null ? null : rest.untold.after(event));
                return Optional.empty();
            }
            buckets.owe(rest, time < rest.coolUntil ? Untold.of(event) : null);
        }
        if (time < rest.coolUntil) {
            rest.held++;
            return Optional.empty();
        }
        return Optional.of(
                alert.trigger() instanceof Trigger.Over over
                        ? breach(over, buckets.get(windowKey(tested)), event, time, cool(rest, time))
                        : new Firing.OnEvent(
                                alert,
                                instant(time),
                                event,
                                null,
                                "",
                                List.of(Place.of(event.raw())),
                                cool(rest, time)));
    }

    private Optional<Firing> arrival(Trigger.Absent absent, DecodedEvent event, long time, boolean first) {
        // An event that arrives late may be a whole window older than the window's latest event.
        if (state.pending && time + absent.span().toMillis() <= state.clock) {
            return Optional.empty();
        }
        Optional<Firing> resumed = Optional.empty();
        if (state.pending) {
            resumed = Optional.of(new Firing.Resumed(alert, instant(time), instant(state.since), event));
        } else if (!first && !alert.cooldown().isZero() && state.clock >= due(absent)) {
            buckets.get("").held++;
        }
        state.pending = false;
        state.since = first ? time : Math.max(state.since, time);
        return resumed;
    }

    private void collect(Trigger.Digest digest, EventValues event, long time) {
        if (!state.pending) {
            state.pending = true;
            state.since = Spans.startOf(digest.period(), time);
            state.missing = state.since < state.resumed;
        }
        Bucket bucket = buckets.get(asset(event));
        add(bucket, event);
        bucket.keptUntil = Long.MAX_VALUE;
    }

    private boolean crosses(Trigger.Over over, EventValues event, long time) {
        Bucket bucket = buckets.get(windowKey(event));
        // One that is heard late may be a whole window older than the latest in it.
        if (time + 2 * over.window().toMillis() <= bucket.keptUntil || past.isOvertaken(bucket.key, time)) {
            return false;
        }
        bucket.dropThrough(time - over.window().toMillis());
        past.expire(bucket.key, time);
        bucket.armed |= !total(bucket, "").meets(over);
        past.add(bucket.key, event, time);
        bucket.added.merge(time, add(bucket, event), Tally::plus);
        bucket.note(time, Place.of(requireNonNull(event.event()).raw()));
        bucket.keptUntil = Math.max(bucket.keptUntil, time + over.window().toMillis());
        // A small move that has been told must not hide a larger one that follows it.
        boolean fires = (bucket.armed || past.hasMovedAgain(bucket.key, time))
                && total(bucket, "").meets(over);
        bucket.armed &= !fires;
        if (fires) {
            past.noteFired(bucket.key, time);
        }
        return fires;
    }

    private Tally add(Bucket bucket, EventValues event) {
        Tally one = new Tally(
                1,
                alert.sums().stream()
                        .map(sum -> requireNonNullElse(
                                sum.number(event),
                                BigDecimal.valueOf(0, sum.typeIn(event).decimals())))
                        .toList());
        bucket.tally = bucket.tally.plus(one);
        bucket.symbol = byAsset
                ? alert.measured().stream()
                        .map(path -> Text.oneLine(path.typeIn(event).symbol()))
                        .collect(Collectors.joining("\n"))
                : "";
        return one;
    }

    /** Begins a cooldown, and gives how many the last one held back. */
    private long cool(Bucket rest, long time) {
        long held = rest.held;
        rest.held = 0;
        rest.coolUntil = time + alert.cooldown().toMillis();
        return held;
    }

    /** Of an event that it has just heard. */
    Total window(EventValues event) {
        return total(buckets.get(windowKey(event)), asset(event));
    }

    private Total total(Bucket bucket, String asset) {
        List<FieldPath> measured = alert.measured();
        List<String> stored = List.of(bucket.symbol.split("\n", -1));
        IntFunction<String> symbol = i -> byAsset && i < stored.size()
                ? stored.get(i)
                : measured.get(i).type().symbol();
        int summed = alert.sums().size();
        return new Total(
                byAsset ? asset : null,
                bucket.tally.count(),
                IntStream.range(0, summed)
                        .mapToObj(i -> new Total.Sum(measured.get(i).name(), bucket.tally.sum(i), symbol.apply(i)))
                        .toList(),
                IntStream.range(summed, measured.size())
                        .mapToObj(i -> past.furthest(bucket.key, i - summed, symbol.apply(i)))
                        .toList());
    }

    /** The ids of the tokens that it measures in this event. */
    private String asset(EventValues event) {
        return byAsset
                ? alert.measured().stream()
                        .flatMap(path -> Stream.ofNullable(path.tokenId(event)))
                        .distinct()
                        .collect(Collectors.joining(" "))
                : "";
    }

    private String windowKey(EventValues event) {
        // One contract's value says nothing of how far another's has moved.
        String own = alert.by().isEmpty() && !alert.moves().isEmpty()
                ? requireNonNull(event.event()).raw().contractId()
                : "";
        return key(event) + own + asset(event);
    }

    /** Each window has its own. It is a bucket apart, so that the window can run out while the cooldown still has a count to tell. */
    private String restKey(EventValues event) {
        return REST + windowKey(event);
    }

    private String key(EventValues event) {
        String values = ScJson.of(
                        alert.by().stream().map(path -> path.in(event)).toList())
                .toString();
        return values.length() <= MAX_KEY_CHARS ? values : DigestUtils.sha256Hex(values);
    }

    private static Instant instant(long time) {
        return Instant.ofEpochMilli(time);
    }
}
