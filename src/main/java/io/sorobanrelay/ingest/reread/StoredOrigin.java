package io.sorobanrelay.ingest.reread;

import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.table.Table;
import java.util.List;

/** Sends one watch's stored events through the steps again. By default it changes no table and moves no position. */
interface StoredOrigin extends Origin {
    Track track();

    @Override
    default Kind kind() {
        return Kind.STORED;
    }

    @Override
    default List<Track> tracks() {
        return List.of(track());
    }

    @Override
    default List<Table> tables(Track its) {
        return List.of();
    }

    @Override
    default boolean admit(Commit commit, Share share) {
        return share.isCurrent();
    }

    @Override
    default void advance(Commit commit) {}
}
