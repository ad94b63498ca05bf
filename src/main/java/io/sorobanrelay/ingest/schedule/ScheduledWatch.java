package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One track's place in the schedule. {@link Schedule}'s lock guards it; the database holds what must last. */
final class ScheduledWatch {
    Track track;

    /** No longer followed, but perhaps still in a request. */
    boolean ended;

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
     * Above 0 after a failure that this watch may have caused. It then shares requests only with watches of the same number, so that it
     * cannot make the others fail.
     */
    long quarantine;

    String correlationId = "";
    LedgerCadence cadence = LedgerCadence.UNKNOWN;
    CursorHealth cursor = CursorHealth.SOUND;

    ScheduledWatch(Track track, WatchState state, Moment now) {
        this.track = track;
        this.state = state;
        this.soundAt = now;
        this.cursor = state.rewound() ? cursor.refused("reading resumes from the RPC's floor") : cursor;
    }

    /** Whether a request that was planned ahead still matches this watch's position. */
    boolean standsAs(Poll planned) {
        StoredWatch asked =
                requireNonNull(planned.members().get(track.id())).track().stored();
        return !ended
                && planned.isFor(track.id(), state)
                && asked.revision() == track.stored().revision()
                && asked.cohort() == track.stored().cohort();
    }

    void endPoll(Moment nextPoll) {
        dueAt = nextPoll;
        pagesThisPoll = 0;
        announcedThisPoll = 0;
    }

    WatchStatus status(RpcOutage outage, Moment now) {
        int failed = failures + outage.rounds();
        Incident error = outage.error() == null ? lastError : outage.error();
        return new WatchStatus(track.watch(), state, failed, error, lastSuccessAt, now.since(soundAt), cursor, null);
    }
}
