package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.store.Query;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One destination's turn-taking. At most one exchange holds a lane, which is what keeps its messages in order. */
public final class Lane {
    private final Destination destination;

    private boolean held;
    private boolean mayHaveMail;
    private Instant notBefore = Instant.MIN;
    private long sendSinglyThrough;
    private @Nullable Query unrecorded;
    private @Nullable Trouble trouble;

    /** An unbroken run of failures that are the destination's fault. */
    record Trouble(Instant since, int failures, String reason, boolean needsOperator) {}

    Lane(Destination destination) {
        this.destination = destination;
    }

    public Destination destination() {
        return destination;
    }

    synchronized void wake() {
        mayHaveMail = true;
    }

    synchronized boolean claim(Instant now) {
        if (held || now.isBefore(notBefore) || !mayHaveMail) {
            return false;
        }
        // Cleared before the queue is read, so a commit during the read is not missed.
        mayHaveMail = false;
        held = true;
        return true;
    }

    synchronized void release() {
        held = false;
    }

    synchronized boolean isHeld() {
        return held;
    }

    synchronized void waitUntil(Instant time) {
        notBefore = time.isAfter(notBefore) ? time : notBefore;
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
        unrecorded = outcome;
    }

    synchronized boolean hasUnrecorded() {
        return unrecorded != null;
    }

    synchronized Query unrecorded() {
        return requireNonNull(unrecorded);
    }

    synchronized void recorded() {
        unrecorded = null;
    }

    synchronized Trouble troubled(Instant now, String reason, boolean needsOperator) {
        trouble = trouble == null
                ? new Trouble(now, 1, reason, needsOperator)
                : new Trouble(trouble.since(), trouble.failures() + 1, reason, needsOperator);
        return trouble;
    }

    /** Gives the trouble that has just ended, if any. */
    synchronized @Nullable Trouble untroubled() {
        Trouble ended = trouble;
        trouble = null;
        return ended;
    }

    synchronized @Nullable Trouble trouble() {
        return trouble;
    }
}
