package io.sorobanrelay.chain;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One reply of getEvents or getLedgers, with its events in chain order.
 *
 * @param next where the following request begins; it moves through empty pages too
 * @param full whether the page hit its limit, so that more events may follow in the same ledger
 * @param oldestLedger absent before RPC v23
 * @param oldestTime when that ledger closed
 * @param chainTime the newest ledger close time in the reply
 * @param untraced the last of its ledgers that lacks the diagnostics which show nested calls, or 0
 */
public record EventPage(
        List<RawEvent> events,
        Position next,
        boolean full,
        long latestLedger,
        @Nullable Long oldestLedger,
        @Nullable Instant oldestTime,
        @Nullable Instant chainTime,
        long untraced) {

    public EventPage(
            List<RawEvent> events,
            Position next,
            boolean full,
            long latestLedger,
            @Nullable Long oldestLedger,
            @Nullable Instant oldestTime,
            @Nullable Instant chainTime) {
        this(events, next, full, latestLedger, oldestLedger, oldestTime, chainTime, 0);
    }

    /** A short or empty page alone does not mean this: one request scans only so many ledgers. */
    public boolean reachedTip() {
        Long ledger = next.knownLedger();
        return !full && ledger != null && ledger >= latestLedger;
    }

    public EventPage after(Position read) {
        List<RawEvent> later =
                events.stream().filter(event -> !read.covers(event)).toList();
        return new EventPage(later, next, full, latestLedger, oldestLedger, oldestTime, chainTime, untraced);
    }

    /** As if it had ended at this place. */
    public EventPage through(Position end) {
        List<RawEvent> earlier = events.stream().filter(end::covers).toList();
        return new EventPage(earlier, end, true, latestLedger, oldestLedger, oldestTime, chainTime, untraced);
    }

    /** A time up to which every ledger is known to have been read. The last event's own ledger may go on in the next page. */
    public Optional<Instant> wholeThrough() {
        if (reachedTip() && chainTime != null) {
            return Optional.of(chainTime);
        }
        return events.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(events.get(events.size() - 1).closedAt()).map(time -> time.minusMillis(1));
    }

    /** The moment before a page that begins at the RPC's floor. */
    public Optional<Instant> timeBefore(Position from) {
        Long ledger = from.knownLedger();
        return Optional.ofNullable(oldestTime)
                .filter(time -> ledger != null && oldestLedger != null && oldestLedger >= ledger)
                .map(time -> time.minusMillis(1));
    }

    /** Whether paging stops here for now: at the tip, or because the position did not move. */
    public boolean isLast(Position from) {
        return reachedTip() || from.advanceTo(next).equals(from);
    }
}
