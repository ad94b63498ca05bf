package io.sorobanrelay.delivery.sink;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.delivery.Lane;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Retry;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lane of a watch's stored events after a position. It passes over none, so whatever the failure, the same events are tried again. */
final class Sink extends Lane {
    private static final Logger LOG = LoggerFactory.getLogger(Sink.class);

    private static final int EVENTS_IN_A_READ = 1000;
    private static final int BYTES_IN_A_READ = 2 << 20;

    private static final Duration STUCK = Duration.ofMinutes(1);
    private static final Duration LOSING = Duration.ofMinutes(10);

    /** Less than this is what a few ledgers bring between two runs. */
    private static final long KEEPING_UP = 10_000;

    private final long readerId;
    private final long watchId;
    private final Supplier<Optional<Catalog>> inForce;

    /** Its watch's, which a rename changes. */
    volatile String watchKey = "";

    /** The events that have been read and not yet sent, each with its seq as its id. */
    private final List<OutboxRow> ready = new ArrayList<>();

    /** The seq that reading has come to, and the one at which this run ends. */
    private long readThrough;

    private long target;

    /** The sink's smallest backlog since it was last up to date, and the time of that. */
    private long leastLag;

    private Moment gainedAt = Moment.LONG_AGO;

    /** @param inForce empty while no sink may send */
    Sink(
            long readerId,
            long watchId,
            Destination to,
            Supplier<Optional<Catalog>> inForce,
            Sql sql,
            LongSupplier epoch,
            Ops ops) {
        super(to, sql, epoch, ops);
        this.readerId = readerId;
        this.watchId = watchId;
        this.inForce = inForce;
    }

    boolean isIn(Catalog catalog) {
        return catalog.alerting(watchKey).sinks().contains(destination);
    }

    /** Claims the lane for a run from the stored position. That position is stale while an outcome is unrecorded, so such a run only records. */
    boolean claimFrom(long position, long lastSeq) {
        wake();
        if (!claim(ops.moment())) {
            return false;
        }
        ready.clear();
        readThrough = position;
        target = hasUnrecorded() ? position : lastSeq;
        return true;
    }

    @Override
    protected boolean sendsOn(Duration run) {
        return source() != null;
    }

    /** The watch to read from. Null when the run has reached its target, or the sink is to send nothing now. */
    private @Nullable Watch source() {
        boolean hasMore = !ready.isEmpty() || readThrough < target;
        return inForce.get()
                .filter(catalog -> hasMore && isIn(catalog))
                .flatMap(catalog -> catalog.watch(watchKey))
                .orElse(null);
    }

    @Override
    protected @Nullable Parcel next() {
        Watch source = source();
        if (source == null) {
            return null;
        }
        if (ready.isEmpty()) {
            read(source);
        }
        if (ready.isEmpty()) {
            // Retention has deleted them, while the sink was away.
            acknowledge();
            wake();
            return null;
        }
        return Parcel.of(destination, destination.address(), ready.subList(0, pace().packable(ready)));
    }

    private void read(Watch source) {
        EventSlice slice = EventLog.after(sql, watchId, readThrough, EVENTS_IN_A_READ, BYTES_IN_A_READ);
        slice.events().forEach(event -> ready.add(row(source, event)));
        readThrough = slice.events().isEmpty() ? target : slice.last().seq();
    }

    private OutboxRow row(Watch source, StoredEvent event) {
        RawEvent raw = event.raw();
        String body = EventJson.of(source.schema(), event).toString();
        // By the definition's name, so that an event keeps its message id when `id` becomes `ids` and it is sent again.
        String id = raw.key() + "/" + source.source();
        OutboxMessage message = new OutboxMessage(
                destination.key(),
                watchId,
                raw.contractId(),
                id,
                raw.key(),
                raw.ledger(),
                raw.closedAt(),
                body,
                null,
                false,
                "");
        return new OutboxRow(event.seq(), message, ops.now(), 0, false, null, null);
    }

    @Override
    protected void delivered(Parcel parcel) {
        ops.count(Metric.SINK_EVENTS, parcel.rows().size());
        ready.subList(0, parcel.rows().size()).clear();
        acknowledge();
    }

    private void acknowledge() {
        long position = ready.isEmpty() ? readThrough : ready.get(0).id() - 1;
        unrecorded.add(Readers.save(epoch.getAsLong(), readerId, position));
    }

    /** No row comes back to an instance that another has replaced, and its run ends. */
    @Override
    protected void recorded(@Nullable List<Row> returned) {
        if (returned != null && returned.isEmpty()) {
            ready.clear();
            target = 0;
        } else if (streak != null) {
            streak = null;
            LOG.info("the sink {} takes events again", destination);
        }
    }

    @Override
    protected void failed(Parcel parcel, Exception thrown) {
        storeFailed(thrown);
    }

    @Override
    protected void storeFailed(Exception thrown) {
        SendFailure failure =
                SendException.failureOf(thrown, SendFailure.DestinationFault.passing(ops.describe(thrown)));
        String at =
                ready.isEmpty() ? "" : ", at event " + ready.get(0).message().eventName();
        FailureStreak trouble = countFailure(
                requireNonNullElse(sendingSince, ops.moment()),
                ops.redactor().brief(failure.reason()) + at,
                !(failure instanceof SendFailure.DestinationFault fault) || fault.needsOperator());
        Duration wait = Retry.backOff(failure, trouble.failures());
        waitUntil(ops.moment().plus(wait));
        ops.warnSampled(
                LOG,
                "sink:" + destination.key(),
                "the sink " + destination + " is not taking events: " + trouble.reason() + ". Next try in "
                        + Text.span(wait));
    }

    /** Says what health should report, given how many events the sink is behind by. */
    Optional<String> problem(long behind) {
        Moment now = ops.moment();
        if (behind < KEEPING_UP || behind < leastLag || leastLag < KEEPING_UP) {
            leastLag = behind;
            gainedAt = now;
        }
        FailureStreak trouble = streak;
        if (trouble != null
                && (trouble.needsOperator() || now.since(trouble.since()).compareTo(STUCK) >= 0)) {
            return Optional.of("has taken nothing for " + Text.span(now.since(trouble.since())) + ": "
                    + trouble.reason() + ". Its events are kept until it does");
        }
        Duration unanswered = now.since(requireNonNullElse(sendingSince, now));
        if (unanswered.compareTo(STUCK) >= 0) {
            return Optional.of("has not answered for " + Text.span(unanswered));
        }
        return now.since(gainedAt).compareTo(LOSING) > 0
                ? Optional.of("takes events more slowly than they are stored, and is up to " + behind + " behind")
                : Optional.empty();
    }
}
