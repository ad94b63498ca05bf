package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Turn;
import io.sorobanrelay.store.Query;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One destination's turn-taking. At most one exchange holds a lane, which is what keeps its messages in order. */
public final class Lane {
    /** Handing a lane from thread to thread costs as much as a quick send. It is short, so that stopping a route soon stops its mail. */
    private static final Duration RUN = Duration.ofMillis(100);

    final FailureDiagnosis diagnosis = new FailureDiagnosis();

    private final Destination destination;
    private final Deque<Query> unrecorded = new ArrayDeque<>();
    private boolean held;
    private @Nullable Moment runEnds;
    private boolean alone;
    private @Nullable Parcel justSent;
    private boolean mayHaveMail;
    private Moment notBefore = Moment.LONG_AGO;

    private Turn lastTurn = Turn.BEFORE_ALL;
    private boolean mayHaveDead;
    private long sendSinglyThrough;

    /** Of the failures that are the destination's fault. */
    private @Nullable FailureStreak streak;

    Lane(Destination destination) {
        this.destination = destination;
    }

    public Destination destination() {
        return destination;
    }

    Pace pace() {
        return destination.sender().pace();
    }

    synchronized void wake() {
        mayHaveMail = true;
    }

    synchronized boolean isDue(Moment now) {
        return !held && mayHaveMail && !now.isBefore(notBefore);
    }

    /** Whether a new lane would be just the same. */
    synchronized boolean isIdle() {
        return !held && !mayHaveMail && unrecorded.isEmpty() && streak == null;
    }

    synchronized void claim() {
        held = true;
        runEnds = null;
        justSent = null;
    }

    /** It changes nothing, since Camel also asks after a failure, when the loop ends whatever the answer. */
    synchronized boolean hasTurn(Moment now, boolean mayGoOn) {
        return runEnds == null || (mayGoOn && mayHaveMail && !now.isBefore(notBefore) && now.isBefore(runEnds));
    }

    /**
     * Before the queue is read, so that a commit during the read is not missed.
     *
     * @return what this run has just sent, if its turn had the queue to itself
     */
    synchronized @Nullable Parcel beginTurn(Moment now) {
        mayHaveMail = false;
        runEnds = requireNonNullElse(runEnds, now.plus(RUN));
        Parcel sent = justSent;
        justSent = null;
        return alone ? sent : null;
    }

    /** @param alone whether all that waits is of one turn, and is sent from the first on */
    synchronized void sawQueue(boolean alone) {
        this.alone = alone;
    }

    synchronized Turn lastTurn() {
        return lastTurn;
    }

    /** The destination may have dead letters that no delivery has followed yet. */
    synchronized void noteDead() {
        mayHaveDead = true;
    }

    /** Says whether that was so, until the delivery that has just been made. */
    synchronized boolean outliveDead() {
        boolean had = mayHaveDead;
        mayHaveDead = false;
        return had;
    }

    synchronized void served(Parcel parcel) {
        lastTurn = parcel.lastTurn();
        justSent = parcel;
    }

    synchronized void release() {
        held = false;
    }

    synchronized boolean isHeld() {
        return held;
    }

    synchronized void waitUntil(Moment time) {
        notBefore = notBefore.orLater(time);
        mayHaveMail = true;
    }

    synchronized void sendSinglyThrough(long id) {
        sendSinglyThrough = id;
    }

    synchronized boolean mustSendSingly(long id) {
        return id <= sendSinglyThrough;
    }

    /** Holds a send's outcome until the database has it. The lane sends nothing further meanwhile. */
    synchronized void hold(Query outcome) {
        unrecorded.add(outcome);
    }

    synchronized boolean hasUnrecorded() {
        return !unrecorded.isEmpty();
    }

    synchronized Query unrecorded() {
        return unrecorded.element();
    }

    synchronized void recorded() {
        unrecorded.remove();
    }

    synchronized int failures() {
        return streak == null ? 0 : streak.failures();
    }

    synchronized FailureStreak failed(Moment now, String reason, boolean needsOperator) {
        streak = FailureStreak.after(streak, now, reason, needsOperator);
        return streak;
    }

    /** Gives the streak that has just ended, if any. */
    synchronized @Nullable FailureStreak endStreak() {
        FailureStreak ended = streak;
        streak = null;
        return ended;
    }

    synchronized @Nullable FailureStreak streak() {
        return streak;
    }
}
