package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Retry;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.telegram.TelegramSender;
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
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a lane sends next, and what each outcome means for its messages. routes/delivery.yaml calls it. */
public record Dispatcher(Config config, Sql sql, Lanes lanes, LongSupplier epoch, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** A queue whose first message has waited this long has fallen behind. Until then it is sent as it was queued. */
    private static final Duration BEHIND = Duration.ofSeconds(5);

    /** Null when there is nothing to send yet. */
    public @Nullable Parcel load(@ExchangeProperty("lane") Lane lane) {
        Parcel sent = lane.beginTurn(ops.moment());
        if (!lanes.isOpen() || (lane.diagnosis.isUnknown() && !resume(lane))) {
            return null;
        }
        Instant since = lane.diagnosis.mayExpire(ops.moment())
                ? ops.now().minus(DeliverySettings.maxAge(config))
                : Instant.EPOCH;
        Parcel next = sent == null ? null : after(sent, since);
        return next != null ? next : front(lane, since);
    }

    /**
     * PostgreSQL finds the front of a queue past all that was sent since its last vacuum, but this by its key. Null once another
     * turn is next, which may have earlier messages that were handed to this queue.
     */
    private @Nullable Parcel after(Parcel sent, Instant since) {
        List<OutboxRow> next = rows(sql.read(OutboxTable.after(epoch.getAsLong(), sent.first(), since)));
        boolean follows = !next.isEmpty() && next.get(0).message().turn().equals(sent.lastTurn());
        return follows && lanes.isOpen() ? Parcel.of(sent.destination(), sent.address(), next) : null;
    }

    private @Nullable Parcel front(Lane lane, Instant since) {
        String key = lane.destination().key();
        Pace pace = lane.pace();
        boolean testing = lane.diagnosis.isTesting();
        int limit = testing ? FailureDiagnosis.TRIED : pace.lookahead();
        List<Row> front = sql.read(
                OutboxTable.front(epoch.getAsLong(), key, since, limit, config.get(DeliverySettings.BURST_SIZE)));
        if (front.isEmpty()) {
            lane.endStreak();
            lane.diagnosis.nothingWaits();
            return null;
        }
        lane.sawQueue(!testing && !front.get(0).flag("shared"));
        List<OutboxRow> waiting = rows(front);
        boolean behind =
                Duration.between(waiting.get(0).queuedAt(), ops.now()).abs().compareTo(BEHIND) > 0;
        if (behind && front.get(0).flag("shared")) {
            waiting = RoundRobin.next(
                    after -> rows(sql.read(OutboxTable.ofTurnsAfter(after, key, since, limit))),
                    lane.lastTurn(),
                    limit);
        }
        waiting = waiting.stream()
                .filter(row -> !lane.diagnosis.passesOver(row.id()))
                .toList();
        if (waiting.isEmpty() && testing) {
            lane.diagnosis.tookNone(ops.moment());
        }
        if (waiting.isEmpty() || !lanes.isOpen()) {
            lane.waitUntil(ops.moment().plus(Retry.SOON));
            return null;
        }
        boolean pack = (front.get(0).flag("crowded") || pace.packsFreely(behind))
                && lane.diagnosis.allowsPacks(isOverdue(waiting.get(0)))
                && !lane.mustSendSingly(waiting.get(0).id());
        String address = requireNonNullElse(
                front.get(0).textOrNull("moved_to"), lane.destination().address());
        return Parcel.of(lane.destination(), address, waiting.subList(0, pack ? pace.packable(waiting) : 1));
    }

    private boolean isOverdue(OutboxRow row) {
        return row.queuedAt().plus(DeliverySettings.maxAge(config)).isBefore(ops.now());
    }

    private static List<OutboxRow> rows(List<Row> rows) {
        return rows.stream().map(OutboxRow::of).toList();
    }

    /** Takes up where the last leader left off. False while a wait that it was asked for lasts. */
    private boolean resume(Lane lane) {
        Row left = sql.read(OutboxTable.leftOver(lane.destination().key())).get(0);
        lane.diagnosis.resume(left.flag("failed"));
        if (left.flag("has_dead")) {
            lane.noteDead();
        }
        // A message from the future shows that the clock has been set back, which must not lengthen the wait.
        Instant from = Collections.max(
                List.of(ops.now(), requireNonNullElse(left.instantOrNull("held_since"), Instant.EPOCH)));
        Duration wait = BoundedHttp.boundedWait(
                Duration.between(from, requireNonNullElse(left.instantOrNull("held"), Instant.EPOCH)));
        lane.waitUntil(ops.moment().plus(wait));
        return wait.isZero();
    }

    public void send(Parcel parcel) {
        parcel.destination().sender().send(parcel);
    }

    public void delivered(@ExchangeProperty("lane") Lane lane, @ExchangeProperty("parcel") Parcel parcel) {
        lane.diagnosis.delivered(parcel.ids(), ops.moment());
        lane.hold(OutboxTable.delivered(epoch.getAsLong(), parcel.ids()));
        if (lane.outliveDead()) {
            lane.hold(OutboxTable.outlived(epoch.getAsLong(), lane.destination().key()));
        }
        lane.served(parcel);
        lane.waitUntil(ops.moment());
        lane.pace().sent(lane.destination().address(), Duration.ZERO);
        ops.count(Metric.NOTIFICATIONS_SENT, parcel.rows().size());
        parcel.rows().stream()
                .map(row -> row.message().closedAt())
                .filter(Objects::nonNull)
                .forEach(closed -> ops.meters().delivered(Duration.between(closed, ops.now())));
        FailureStreak ended = lane.endStreak();
        if (ended != null) {
            LOG.info(
                    "{} takes messages again after {}",
                    lane.destination(),
                    Text.count(ended.failures(), "failed send"));
        }
        LOG.debug("sent {} to {}", Text.count(parcel.rows().size(), "announcement"), lane.destination());
    }

    public void failed(
            @ExchangeProperty("lane") Lane lane, @ExchangeProperty("parcel") Parcel parcel, Exception thrown) {
        SendFailure failure = Causes.find(thrown, SendException.class)
                .map(SendException::failure)
                .orElseGet(() -> new SendFailure.MessageFault(Causes.describe(thrown)));
        ops.count(Metric.NOTIFICATIONS_FAILED, 1);
        lane.waitUntil(ops.moment());
        lane.pace().sent(lane.destination().address(), failure.retryAfter());
        String what = describe(parcel.first()) + " to " + lane.destination();
        ops.audit().record(AuditKind.SEND_FAILED, null, what + ": " + failure.reason());
        Retry retry = Retry.after(failure, parcel, lane.failures() + 1);
        String reason = ops.redactor().brief(failure.reason());
        switch (retry.step()) {
            case REDIRECT -> redirect(lane, retry);
            case FORGET -> forget(lane, reason);
            case BACK_OFF, WAIT_AS_ASKED, AWAIT_OPERATOR -> postpone(lane, parcel, retry, failure, reason);
            case UNPACK, SEND_PLAIN, SPEND_ATTEMPT -> rejected(lane, parcel, retry, reason);
        }
    }

    private void redirect(Lane lane, Retry retry) {
        LOG.warn(
                "{} became a supergroup; its messages now go to {}",
                lane.destination(),
                lane.destination().sender().label(retry.address()));
        lane.waitUntil(ops.moment().plus(retry.delay()));
        lane.hold(OutboxTable.chatMoved(epoch.getAsLong(), lane.destination().key(), retry.address()));
        if (lane.destination().sender().isForFollowers()) {
            lane.hold(FollowTable.moved(
                    lane.destination().address(),
                    new Destination(lane.destination().sender(), retry.address())));
        }
    }

    private void forget(Lane lane, String reason) {
        lane.endStreak();
        lane.hold(FollowTable.removeAll(TelegramSender.chatId(lane.destination().address())));
        OutboxTable.discard(lane.destination().key()).forEach(lane::hold);
        ops.sampler()
                .admit(
                        "unfollowed",
                        "the " + lane.destination() + " has turned the bot away, and loses its follows: " + reason)
                .ifPresent(LOG::info);
    }

    private void postpone(Lane lane, Parcel parcel, Retry retry, SendFailure failure, String reason) {
        Moment now = ops.moment();
        OutboxRow first = parcel.first();
        FailureStreak streak = lane.failed(now, reason, retry.step() == Retry.Step.AWAIT_OPERATOR);
        FailureDiagnosis.Next next = FailureDiagnosis.Next.WAIT;
        if (retry.step() == Retry.Step.BACK_OFF) {
            next = lane.diagnosis.failed(parcel.ids(), now.since(streak.since()), isOverdue(first), now);
        } else {
            lane.diagnosis.refusedAll();
        }
        if (next == FailureDiagnosis.Next.GIVE_UP) {
            String why = (isOverdue(first)
                            ? "unsent after "
                                    + Text.count(DeliverySettings.maxAge(config).toHours(), "hour")
                            : "the destination takes others")
                    + "; last error: " + reason;
            deadLettered(lane, describe(first), why);
            lane.hold(OutboxTable.rejected(epoch.getAsLong(), first.id(), why, ops.now()));
            return;
        }
        Duration wait = next == FailureDiagnosis.Next.WAIT ? retry.delay() : Duration.ZERO;
        lane.waitUntil(now.plus(wait));
        warn(lane, "is not taking messages: " + reason + ". They stay queued; next try in " + Text.span(wait));
        Instant heldUntil = failure.retryAfter().isZero() ? null : ops.now().plus(wait);
        lane.hold(OutboxTable.postponed(epoch.getAsLong(), first.id(), reason, heldUntil));
    }

    private void rejected(Lane lane, Parcel parcel, Retry retry, String reason) {
        lane.endStreak();
        lane.diagnosis.answered();
        OutboxRow row = parcel.first();
        int maxAttempts = config.get(DeliverySettings.MAX_ATTEMPTS);
        int attempts = row.attempts() + 1;
        if (retry.step() == Retry.Step.UNPACK) {
            warn(lane, "rejected a pack of " + parcel.rows().size() + ", which is sent again one by one: " + reason);
            lane.sendSinglyThrough(Collections.max(parcel.ids()));
        } else if (retry.step() == Retry.Step.SEND_PLAIN) {
            warn(lane, "rejected the markup of " + describe(row) + ", which is sent again as plain text: " + reason);
            lane.hold(OutboxTable.madePlain(epoch.getAsLong(), row.id(), reason));
        } else if (attempts < maxAttempts) {
            warn(lane, "rejected " + describe(row) + " (attempt " + attempts + " of " + maxAttempts + "): " + reason);
            lane.waitUntil(ops.moment().plus(retry.delay()));
            lane.hold(OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, null));
        } else {
            deadLettered(lane, describe(row), "it was rejected " + Text.count(attempts, "time") + ": " + reason);
            lane.hold(OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, ops.now()));
        }
    }

    private void deadLettered(Lane lane, String what, String why) {
        lane.noteDead();
        String line = what + " to " + lane.destination() + " is kept as a dead letter: " + why;
        ops.sampler().admit("dead:" + logKey(lane), line).ifPresent(LOG::error);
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
        lane.waitUntil(ops.moment().plus(Retry.SOON));
        if (lane.hasUnrecorded()) {
            ops.faults().raise(Fault.OUTBOX, "a send cannot be recorded: " + ops.describe(thrown));
        }
        ops.warnSampled(
                LOG, "outbox", "sending is held up until the database answers: " + ops.describe(thrown), thrown);
    }

    private void warn(Lane lane, String what) {
        ops.warnSampled(LOG, "send:" + logKey(lane), lane.destination() + " " + what);
    }

    /** All followers have one allowance of lines. */
    private static String logKey(Lane lane) {
        Destination to = lane.destination();
        return to.sender().isForFollowers() ? to.sender().scheme() : to.key();
    }

    private static String describe(OutboxRow row) {
        return row.message().eventName() + " of ledger " + row.message().ledger();
    }
}
