package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.delivery.SendFailure.DestinationFault;
import io.sorobanrelay.delivery.SendFailure.MarkupRejected;
import io.sorobanrelay.delivery.SendFailure.MessageFault;
import io.sorobanrelay.delivery.SendFailure.Moved;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.ops.Trouble;
import io.sorobanrelay.store.OutboxRow;
import io.sorobanrelay.store.OutboxTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a lane sends next, and what each outcome means for its messages. routes/delivery.yaml calls it. */
public final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60));

    /** Short and flat, because everything behind a rejected message waits for its attempts to run out. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** More than fit in one Telegram message. */
    private static final int LOOKAHEAD = 50;

    private final Lanes lanes;
    private final LongSupplier epoch;
    private final Ops ops;
    private final int burstSize;
    private final int maxAttempts;
    private final Duration maxAge;

    public Courier(Config config, Lanes lanes, LongSupplier epoch, Ops ops) {
        this.lanes = lanes;
        this.epoch = epoch;
        this.ops = ops;
        this.burstSize = config.get(TelegramSettings.BURST_SIZE);
        this.maxAttempts = config.get(TelegramSettings.MAX_ATTEMPTS);
        this.maxAge = Duration.ofHours(config.get(TelegramSettings.MAX_AGE_HOURS));
    }

    public Query readQueue(@ExchangeProperty("lane") Lane lane) {
        return OutboxTable.front(
                epoch.getAsLong(), lane.destination().key(), ops.now().minus(maxAge), LOOKAHEAD, burstSize);
    }

    /** Null when there is nothing to send yet. */
    public @Nullable Shipment load(@Body List<Map<String, Object>> front, @ExchangeProperty("lane") Lane lane) {
        List<Row> rows = Row.all(front);
        if (!lanes.isOpen()) {
            return null;
        }
        if (rows.isEmpty()) {
            lane.untroubled();
            return null;
        }
        List<OutboxRow> waiting = rows.stream().map(OutboxRow::of).toList();
        OutboxRow first = waiting.get(0);
        if (first.holdUntil() != null && first.holdUntil().isAfter(ops.now())) {
            lane.waitUntil(first.holdUntil());
            return null;
        }
        boolean pack = rows.get(0).flag("crowded") && !lane.mustSendSingly(first.id());
        String address = requireNonNullElse(
                rows.get(0).textOrNull("moved_to"), lane.destination().address());
        return new Shipment(
                lane, address, waiting.subList(0, pack ? lanes.channel(lane).packable(waiting) : 1));
    }

    public void delivered(@ExchangeProperty("shipment") Shipment shipment) {
        Lane lane = shipment.lane();
        lane.hold(OutboxTable.delivered(
                epoch.getAsLong(), shipment.rows().stream().map(OutboxRow::id).toList()));
        lane.waitUntil(ops.now().plus(lanes.channel(lane).pace()));
        ops.count(Tally.NOTIFICATIONS_SENT, shipment.rows().size());
        shipment.rows().stream()
                .map(row -> row.letter().closedAt())
                .filter(Objects::nonNull)
                .forEach(closed -> ops.meters().delivered(Duration.between(closed, ops.now())));
        Lane.Trouble ended = lane.untroubled();
        if (ended != null) {
            LOG.info(
                    "{} takes messages again after {}",
                    lane.destination(),
                    Text.count(ended.failures(), "failed send"));
        }
        LOG.debug("sent {} to {}", Text.count(shipment.rows().size(), "announcement"), lane.destination());
    }

    public void failed(@ExchangeProperty("shipment") Shipment shipment, Exception thrown) {
        SendFailure failure = Causes.find(thrown, SendException.class)
                .map(SendException::failure)
                .orElseGet(() -> new MessageFault(Causes.describe(thrown)));
        Lane lane = shipment.lane();
        ops.count(Tally.NOTIFICATIONS_FAILED, 1);
        lane.waitUntil(ops.now().plus(lanes.channel(lane).pace()));
        ops.audit()
                .record(
                        AuditKind.SEND_FAILED,
                        null,
                        describe(shipment.first()) + " to " + lane.destination() + ": " + failure.reason());
        lane.hold(outcome(shipment, failure, ops.redactor().brief(failure.reason())));
    }

    private Query outcome(Shipment shipment, SendFailure failure, String reason) {
        Lane lane = shipment.lane();
        OutboxRow first = shipment.first();
        if (failure instanceof Moved moved && !moved.address().equals(shipment.address())) {
            LOG.warn(
                    "{} became a supergroup; its messages now go to {}",
                    lane.destination(),
                    Destination.chat(moved.address()));
            // Two chats that point at each other must not make a busy loop.
            lane.waitUntil(
                    ops.now().plus(shipment.address().equals(lane.destination().address()) ? Duration.ZERO : RETRY));
            return OutboxTable.chatMoved(epoch.getAsLong(), lane.destination().key(), moved.address());
        }
        if (failure instanceof DestinationFault || failure instanceof Moved) {
            return postpone(
                    shipment,
                    failure instanceof DestinationFault fault ? fault : DestinationFault.passing(reason),
                    reason);
        }
        lane.untroubled();
        if (shipment.isPack()) {
            warn(lane, "rejected a pack of " + shipment.rows().size() + ", which is sent again one by one: " + reason);
            lane.sendSinglyThrough(
                    shipment.rows().get(shipment.rows().size() - 1).id());
            return Query.NOTHING;
        }
        if (failure instanceof MarkupRejected && !first.plain()) {
            warn(lane, "rejected the markup of " + describe(first) + ", which is sent again as plain text: " + reason);
            return OutboxTable.madePlain(epoch.getAsLong(), first.id(), reason);
        }
        return spendAttempt(lane, first, reason);
    }

    private Query postpone(Shipment shipment, DestinationFault fault, String reason) {
        Lane lane = shipment.lane();
        Lane.Trouble trouble = lane.troubled(ops.now(), reason, fault.needsOperator());
        boolean asked = !fault.retryAfter().isZero();
        Duration wait = asked ? fault.retryAfter() : BACKOFF.after(trouble.failures());
        Instant until = ops.now().plus(wait);
        lane.waitUntil(until);
        warn(lane, "is not taking messages: " + reason + ". They stay queued; next try in " + Text.span(wait));
        return OutboxTable.postponed(epoch.getAsLong(), shipment.first().id(), reason, asked ? until : null);
    }

    private Query spendAttempt(Lane lane, OutboxRow row, String reason) {
        int attempts = row.attempts() + 1;
        if (attempts < maxAttempts) {
            warn(lane, "rejected " + describe(row) + " (attempt " + attempts + " of " + maxAttempts + "): " + reason);
            lane.waitUntil(ops.now().plus(RETRY));
            return OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, null);
        }
        LOG.error(
                "{} rejected {} {}; it is kept as a dead letter: {}",
                lane.destination(),
                describe(row),
                Text.count(attempts, "time"),
                reason);
        ops.count(Tally.DEAD_LETTERS_ENQUEUED, 1);
        ops.audit().record(AuditKind.DEAD_LETTERED, null, describe(row) + " to " + lane.destination() + ": " + reason);
        return OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, ops.now());
    }

    public boolean hasUnrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.hasUnrecorded();
    }

    public Query unrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.unrecorded();
    }

    public void recorded(@ExchangeProperty("lane") Lane lane) {
        lane.recorded();
        ops.troubles().clear(Trouble.OUTBOX);
    }

    /** The queue could not be read, or an outcome could not be written. */
    public void storeFailed(@ExchangeProperty("lane") Lane lane, Exception thrown) {
        lane.waitUntil(ops.now().plus(RETRY));
        if (lane.hasUnrecorded()) {
            ops.troubles()
                    .raise(
                            Trouble.OUTBOX,
                            "a send cannot be recorded: " + ops.redactor().describe(thrown));
        }
        ops.warnSampled(
                LOG,
                "outbox",
                "sending is held up until the database answers: "
                        + ops.redactor().describe(thrown));
    }

    private void warn(Lane lane, String what) {
        ops.warnSampled(LOG, "send:" + lane.destination().key(), lane.destination() + " " + what);
    }

    private static String describe(OutboxRow row) {
        return row.letter().eventName() + " of ledger " + row.letter().ledger();
    }
}
