package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a watch has been read. The columns are explained in the migration.
 *
 * @param chainLedger the RPC's latest ledger at {@code polledAt}
 */
public record WatchState(
        String key,
        Position position,
        boolean rewound,
        @Nullable EventId highWater,
        long announceFrom,
        @Nullable Long lastEventLedger,
        @Nullable Long chainLedger,
        @Nullable Instant chainTime,
        @Nullable Instant polledAt) {
    /** A contract that has not been polled yet. */
    public static WatchState starting(String key, Position position, long announceFrom) {
        return new WatchState(key, position, false, null, announceFrom, null, null, null, null);
    }

    /** Sent to another position. The high-water mark stays, so nothing already seen is announced again. */
    public WatchState movedTo(Position to, boolean floor) {
        return new WatchState(
                key, to, floor, highWater, announceFrom, lastEventLedger, chainLedger, chainTime, polledAt);
    }

    public WatchState withTip(long tip) {
        return new WatchState(
                key, position, rewound, highWater, announceFrom, lastEventLedger, tip, chainTime, polledAt);
    }

    WatchState handedTo(String heir) {
        return new WatchState(
                heir, position, rewound, highWater, announceFrom, lastEventLedger, chainLedger, chainTime, polledAt);
    }

    /** After a page, of which {@code events} were new to this contract. Nothing moves backwards. */
    public WatchState after(EventPage page, List<RawEvent> events, Instant now) {
        EventId mark = highWater;
        Long lastLedger = lastEventLedger;
        for (RawEvent event : events) {
            mark = greater(mark, event.id());
            lastLedger = greater(lastLedger, event.ledger());
        }
        Position next = position.advanceTo(page.next());
        Long tip = greater(chainLedger, page.latestLedger());
        Instant time = greater(chainTime, page.chainTime());
        return new WatchState(key, next, false, mark, announceFrom, lastLedger, tip, time, now);
    }

    /** The present by the ledgers' own times, which this machine's clock need not agree with. */
    public Instant present(Instant now) {
        return chainTime == null || polledAt == null
                ? now
                : chainTime.plus(polledAt.isBefore(now) ? Duration.between(polledAt, now) : Duration.ZERO);
    }

    /** Ledgers between the position and the tip; null until both are known. */
    public @Nullable Long scanLag() {
        Long ledger = position.knownLedger();
        return ledger == null || chainLedger == null ? null : Long.valueOf(Math.max(0, chainLedger - ledger));
    }

    private static <T extends Comparable<T>> @Nullable T greater(@Nullable T a, @Nullable T b) {
        return a == null || (b != null && b.compareTo(a) > 0) ? b : a;
    }
}
