package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One contract's place in the schedule. {@link Schedule}'s lock guards it; the database holds what must last. */
final class ScheduledWatch {
    final Watch watch;
    WatchState state;

    Moment dueAt = Moment.LONG_AGO;
    int pagesThisPoll;
    int announcedThisPoll;
    int failures;

    @Nullable
    Incident lastError;

    @Nullable
    Instant lastSuccessAt;

    /** The last good poll, or else when following began. */
    Moment soundAt;

    /**
     * Above 0 after a failure that this contract may have caused. It then shares requests only with those of the same
     * number, so that it cannot fail the others'.
     */
    long quarantine;

    String correlationId = "";
    LedgerCadence cadence = LedgerCadence.UNKNOWN;
    CursorHealth cursor = CursorHealth.SOUND;

    ScheduledWatch(Watch watch, WatchState state, Moment now) {
        this.watch = watch;
        this.state = state;
        this.soundAt = now;
        this.cursor = state.rewound() ? cursor.refused("reading resumes from the RPC's floor") : cursor;
    }

    void endPoll(Moment nextPoll) {
        dueAt = nextPoll;
        pagesThisPoll = 0;
        announcedThisPoll = 0;
    }

    WatchStatus status(RpcOutage outage, Moment now) {
        int failed = failures + outage.rounds();
        Incident error = outage.error() == null ? lastError : outage.error();
        return new WatchStatus(watch, state, failed, error, lastSuccessAt, now.since(soundAt), cursor, List.of());
    }
}
