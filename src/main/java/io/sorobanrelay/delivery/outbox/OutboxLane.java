package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Lane;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Retry;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Turn;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lane of one destination's messages in the outbox. It decides which go next, and what each outcome means for them. */
final class OutboxLane extends Lane {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxLane.class);

    /** Handing a lane from thread to thread costs as much as a quick send. A run is short, so that stopping a route soon stops its mail. */
    private static final Duration RUN = Duration.ofMillis(100);

    /** A queue whose first message has waited this long has fallen behind. Until then it is sent as it was queued. */
    private static final Duration BEHIND = Duration.ofSeconds(5);

    final FailureDiagnosis diagnosis = new FailureDiagnosis();

    /** Whether the destination may have dead letters that no delivery has followed yet. */
    final AtomicBoolean mayHaveDead = new AtomicBoolean();

    private final Config config;
    private final BooleanSupplier open;

    /** Whether all that waits is of one turn, and is sent from the first on. */
    private boolean alone;

    private final ReadAhead readAhead = new ReadAhead();

    private Turn lastTurn = Turn.BEFORE_ALL;
    private long sendSinglyThrough;

    OutboxLane(Destination destination, Config config, Sql sql, BooleanSupplier open, LongSupplier epoch, Ops ops) {
        super(destination, sql, epoch, ops);
        this.config = config;
        this.open = open;
    }

    @Override
    protected boolean sendsOn(Duration run) {
        return open.getAsBoolean() && pace().isUnlimited() && destination.isReached() && run.compareTo(RUN) < 0;
    }

    @Override
    protected @Nullable Parcel next() {
        if (!open.getAsBoolean() || (diagnosis.isUnknown() && !resume())) {
            return null;
        }
        Instant since =
                diagnosis.mayExpire(ops.moment()) ? ops.now().minus(DeliverySettings.maxAge(config)) : Instant.EPOCH;
        Parcel next = justSent != null && alone ? readAhead.after(justSent, sql, epoch.getAsLong(), since) : null;
        if (next != null && open.getAsBoolean()) {
            return next;
        }
        readAhead.forget();
        return front(since);
    }

    private @Nullable Parcel front(Instant since) {
        String key = destination.key();
        boolean testing = diagnosis.isTesting();
        int limit = testing ? FailureDiagnosis.TRIED : pace().lookahead();
        List<Row> front = sql.read(
                OutboxTable.front(epoch.getAsLong(), key, since, limit, config.get(DeliverySettings.BURST_SIZE)));
        if (front.isEmpty()) {
            streak = null;
            diagnosis.nothingWaits();
            return null;
        }
        alone = !testing && !front.get(0).flag("shared");
        List<OutboxRow> waiting = rows(front);
        boolean behind =
                Duration.between(waiting.get(0).queuedAt(), ops.now()).abs().compareTo(BEHIND) > 0;
        if (behind && front.get(0).flag("shared")) {
            waiting = RoundRobin.next(
                    after -> rows(sql.read(OutboxTable.ofTurnsAfter(after, key, since, limit))), lastTurn, limit);
        }
        waiting =
                waiting.stream().filter(row -> !diagnosis.passesOver(row.id())).toList();
        if (waiting.isEmpty() && testing) {
            diagnosis.tookNone(ops.moment());
        }
        if (waiting.isEmpty() || !open.getAsBoolean()) {
            waitUntil(ops.moment().plus(Retry.SOON));
            return null;
        }
        boolean pack = (front.get(0).flag("crowded") || pace().packsFreely(behind))
                && diagnosis.allowsPacks(isOverdue(waiting.get(0)))
                && waiting.get(0).id() > sendSinglyThrough;
        String address = requireNonNullElse(front.get(0).textOrNull("moved_to"), destination.address());
        return Parcel.of(destination, address, waiting.subList(0, pack ? pace().packable(waiting) : 1));
    }

    private boolean isOverdue(OutboxRow row) {
        return row.queuedAt().plus(DeliverySettings.maxAge(config)).isBefore(ops.now());
    }

    private static List<OutboxRow> rows(List<Row> rows) {
        return rows.stream().map(OutboxRow::of).toList();
    }

    /** Takes up where the last leader left off. False while a wait that it was asked for lasts. */
    private boolean resume() {
        Row left = sql.read(OutboxTable.leftOver(destination.key())).get(0);
        diagnosis.resume(left.flag("failed"));
        if (left.flag("has_dead")) {
            mayHaveDead.set(true);
        }
        // A message from the future shows that the clock has been set back, which must not lengthen the wait.
        Instant from = Collections.max(
                List.of(ops.now(), requireNonNullElse(left.instantOrNull("held_since"), Instant.EPOCH)));
        Duration wait = BoundedHttp.boundedWait(
                Duration.between(from, requireNonNullElse(left.instantOrNull("held"), Instant.EPOCH)));
        waitUntil(ops.moment().plus(wait));
        return wait.isZero();
    }

    @Override
    protected void delivered(Parcel parcel) {
        diagnosis.delivered(parcel.ids(), ops.moment());
        unrecorded.add(OutboxTable.delivered(epoch.getAsLong(), parcel.ids()));
        if (mayHaveDead.getAndSet(false)) {
            unrecorded.add(OutboxTable.outlived(epoch.getAsLong(), destination.key()));
        }
        lastTurn = parcel.lastTurn();
        pace().sent(destination.address(), Duration.ZERO);
        ops.count(Metric.NOTIFICATIONS_SENT, parcel.rows().size());
        parcel.rows().stream()
                .map(row -> row.message().closedAt())
                .filter(Objects::nonNull)
                .forEach(closed -> ops.meters().delivered(Duration.between(closed, ops.now())));
        if (streak != null) {
            LOG.info("{} takes messages again after {}", destination, Text.count(streak.failures(), "failed send"));
            streak = null;
        }
        LOG.debug("sent {} to {}", Text.count(parcel.rows().size(), "announcement"), destination);
    }

    @Override
    protected void failed(Parcel parcel, Exception thrown) {
        SendFailure failure = SendException.failureOf(thrown, new SendFailure.MessageFault(Causes.describe(thrown)));
        ops.count(Metric.NOTIFICATIONS_FAILED, 1);
        pace().sent(destination.address(), failure.retryAfter());
        String what = describe(parcel.first()) + " to " + destination;
        ops.audit().record(AuditKind.SEND_FAILED, null, what + ": " + failure.reason());
        Retry retry = Retry.after(failure, parcel, streak == null ? 1 : streak.failures() + 1);
        String reason = ops.redactor().brief(failure.reason());
        switch (retry.step()) {
            case REDIRECT -> redirect(retry);
            case FORGET -> forget(reason);
            case BACK_OFF, WAIT_AS_ASKED, AWAIT_OPERATOR -> postpone(parcel, retry, failure, reason);
            case UNPACK, SEND_PLAIN, SPEND_ATTEMPT -> rejected(parcel, retry, reason);
        }
    }

    private void redirect(Retry retry) {
        LOG.warn(
                "{} became a supergroup; its messages now go to {}",
                destination,
                destination.sender().label(retry.address()));
        waitUntil(ops.moment().plus(retry.delay()));
        unrecorded.add(OutboxTable.chatMoved(epoch.getAsLong(), destination.key(), retry.address()));
        if (destination.sender().isForFollowers()) {
            unrecorded.add(
                    FollowTable.moved(destination.address(), new Destination(destination.sender(), retry.address())));
        }
    }

    private void forget(String reason) {
        streak = null;
        unrecorded.add(FollowTable.removeAll(TelegramSender.chatId(destination.address())));
        OutboxTable.discard(destination.key()).forEach(unrecorded::add);
        ops.sampler()
                .admit(
                        "unfollowed",
                        "the " + destination + " has turned the bot away, and loses its follows: " + reason)
                .ifPresent(LOG::info);
    }

    private void postpone(Parcel parcel, Retry retry, SendFailure failure, String reason) {
        Moment now = ops.moment();
        OutboxRow first = parcel.first();
        Moment since = countFailure(now, reason, retry.step() == Retry.Step.AWAIT_OPERATOR)
                .since();
        FailureDiagnosis.Next next = FailureDiagnosis.Next.WAIT;
        if (retry.step() == Retry.Step.BACK_OFF) {
            next = diagnosis.failed(parcel.ids(), now.since(since), isOverdue(first), now);
        } else {
            diagnosis.refusedAll();
        }
        if (next == FailureDiagnosis.Next.GIVE_UP) {
            String why = (isOverdue(first)
                            ? "unsent after "
                                    + Text.count(DeliverySettings.maxAge(config).toHours(), "hour")
                            : "the destination takes others")
                    + "; last error: " + reason;
            deadLettered(describe(first), why);
            unrecorded.add(OutboxTable.rejected(epoch.getAsLong(), first.id(), why, ops.now()));
            return;
        }
        Duration wait = next == FailureDiagnosis.Next.WAIT ? retry.delay() : Duration.ZERO;
        waitUntil(now.plus(wait));
        warn("is not taking messages: " + reason + ". They stay queued; next try in " + Text.span(wait));
        Instant heldUntil = failure.retryAfter().isZero() ? null : ops.now().plus(wait);
        unrecorded.add(OutboxTable.postponed(epoch.getAsLong(), first.id(), reason, heldUntil));
    }

    private void rejected(Parcel parcel, Retry retry, String reason) {
        streak = null;
        diagnosis.answered();
        OutboxRow row = parcel.first();
        int maxAttempts = config.get(DeliverySettings.MAX_ATTEMPTS);
        int attempts = row.attempts() + 1;
        if (retry.step() == Retry.Step.UNPACK) {
            warn("rejected a pack of " + parcel.rows().size() + ", which is sent again one by one: " + reason);
            sendSinglyThrough = Collections.max(parcel.ids());
        } else if (retry.step() == Retry.Step.SEND_PLAIN) {
            warn("rejected the markup of " + describe(row) + ", which is sent again as plain text: " + reason);
            unrecorded.add(OutboxTable.madePlain(epoch.getAsLong(), row.id(), reason));
        } else if (attempts < maxAttempts) {
            warn("rejected " + describe(row) + " (attempt " + attempts + " of " + maxAttempts + "): " + reason);
            waitUntil(ops.moment().plus(retry.delay()));
            unrecorded.add(OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, null));
        } else {
            deadLettered(describe(row), "it was rejected " + Text.count(attempts, "time") + ": " + reason);
            unrecorded.add(OutboxTable.rejected(epoch.getAsLong(), row.id(), reason, ops.now()));
        }
    }

    private void deadLettered(String what, String why) {
        mayHaveDead.set(true);
        String line = what + " to " + destination + " is kept as a dead letter: " + why;
        ops.sampler().admit("dead:" + logKey(), line).ifPresent(LOG::error);
        ops.count(Metric.DEAD_LETTERS_ENQUEUED, 1);
        ops.audit().record(AuditKind.DEAD_LETTERED, null, what + " to " + destination + ": " + why);
    }

    @Override
    protected void recorded(@Nullable List<Row> returned) {
        // Otherwise another instance leads, or an edit or a command has taken the messages from this queue.
        boolean wasWaiting = returned != null
                && returned.stream()
                        .anyMatch(row -> destination.key().equals(row.textOrNull("destination"))
                                && row.numberOrNull("dead_at") == null);
        if (!wasWaiting) {
            readAhead.forget();
        }
        ops.faults().clear(Fault.OUTBOX);
    }

    @Override
    protected void storeFailed(Exception thrown) {
        waitUntil(ops.moment().plus(Retry.SOON));
        if (hasUnrecorded()) {
            ops.faults().raise(Fault.OUTBOX, "a send cannot be recorded: " + ops.describe(thrown));
        }
        ops.warnSampled(
                LOG, "outbox", "sending is held up until the database answers: " + ops.describe(thrown), thrown);
    }

    private void warn(String what) {
        ops.warnSampled(LOG, "send:" + logKey(), destination + " " + what);
    }

    /** All followers have one allowance of lines. */
    private String logKey() {
        return destination.sender().isForFollowers() ? destination.sender().scheme() : destination.key();
    }

    private static String describe(OutboxRow row) {
        return row.message().eventName() + " of ledger " + row.message().ledger();
    }
}
