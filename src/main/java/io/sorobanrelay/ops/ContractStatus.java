package io.sorobanrelay.ops;

import io.sorobanrelay.store.ContractState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the following of one contract is going.
 *
 * @param failures failed polls since the last good one
 */
public record ContractStatus(
        String source,
        String name,
        ContractState state,
        int failures,
        @Nullable Incident lastError,
        @Nullable Instant lastSuccessAt,
        CursorHealth cursor) {

    /** The floor that reading resumes from, until a page from there has committed. */
    public @Nullable Long rewindFromLedger() {
        return state.rewound() ? state.position().knownLedger() : null;
    }
}
