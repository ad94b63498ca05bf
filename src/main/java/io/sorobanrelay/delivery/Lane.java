package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a queue of messages to one destination. At most one exchange holds a lane, which is what keeps them in order. The
 * sends between a claim and its release are a run. A subclass says where the queue is, and what an outcome does to it.
 */
public abstract class Lane {
    public final Destination destination;
    protected final Sql sql;
    protected final LongSupplier epoch;
    protected final Ops ops;

    /** The outcomes of a send, until the database has them. The lane sends nothing further meanwhile. */
    protected final Queue<Query> unrecorded = new ConcurrentLinkedQueue<>();

    /** What this run delivered last. */
    protected @Nullable Parcel justSent;

    /** When the send that is under way began. An operator's own route need have no deadline. */
    protected volatile @Nullable Moment sendingSince;

    /** Only the holder changes it. */
    protected volatile @Nullable FailureStreak streak;

    private volatile boolean held;
    private @Nullable Moment runBegan;
    private boolean mayHaveMail;
    private Moment notBefore = Moment.LONG_AGO;

    protected Lane(Destination destination, Sql sql, LongSupplier epoch, Ops ops) {
        this.destination = destination;
        this.sql = sql;
        this.epoch = epoch;
        this.ops = ops;
    }

    /** Whether a run that has lasted this long may make another send. */
    protected abstract boolean sendsOn(Duration run);

    /** Null when there is nothing to send yet. */
    protected abstract @Nullable Parcel next();

    protected abstract void delivered(Parcel parcel);

    protected abstract void failed(Parcel parcel, Exception thrown);

    /** @param returned by the outcome's statement; null if it is one that returns no rows */
    protected abstract void recorded(@Nullable List<Row> returned);

    /** The queue could not be read, or an outcome could not be written. */
    protected abstract void storeFailed(Exception thrown);

    protected Pace pace() {
        return destination.sender().pace();
    }

    public void wake() {
        waitUntil(Moment.LONG_AGO);
    }

    protected synchronized void waitUntil(Moment time) {
        notBefore = notBefore.orLater(time);
        mayHaveMail = true;
    }

    /** Takes the lane if it is free and due. After a yes, the caller must release it. */
    public synchronized boolean claim(Moment now) {
        if (held || !isDue(now) || !destination.isReached() || !pace().admit(destination.address())) {
            return false;
        }
        held = true;
        runBegan = null;
        justSent = null;
        return true;
    }

    private boolean isDue(Moment now) {
        return mayHaveMail && !now.isBefore(notBefore);
    }

    /** It changes nothing, since Camel also asks after a failure, when the loop ends whatever the answer. */
    synchronized boolean hasTurn(Moment now) {
        return runBegan == null || (isDue(now) && sendsOn(now.since(runBegan)));
    }

    /** Before the queue is read, so that a commit during the read is not missed. */
    synchronized void beginTurn(Moment now) {
        mayHaveMail = false;
        runBegan = requireNonNullElse(runBegan, now);
    }

    public synchronized void release() {
        pace().released(destination.address());
        sendingSince = null;
        held = false;
    }

    public boolean isHeld() {
        return held;
    }

    /** Whether a new lane would be just the same. */
    public synchronized boolean isIdle() {
        return !held && !mayHaveMail && unrecorded.isEmpty() && streak == null;
    }

    public boolean hasUnrecorded() {
        return !unrecorded.isEmpty();
    }

    public @Nullable FailureStreak streak() {
        return streak;
    }

    protected FailureStreak countFailure(Moment at, String reason, boolean needsOperator) {
        FailureStreak before = requireNonNullElse(streak, new FailureStreak(at, 0, reason, needsOperator));
        FailureStreak longer = new FailureStreak(before.since(), before.failures() + 1, reason, needsOperator);
        streak = longer;
        return longer;
    }
}
