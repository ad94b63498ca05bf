package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.CursorHealth;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.store.ContractState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One contract's place in the schedule. {@link Schedule}'s lock guards it; the database holds what must last. */
final class Follower {
    final Followed contract;
    ContractState state;

    boolean claimed;
    Instant dueAt = Instant.MIN;
    int pagesThisPoll;
    int announcedThisPoll;

    int failures;

    @Nullable
    Incident lastError;

    @Nullable
    Instant lastSuccessAt;

    /** Set by a failure that this contract may have caused, so that it cannot fail others' requests. */
    boolean suspect;

    String correlationId = "";
    Rhythm rhythm = Rhythm.UNKNOWN;
    CursorHealth cursor = CursorHealth.SOUND;

    Follower(Followed contract, ContractState state) {
        this.contract = contract;
        this.state = state;
        this.cursor = state.rewound() ? cursor.refused("reading resumes from the RPC's floor") : cursor;
    }

    void endPoll(Instant nextPoll) {
        dueAt = nextPoll;
        pagesThisPoll = 0;
        announcedThisPoll = 0;
    }

    ContractStatus status() {
        return new ContractStatus(
                contract.source(), contract.definition().name(), state, failures, lastError, lastSuccessAt, cursor);
    }
}
