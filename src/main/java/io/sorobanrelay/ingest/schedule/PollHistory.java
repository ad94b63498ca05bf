package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.stellar.EventPage;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The latest that happened to any poll of this process. */
public final class PollHistory {
    private final Clock clock;
    private volatile Latest latest = new Latest(null, null, null, null, null, 0, 0);

    /** @param pages of the latest poll, like {@code emptyPages} */
    public record Latest(
            @Nullable String correlationId,
            @Nullable Instant pollAt,
            @Nullable Instant commitAt,
            @Nullable Incident error,
            @Nullable Long oldestLedger,
            int pages,
            int emptyPages) {}

    public PollHistory(Clock clock) {
        this.clock = clock;
    }

    public Latest latest() {
        return latest;
    }

    public synchronized void sawFloor(long ledger) {
        Latest old = latest;
        latest = new Latest(old.correlationId, old.pollAt, old.commitAt, old.error, ledger, old.pages, old.emptyPages);
    }

    public synchronized void committed(String correlationId, EventPage page) {
        Latest old = latest;
        boolean same = correlationId.equals(old.correlationId);
        latest = new Latest(
                correlationId,
                clock.instant(),
                clock.instant(),
                old.error,
                page.oldestLedger() == null ? old.oldestLedger : page.oldestLedger(),
                (same ? old.pages : 0) + 1,
                (same ? old.emptyPages : 0) + (page.events().isEmpty() ? 1 : 0));
    }

    public synchronized void failed(String correlationId, Incident error) {
        Latest old = latest;
        latest = new Latest(correlationId, error.at(), old.commitAt, error, old.oldestLedger, 0, 0);
    }
}
