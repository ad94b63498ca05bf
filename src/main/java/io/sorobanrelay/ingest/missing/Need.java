package io.sorobanrelay.ingest.missing;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.platform.common.Ranges;
import java.time.Instant;
import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Ledgers that some of a watch's members have not been read through.
 *
 * @param id stands for exactly those members, so a reader that was given it has read all that it asks for
 * @param heard of late news: the events up to this one have been announced already
 * @param since of late news: events that closed before this time are not announced
 */
public record Need(
        String id,
        long watchId,
        Purpose purpose,
        Cohorts cohorts,
        Ranges ledgers,
        @Nullable EventId heard,
        Instant since) {

    public enum Purpose {
        /** Its events are stored, and not announced. */
        HISTORY,
        /** Its events are stored, and announced late. */
        LATE,
        /** The same, but those that are too early to be announced are not stored either. */
        RECENT,
        /** Retention has deleted the events of these ledgers. They are read again only to discover the contracts that they name. */
        NAMES
    }

    /** Members, by their watch's cohort when they joined. Both ends are included. */
    public record Cohorts(long first, long last) {
        public static Cohorts only(long cohort) {
            return new Cohorts(cohort, cohort);
        }

        /** Every member of a watch that has this cohort. */
        public static Cohorts through(long cohort) {
            return new Cohorts(0, cohort);
        }

        public Cohorts spanning(Cohorts other) {
            return new Cohorts(Math.min(first, other.first), Math.max(last, other.last));
        }

        public boolean has(long cohort) {
            return first <= cohort && cohort <= last;
        }
    }

    public static Need of(long watchId, Purpose purpose, Cohorts cohorts, Ranges ledgers) {
        return new Need(UUID.randomUUID().toString(), watchId, purpose, cohorts, ledgers, null, Instant.EPOCH);
    }

    public static Need history(long watchId, Cohorts cohorts, Ranges ledgers) {
        return of(watchId, Purpose.HISTORY, cohorts, ledgers);
    }

    /** With news only after this event, and from this time. */
    public Need after(@Nullable EventId event, Instant time) {
        return new Need(id, watchId, purpose, cohorts, ledgers, event, time);
    }

    public Need with(Ranges others) {
        return new Need(id, watchId, purpose, cohorts, others, heard, since);
    }

    public boolean isLate() {
        return purpose == Purpose.LATE || purpose == Purpose.RECENT;
    }

    /** Whether the members resume where they were last read. That can be earlier than the start of the watch which they have joined. */
    public boolean resumes() {
        return heard != null && since.equals(Instant.EPOCH);
    }

    public boolean announces(RawEvent event) {
        return isLate()
                && (heard == null || !new Position.After(heard).covers(event))
                && !requireNonNullElse(event.closedAt(), since).isBefore(since);
    }

    public boolean wants(RawEvent event) {
        return ledgers.contains(event.ledger()) && (purpose != Purpose.RECENT || announces(event));
    }

    public static Ranges ledgers(Collection<Need> needs) {
        return Ranges.union(needs.stream().map(Need::ledgers));
    }
}
