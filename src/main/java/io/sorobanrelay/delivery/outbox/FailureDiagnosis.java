package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells a destination that is down from one that fails on certain messages, which look alike while such a message is
 * first. When the failures have gone on for long, the next few messages are tried in its place. If one is taken, each that
 * was passed over gets one more try, and is at fault if that fails too. A message that reaches its age limit meanwhile
 * has a try of its own before it is given up.
 */
final class FailureDiagnosis {
    /** Long enough that a destination which is merely unreliable would have taken the message by then. */
    private static final Duration SUSPECT_AFTER = Duration.ofMinutes(30);

    /** The first message, and three behind it. */
    static final int TRIED = 4;

    /** After this many in a row have had their last try in vain, the destination is down, and the rest need none. */
    private static final int LAST_TRIES = 100;

    private static final Duration BETWEEN_TESTS = Duration.ofMinutes(10);

    /** For the messages that a bad one had held up. */
    private static final Duration GRACE = Duration.ofHours(1);

    private enum Verdict {
        /** The queue has not been looked at yet. */
        NONE,
        FLOWING,
        IN_DOUBT,
        DOWN
    }

    /** The next step after a failure that could be either the message's fault or the destination's. */
    enum Next {
        WAIT,
        TRY_ANOTHER,
        GIVE_UP
    }

    private final Set<Long> passedOver = new HashSet<>();
    private final Set<Long> suspects = new HashSet<>();
    private Verdict verdict = Verdict.NONE;
    private boolean testing;
    private int lastTries;
    private Moment nextTest = Moment.LONG_AGO;
    private Moment graceUntil = Moment.LONG_AGO;

    synchronized boolean isUnknown() {
        return verdict == Verdict.NONE;
    }

    /** Another instance may have sent since. */
    synchronized void forget() {
        settle(Verdict.NONE);
    }

    /** @param frontHadFailed whether the first message had failed before this instance began to lead */
    synchronized void resume(boolean frontHadFailed) {
        verdict = frontHadFailed ? Verdict.IN_DOUBT : Verdict.FLOWING;
    }

    /** Whether messages past their age limit can be given up without a try. */
    synchronized boolean mayExpire(Moment now) {
        return (verdict == Verdict.FLOWING || verdict == Verdict.DOWN) && !now.isBefore(graceUntil);
    }

    synchronized boolean isTesting() {
        return testing;
    }

    /**
     * A pack that fails says nothing of any one message, so they go singly while that matters.
     *
     * @param overdue whether the first is past its age limit
     */
    synchronized boolean allowsPacks(boolean overdue) {
        return !testing && suspects.isEmpty() && !(overdue && verdict == Verdict.IN_DOUBT);
    }

    synchronized boolean passesOver(long id) {
        return passedOver.contains(id);
    }

    /**
     * @param failingFor how long nothing has been taken
     * @param overdue whether the message is past its age limit
     */
    synchronized Next failed(List<Long> ids, Duration failingFor, boolean overdue, Moment now) {
        if (ids.size() == 1 && suspects.removeAll(ids)) {
            return Next.GIVE_UP;
        }
        suspects.clear();
        verdict = verdict == Verdict.DOWN ? verdict : Verdict.IN_DOUBT;
        if (overdue && ids.size() == 1) {
            graceUntil = Moment.LONG_AGO;
            verdict = ++lastTries < LAST_TRIES ? verdict : Verdict.DOWN;
            return Next.GIVE_UP;
        }
        testing |= failingFor.compareTo(SUSPECT_AFTER) >= 0 && !now.isBefore(nextTest);
        if (testing && ids.size() == 1 && passedOver.addAll(ids) && passedOver.size() == TRIED) {
            tookNone(now);
        }
        return testing ? Next.TRY_ANOTHER : Next.WAIT;
    }

    /** Ends a test in which every message failed. */
    synchronized void tookNone(Moment now) {
        nextTest = now.plus(BETWEEN_TESTS);
        settle(verdict);
    }

    /** The destination has said that it takes nothing for now. */
    synchronized void refusedAll() {
        settle(Verdict.DOWN);
    }

    synchronized void delivered(List<Long> ids, Moment now) {
        if (!passedOver.isEmpty() || (lastTries > 0 && verdict != Verdict.DOWN)) {
            graceUntil = now.plus(GRACE);
        }
        suspects.addAll(passedOver);
        ids.forEach(suspects::remove);
        passedOver.clear();
        testing = false;
        lastTries = 0;
        nextTest = Moment.LONG_AGO;
        verdict = Verdict.FLOWING;
    }

    /** Nothing is left to be in doubt about. */
    synchronized void nothingWaits() {
        settle(verdict == Verdict.DOWN ? verdict : Verdict.FLOWING);
    }

    /** The destination has refused a message by name, so it is answering. */
    synchronized void answered() {
        verdict = Verdict.FLOWING;
    }

    private void settle(Verdict found) {
        verdict = found;
        testing = false;
        passedOver.clear();
        suspects.clear();
    }
}
