package io.sorobanrelay.log;

import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that goes through a watch's events in the order stored, and how far it has come.
 *
 * @param version a digest of the definition that it reads by
 * @param seq up to which it has had every event, or {@link #LIVE}
 * @param keptUntil null unless an edit has set it aside
 */
public record Reader(
        long id,
        long watchId,
        Kind kind,
        String name,
        String version,
        long seq,
        @Nullable Instant keptUntil) {
    /**
     * The position of a reader that is up to date, and gets each event in the commit that stores it. The position never moves, so it
     * costs no write.
     */
    public static final long LIVE = Long.MAX_VALUE;

    public enum Kind {
        /** Gives each row the name and subject that today's definition finds, and notes which events fail. */
        DECODING,
        /** A version of a declared table. */
        TABLE,
        /** A version of the table behind an event's view. */
        EVENT_TABLE,
        /** A version of a table that a SQL query fills. It reads no event itself, and so has no position. */
        QUERY,
        /** The same, for a table whose rows are asked of the chain. */
        POLLED,
        /** Finds the contracts that a factory has named. The reader's name is the id of the watch that those contracts join. */
        DISCOVERY,
        /** Offers the events to another watch, whose id is its name, and is then deleted. */
        ADOPTION,
        /** Its name is the destination's key. */
        SINK,
        /** The search index, which reads every watch. */
        SEARCH;

        public boolean readsEvents() {
            return this != QUERY && this != POLLED;
        }
    }

    public static Reader of(Row row) {
        return new Reader(
                row.number("id"),
                row.number("watch"),
                Kind.valueOf(row.text("kind")),
                row.text("name"),
                row.text("version"),
                row.number("seq"),
                row.instantOrNull("kept_until"));
    }

    public boolean isLive() {
        return seq == LIVE;
    }

    public boolean isSetAside() {
        return keptUntil != null;
    }
}
