package io.sorobanrelay.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Retry;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.event.EventJson;
import io.sorobanrelay.event.EventSlice;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a sink through stored events. It passes over none, so whatever the failure, the same events are tried again. */
public record SinkFeeder(Sinks sinks, Sql sql, LongSupplier epoch, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(SinkFeeder.class);

    /** Bounds one query for a quiet watch among busy ones. */
    private static final int SEQS_IN_A_READ = 20_000;

    private static final int EVENTS_IN_A_READ = 1000;
    private static final int BYTES_IN_A_READ = 2 << 20;

    public boolean hasMore(@ExchangeProperty("sink") Sink sink) {
        return sink.unrecorded != null
                || (sinks.watch(sink).isPresent() && (!sink.ready.isEmpty() || sink.readThrough < sink.target));
    }

    /** Makes one send, unless the last one is still unrecorded. */
    public void send(@ExchangeProperty("sink") Sink sink) {
        if (sink.unrecorded != null) {
            return;
        }
        if (sink.ready.isEmpty()) {
            sinks.watch(sink).ifPresent(watch -> read(sink, watch));
        }
        if (!sink.ready.isEmpty()) {
            List<OutboxRow> front =
                    sink.ready.subList(0, sink.destination.sender().pace().packable(sink.ready));
            sink.sendingSince = ops.moment();
            sink.destination.sender().send(Parcel.of(sink.destination, sink.destination.address(), front));
            sink.sendingSince = null;
            ops.count(Metric.SINK_EVENTS, front.size());
            front.clear();
        }
        sink.unrecorded =
                sink.ready.isEmpty() ? sink.readThrough : sink.ready.get(0).id() - 1;
    }

    private void read(Sink sink, Watch watch) {
        long end = Math.min(sink.target, sink.readThrough + SEQS_IN_A_READ);
        EventSlice slice = EventSlice.of(
                sql.read(watch.events().stored(sink.readThrough, end, EVENTS_IN_A_READ, BYTES_IN_A_READ)));
        for (StoredEvent event : slice.events()) {
            RawEvent raw = event.raw();
            String body = EventJson.of(watch.schema(), event).toString();
            // By the definition's name, so that an event keeps its message id when `id` becomes `ids` and it is sent
            // again.
            OutboxMessage message = new OutboxMessage(
                    sink.destination.key(),
                    raw.contractId(),
                    raw.key() + "/" + watch.source(),
                    raw.key(),
                    raw.ledger(),
                    raw.closedAt(),
                    body,
                    null,
                    false);
            sink.ready.add(new OutboxRow(event.seq(), message, ops.now(), 0, false, null, null));
        }
        sink.readThrough = slice.more() ? slice.last().seq() : end;
    }

    public Query record(@ExchangeProperty("sink") Sink sink) {
        return SinkTable.acknowledged(
                epoch.getAsLong(), sink.watchId, sink.destination, requireNonNull(sink.unrecorded));
    }

    public void recorded(@ExchangeProperty("sink") Sink sink, @Body List<Map<String, Object>> rows) {
        sink.unrecorded = null;
        if (rows.isEmpty()) {
            sink.ready.clear();
            sink.target = 0;
        } else if (sink.trouble != null) {
            LOG.info("the sink {} takes events again", sink.destination);
            sink.trouble = null;
        }
    }

    public void failed(@ExchangeProperty("sink") Sink sink, Exception thrown) {
        SendFailure failure = Causes.find(thrown, SendException.class)
                .map(SendException::failure)
                .orElseGet(() -> SendFailure.DestinationFault.passing(ops.describe(thrown)));

        String reason = ops.redactor().brief(failure.reason());
        FailureStreak trouble = FailureStreak.after(
                sink.trouble,
                requireNonNullElse(sink.sendingSince, ops.moment()),
                sink.ready.isEmpty()
                        ? reason
                        : reason + ", at event " + sink.ready.get(0).message().eventName(),
                !(failure instanceof SendFailure.DestinationFault fault) || fault.needsOperator());
        Duration wait = failure.retryAfter().isZero() ? Retry.BACKOFF.after(trouble.failures()) : failure.retryAfter();
        sink.trouble = trouble;
        sink.sendingSince = null;
        sink.notBefore = ops.moment().plus(wait);
        ops.warnSampled(
                LOG,
                "sink:" + sink.destination.key(),
                "the sink " + sink.destination + " is not taking events: " + trouble.reason() + ". Next try in "
                        + Text.span(wait));
    }
}
