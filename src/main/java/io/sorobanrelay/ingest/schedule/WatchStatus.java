package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.watch.Gap;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the following of one contract is going.
 *
 * @param failures failed polls since the last good one
 * @param unsound the time since that one, or since following began
 * @param progress its row, if that has been read
 */
public record WatchStatus(
        Watch watch,
        WatchState state,
        int failures,
        @Nullable Incident lastError,
        @Nullable Instant lastSuccessAt,
        Duration unsound,
        CursorHealth cursor,
        @Nullable WatchProgress progress) {
    /** As an instance that does not poll knows it. */
    public static WatchStatus stored(Watch watch, WatchProgress row, Duration idle) {
        WatchState state = row.state();
        return new WatchStatus(watch, state, 0, null, state.polledAt(), idle, CursorHealth.SOUND, row);
    }

    public Optional<String> errorText() {
        return Optional.ofNullable(lastError).map(Incident::message);
    }

    public String source() {
        return watch.source();
    }

    public WatchStatus with(@Nullable WatchProgress stored) {
        return new WatchStatus(watch, state, failures, lastError, lastSuccessAt, unsound, cursor, stored);
    }

    public @Nullable Gap lastGap() {
        return progress == null || progress.gaps().isEmpty()
                ? null
                : progress.gaps().get(progress.gaps().size() - 1);
    }

    public @Nullable Coverage coverage() {
        return progress == null ? null : progress.coverage();
    }

    /** The floor that reading resumes from, until a page from there has committed. */
    public @Nullable Long rewindFromLedger() {
        return state.rewound() ? state.position().knownLedger() : null;
    }
}
