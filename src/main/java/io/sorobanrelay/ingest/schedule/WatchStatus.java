package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.watch.Gap;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchProgress;
import io.sorobanrelay.watch.WatchState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the following of one contract is going.
 *
 * @param failures failed polls since the last good one
 * @param unsound the time since that one, or since following began
 * @param gaps oldest first
 */
public record WatchStatus(
        Watch watch,
        WatchState state,
        int failures,
        @Nullable Incident lastError,
        @Nullable Instant lastSuccessAt,
        Duration unsound,
        CursorHealth cursor,
        List<Gap> gaps) {
    /** As an instance that does not poll knows it. */
    public static WatchStatus stored(Watch watch, WatchProgress row) {
        WatchState state = row.state();
        return new WatchStatus(watch, state, 0, null, state.polledAt(), Duration.ZERO, CursorHealth.SOUND, row.gaps());
    }

    public Optional<String> errorText() {
        return Optional.ofNullable(lastError).map(Incident::message);
    }

    public String source() {
        return watch.source();
    }

    public WatchStatus with(List<Gap> stored) {
        return new WatchStatus(watch, state, failures, lastError, lastSuccessAt, unsound, cursor, stored);
    }

    /** The latest one that opened behind a cursor, rather than before the start. */
    public @Nullable Gap lastGap() {
        return gaps.stream()
                .filter(gap -> gap.cursorLedger() != null)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    /** The floor that reading resumes from, until a page from there has committed. */
    public @Nullable Long rewindFromLedger() {
        return state.rewound() ? state.position().knownLedger() : null;
    }
}
