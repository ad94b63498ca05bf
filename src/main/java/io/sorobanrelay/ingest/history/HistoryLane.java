package io.sorobanrelay.ingest.history;

import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One reader of history. {@link HistorySchedule}'s lock guards it, and a pass has its source to itself. */
final class HistoryLane {
    private static final Backoff AFTER_AN_OUTAGE = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    /** So that a lake which lacks a long range for good is not asked for it at full speed for ever. */
    private static final Duration FOR_EACH_FILE_IN_VAIN = Duration.ofMillis(20);

    @Nullable
    LedgerSource source;

    @Nullable
    Pass pass;

    Moment notBefore = Moment.LONG_AGO;
    /** Passes in a row that ended early, because their source or the database failed. */
    int outages;
    /** Why, once they are too many to be passing. */
    @Nullable
    String fault;

    /** @param patient whether it goes on for good, and so must spare its source */
    void ended(Pass ended, Moment now, boolean patient) {
        pass = null;
        outages = ended.outage == null ? 0 : ended.ledgersStored.get() > 0 ? 1 : outages + 1;
        fault = outages >= StretchTable.TRIES ? ended.error : null;
        if (ended.outage != null) {
            notBefore = now.plus(AFTER_AN_OUTAGE.after(outages)).orLater(now.plus(ended.outage));
        } else if (patient && ended.claim != null && ended.claim.failures() > 0 && ended.ledgersStored.get() == 0) {
            notBefore = now.plus(FOR_EACH_FILE_IN_VAIN.multipliedBy(ended.failedFiles));
        }
    }

    /** Called while the lane is idle. Frees its source's buffers, unless they are in use. */
    void rest() {
        outages = 0;
        fault = null;
        if (pass == null && source != null) {
            source.close();
            source = null;
        }
    }
}
