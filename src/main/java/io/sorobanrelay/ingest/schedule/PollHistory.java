package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The latest that happened to any poll of this process. */
public final class PollHistory {
    private final ServiceClock clock;
    private final TipWatch tip;
    private volatile Latest latest = new Latest(null, null, null, null, null, 0, 0);

    /** @param pages of the latest poll, like {@code emptyPages} */
    public record Latest(
            @Nullable String correlationId,
            @Nullable Instant pollAt,
            @Nullable Instant commitAt,
            @Nullable Incident error,
            @Nullable Long oldestLedger,
            int pages,
            int emptyPages) {
        /** Without the names of the definitions that the failed poll was for. */
        public Latest unlabelled() {
            Incident cause = error == null
                    ? null
                    : new Incident(error.at(), error.message().replaceFirst(".*?: ", ""));
            return new Latest(correlationId, pollAt, commitAt, cause, oldestLedger, pages, emptyPages);
        }
    }

    public PollHistory(ServiceClock clock) {
        this.clock = clock;
        this.tip = new TipWatch(clock);
    }

    public TipWatch tip() {
        return tip;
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
        tip.saw(page);
        boolean same = correlationId.equals(old.correlationId);
        Instant now = clock.instant();
        Long floor = page.oldestLedger() == null ? old.oldestLedger : page.oldestLedger();
        int empty = (same ? old.emptyPages : 0) + (page.events().isEmpty() ? 1 : 0);
        latest = new Latest(correlationId, now, now, old.error, floor, (same ? old.pages : 0) + 1, empty);
    }

    public synchronized void failed(String correlationId, Incident error) {
        Latest old = latest;
        latest = new Latest(correlationId, error.at(), old.commitAt, error, old.oldestLedger, 0, 0);
    }
}
