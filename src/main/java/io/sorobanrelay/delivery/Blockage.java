package io.sorobanrelay.delivery;

import io.sorobanrelay.common.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells a destination that is down from one that fails on a single message, which look alike while that message is
 * first. When the failures have gone on for long, the next few messages are tried in its place. If one is taken, those
 * that were passed over are at fault; if none is, the destination is. Until that is known, no message expires.
 */
final class Blockage {
    /** Long enough that a destination which is merely unreliable would have taken the message by then. */
    static final Duration SUSPECT_AFTER = Duration.ofMinutes(30);

    /** The first message, and three behind it. */
    static final int TRIED = 4;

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

    private final List<Long> passedOver = new ArrayList<>();
    private Verdict verdict = Verdict.NONE;
    private boolean testing;
    private Moment nextTest = Moment.LONG_AGO;
    private Moment graceUntil = Moment.LONG_AGO;

    synchronized boolean isUnknown() {
        return verdict == Verdict.NONE;
    }

    /** Another instance may send from here on. */
    synchronized void forget() {
        settle(Verdict.NONE);
    }

    /** @param frontHadFailed whether the first message had failed before this instance began to lead */
    synchronized void resume(boolean frontHadFailed) {
        verdict = frontHadFailed ? Verdict.IN_DOUBT : Verdict.FLOWING;
    }

    synchronized boolean mayExpire(Moment now) {
        return (verdict == Verdict.FLOWING || verdict == Verdict.DOWN) && !testing && !now.isBefore(graceUntil);
    }

    synchronized boolean isTesting() {
        return testing;
    }

    synchronized boolean passesOver(long id) {
        return passedOver.contains(id);
    }

    /**
     * Takes in a failure that does not say whose fault it is, and says whether to try the next message at once.
     *
     * @param overdue whether the failures have gone on for {@link #SUSPECT_AFTER}, or the message is about to expire
     */
    synchronized boolean failed(List<Long> ids, boolean overdue, Moment now) {
        verdict = verdict == Verdict.DOWN ? verdict : Verdict.IN_DOUBT;
        testing |= overdue && !now.isBefore(nextTest);
        // A pack that failed says nothing of any one message.
        if (testing && ids.size() == 1) {
            passedOver.addAll(ids);
        }
        if (passedOver.size() == TRIED) {
            isDown(now);
        }
        return testing;
    }

    /** The destination has said that it takes nothing for now, or has failed on all that was tried. */
    synchronized void isDown(Moment now) {
        nextTest = testing ? now.plus(BETWEEN_TESTS) : nextTest;
        settle(Verdict.DOWN);
    }

    /** Gives the messages that are now known to be at fault. */
    synchronized List<Long> delivered(Moment now) {
        List<Long> atFault = List.copyOf(passedOver);
        graceUntil = atFault.isEmpty() ? graceUntil : now.plus(GRACE);
        nextTest = Moment.LONG_AGO;
        settle(Verdict.FLOWING);
        return atFault;
    }

    /** What was being tested has been taken out of the queue by other means. */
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
    }
}
