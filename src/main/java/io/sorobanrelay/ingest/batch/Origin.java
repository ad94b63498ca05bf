package io.sorobanrelay.ingest.batch;

import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.table.Table;
import java.util.List;

/** Where a batch was read. It decides for which watches the batch still holds, and moves its own position in the batch's commit. */
public interface Origin {
    enum Kind {
        /** A page at the watches' cursors. */
        LIVE,
        /** News from behind a cursor, for members that were away or have just joined. */
        LATE,
        /** Events from behind a cursor that are stored and not announced. */
        HISTORY,
        /** What was found by asking the chain for its present state. It moves no cursor and no mark. */
        READ,
        /** Events that are stored already, and are read again. */
        STORED
    }

    Kind kind();

    /** Each watch once. */
    List<Track> tracks();

    /** The tables to which this origin's events are applied. */
    default List<Table> tables(Track track) {
        return track.tables();
    }

    /** Whether an event is a repeat by the position alone. */
    default boolean hasRead(Entry entry) {
        return false;
    }

    /** How many events chats have heard of since this reading began, which counts towards their cap. */
    default int announced() {
        return 0;
    }

    /**
     * Says whether the commit takes a watch's share, which it may cut short first. It only reads.
     *
     * @param commit which has the shares of the watch's factories already
     */
    boolean admit(Commit commit, Share share);

    /** The share's events that this reader has yet to get. */
    default List<StoredEvent> unread(Share share, Reader reader) {
        return reader.isLive() ? share.added() : List.of();
    }

    /** Whether it is to find out which stored events have come to fail. */
    default boolean findsFailures() {
        return false;
    }

    /** Whether it is there to try failed events again, and does not only pass them. */
    default boolean retries() {
        return false;
    }

    /** True if the events are being processed again because facts that they lacked have arrived. */
    default boolean settles() {
        return false;
    }

    /** Records how far it has been read, for the shares that the commit has taken. */
    void advance(Commit commit);

    /** Once the transaction has committed. */
    default void committed(Commit commit) {}
}
