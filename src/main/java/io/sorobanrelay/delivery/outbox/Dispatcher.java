package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Batch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.SendFailure.DestinationFault;
import io.sorobanrelay.delivery.SendFailure.MarkupRejected;
import io.sorobanrelay.delivery.SendFailure.MessageFault;
import io.sorobanrelay.delivery.SendFailure.Moved;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.net.BoundedHttp;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Fault;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a lane sends next, and what each outcome means for its messages. routes/delivery.yaml calls it. */
public final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60));

    /** Short and flat, because everything behind a rejected message waits for its attempts to run out. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** A queue whose first message has waited this long has fallen behind. Until then it is sent as it was queued. */
    private static final Duration BEHIND = Duration.ofSeconds(5);

    private final Sql sql;
    private final Lanes lanes;
    private final LongSupplier epoch;
    private final Ops ops;
    private final int burstSize;
    private final int maxAttempts;
    private final Duration maxAge;

    public Dispatcher(Config config, Sql sql, Lanes lanes, LongSupplier epoch, Ops ops) {
        this.sql = sql;
        this.lanes = lanes;
        this.epoch = epoch;
        this.ops = ops;
        this.burstSize = config.get(TelegramSettings.BURST_SIZE);
        this.maxAttempts = config.get(TelegramSettings.MAX_ATTEMPTS);
        this.maxAge = Duration.ofHours(config.get(TelegramSettings.MAX_AGE_HOURS));
    }

    /** Null when there is nothing to send yet. */
    public @Nullable Batch load(@ExchangeProperty("lane") Lane lane) {
        if (!lanes.isOpen() || (lane.blockage.isUnknown() && !resume(lane))) {
            return null;
        }
        String key = lane.destination().key();
        Sender channel = lanes.channel(lane);
        boolean testing = lane.blockage.isTesting();
        int limit = testing ? Blockage.TRIED : channel.lookahead();
        Instant since = lanes.mayExpire(lane.destination()) ? ops.now().minus(maxAge) : Instant.EPOCH;
        List<Row> front = sql.read(OutboxTable.front(epoch.getAsLong(), key, since, limit, burstSize));
        if (front.isEmpty()) {
            lane.untroubled();
            lane.blockage.nothingWaits();
            return null;
        }
        List<OutboxRow> waiting = rows(front);
        if (Duration.between(waiting.get(0).queuedAt(), ops.now()).abs().compareTo(BEHIND) > 0) {
            waiting = RoundRobin.next(
                    after -> rows(sql.read(OutboxTable.ofContractsAfter(after, key, since, limit))),
                    lane.lastContract(),
                    limit);
        }
        waiting = waiting.stream()
                .filter(row -> !lane.blockage.passesOver(row.id()))
                .toList();
        if (waiting.isEmpty() && testing) {
            lane.blockage.tookNone(ops.moment());
        }
        if (waiting.isEmpty() || !lanes.isOpen()) {
            lane.waitUntil(ops.moment().plus(RETRY));
            return null;
        }
        boolean pack = front.get(0).flag("crowded")
                && lane.blockage.allowsPacks(isOverdue(waiting.get(0)))
                && !lane.mustSendSingly(waiting.get(0).id());
        String address = requireNonNullElse(
                front.get(0).textOrNull("moved_to"), lane.destination().address());
        return Batch.of(lane, address, waiting.subList(0, pack ? channel.packable(waiting) : 1));
    }

    private boolean isOverdue(OutboxRow row) {
        return row.queuedAt().plus(maxAge).isBefore(ops.now());
    }

    private static List<OutboxRow> rows(List<Row> rows) {
        return rows.stream().map(OutboxRow::of).toList();
    }

    /** Takes up where the last leader left off. False while a wait that it was asked for lasts. */
    private boolean resume(Lane lane) {
        Row left = sql.read(OutboxTable.leftOver(lane.destination().key())).get(0);
        lane.blockage.resume(left.flag("failed"));
        Duration wait = BoundedHttp.boundedWait(
                Duration.between(ops.now(), requireNonNullElse(left.instantOrNull("held"), Instant.EPOCH)));
        lane.waitUntil(ops.moment().plus(wait));
        return wait.isZero();
    }

    public void delivered(@ExchangeProperty("batch") Batch batch) {
        Lane lane = batch.lane();
        lane.blockage.delivered(batch.ids(), ops.moment());
        lane.hold(OutboxTable.delivered(epoch.getAsLong(), batch.ids()));
        lane.served(batch.lastContract());
        lane.waitUntil(ops.moment());
        lanes.channel(lane).sent(lane.destination(), Duration.ZERO);
        ops.count(Metric.NOTIFICATIONS_SENT, batch.rows().size());
        batch.rows().stream()
                .map(row -> row.message().closedAt())
                .filter(Objects::nonNull)
                .forEach(closed -> ops.meters().delivered(Duration.between(closed, ops.now())));
        Lane.Trouble ended = lane.untroubled();
        if (ended != null) {
            LOG.info(
                    "{} takes messages again after {}",
                    lane.destination(),
                    Text.count(ended.failures(), "failed send"));
        }
        LOG.debug("sent {} to {}", Text.count(batch.rows().size(), "announcement"), lane.destination());
    }

    public void failed(@ExchangeProperty("batch") Batch batch, Exception thrown) {
        SendFailure failure = Causes.find(thrown, SendException.class)
                .map(SendException::failure)
                .orElseGet(() -> new MessageFault(Causes.describe(thrown)));
        Lane lane = batch.lane();
        ops.count(Metric.NOTIFICATIONS_FAILED, 1);
        lane.waitUntil(ops.moment());
        lanes.channel(lane)
                .sent(
                        lane.destination(),
                        failure instanceof DestinationFault fault ? fault.retryAfter() : Duration.ZERO);
        ops.audit()
                .record(
                        AuditKind.SEND_FAILED,
                        null,
                        describe(batch.first()) + " to " + lane.destination() + ": " + failure.reason());
        lane.hold(outcome(batch, failure, ops.redactor().brief(failure.reason())));
    }

    private Query outcome(Batch batch, SendFailure failure, String reason) {
        Lane lane = batch.lane();
        OutboxRow first = batch.first();
        if (failure instanceof Moved moved && !moved.address().equals(batch.address())) {
            LOG.warn(
                    "{} became a supergroup; its messages now go to {}",
                    lane.destination(),
                    Destination.chat(moved.address()));
            // Two chats that point at each other must not make a busy loop.
            lane.waitUntil(
                    ops.moment().plus(batch.address().equals(lane.destination().address()) ? Duration.ZERO : RETRY));
            return OutboxTable.chatMoved(epoch.getAsLong(), lane.destination().key(), moved.address());
        }
        if (failure instanceof DestinationFault || failure instanceof Moved) {
            return postpone(
                    batch,
                    failure instanceof DestinationFault fault ? fault : DestinationFault.passing(reason),
                    reason);
        }
        lane.untroubled();
        lane.blockage.answered();
        if (batch.isPack()) {
            warn(lane, "rejected a pack of " + batch.rows().size() + ", which is sent again one by one: " + reason);
            lane.sendSinglyThrough(batch.rows().get(batch.rows().size() - 1).id());
            return Query.NOTHING;
        }
        if (failure instanceof MarkupRejected && !first.plain()) {
            warn(lane, "rejected the markup of " + describe(first) + ", which is sent again as plain text: " + reason);
            return OutboxTable.madePlain(epoch.getAsLong(), first.id(), reason);
        }
        return spendAttempt(lane, first, reason);
    }

    private Query postpone(Batch batch, DestinationFault fault, String reason) {
        Lane lane = batch.lane();
        Moment now = ops.moment();
        Lane.Trouble trouble = lane.troubled(now, reason, fault.needsOperator());
        boolean asked = !fault.retryAfter().isZero();
        Blockage.Next next = Blockage.Next.WAIT;
        if (asked || fault.needsOperator()) {
            lane.blockage.refusedAll();
        } else {
            next = lane.blockage.failed(batch.ids(), now.since(trouble.since()), isOverdue(batch.first()), now);
        }
        if (next == Blockage.Next.GIVE_UP) {
            String why = (isOverdue(batch.first())
                            ? "unsent after " + Text.count(maxAge.toHours(), "hour")
                            : "the destination takes others")
                    + "; last error: " + reason;
            deadLettered(lane, describe(batch.first()), why);
            return OutboxTable.rejected(epoch.getAsLong(), batch.first().id(), why, ops.now());
        }
        Duration wait = asked
                ? fault.retryAfter()
                : next == Blockage.Next.WAIT ? BACKOFF.after(trouble.failures()) : Duration.ZERO;
        lane.waitUntil(now.plus(wait));
        warn(lane, "is not taking messages: " + reason + ". They stay queued; next try in " + Text.span(wait));
        return OutboxTable.postponed(
                epoch.getAsLong(), batch.first().id(), reason, asked ? ops.now().plus(wait) : null);
    }

    private Query spendAttempt(Lane lane, OutboxRow row, String reason) {
        int attempts = row.attempts() + 1;
        if (attempts < maxAttempts) {
            warn(lane, "rejected " + describe(row) + " (attempt " + attempts + " of " + maxAttempts + "): " + reason);
            lane.waitUntil(ops.moment().plus(RETRY));
            return OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, null);
        }
        deadLettered(lane, describe(row), "it was rejected " + Text.count(attempts, "time") + ": " + reason);
        return OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, ops.now());
    }

    private void deadLettered(Lane lane, String what, String why) {
        ops.sampler()
                .admit(
                        "dead:" + lane.destination().key(),
                        what + " to " + lane.destination() + " is kept as a dead letter: " + why)
                .ifPresent(LOG::error);
        ops.count(Metric.DEAD_LETTERS_ENQUEUED, 1);
        ops.audit().record(AuditKind.DEAD_LETTERED, null, what + " to " + lane.destination() + ": " + why);
    }

    public boolean hasUnrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.hasUnrecorded();
    }

    public Query unrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.unrecorded();
    }

    public void recorded(@ExchangeProperty("lane") Lane lane) {
        lane.recorded();
        ops.faults().clear(Fault.OUTBOX);
    }

    /** The queue could not be read, or an outcome could not be written. */
    public void storeFailed(@ExchangeProperty("lane") Lane lane, Exception thrown) {
        lane.waitUntil(ops.moment().plus(RETRY));
        if (lane.hasUnrecorded()) {
            ops.faults()
                    .raise(
                            Fault.OUTBOX,
                            "a send cannot be recorded: " + ops.redactor().describe(thrown));
        }
        ops.warnSampled(
                LOG,
                "outbox",
                "sending is held up until the database answers: "
                        + ops.redactor().describe(thrown),
                thrown);
    }

    private void warn(Lane lane, String what) {
        ops.warnSampled(LOG, "send:" + lane.destination().key(), lane.destination() + " " + what);
    }

    private static String describe(OutboxRow row) {
        return row.message().eventName() + " of ledger " + row.message().ledger();
    }
}
