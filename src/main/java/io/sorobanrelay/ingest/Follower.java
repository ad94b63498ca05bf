package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.CursorHealth;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.store.ContractState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One contract's place in the schedule. {@link Schedule}'s lock guards it; the database holds what must last. */
final class Follower {
    final Followed contract;
    ContractState state;
    boolean claimed;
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
    Rhythm rhythm = Rhythm.UNKNOWN;
    CursorHealth cursor = CursorHealth.SOUND;

    Follower(Followed contract, ContractState state, Moment now) {
        this.contract = contract;
        this.state = state;
        this.soundAt = now;
        this.cursor = state.rewound() ? cursor.refused("reading resumes from the RPC's floor") : cursor;
    }

    void endPoll(Moment nextPoll) {
        dueAt = nextPoll;
        pagesThisPoll = 0;
        announcedThisPoll = 0;
    }

    ContractStatus status(RpcOutage outage, Moment now) {
        return new ContractStatus(
                contract.source(),
                contract.definition().name(),
                state,
                failures + outage.rounds(),
                outage.error() == null ? lastError : outage.error(),
                lastSuccessAt,
                now.since(soundAt),
                cursor,
                List.of());
    }
}
