package io.sorobanrelay.ingest.reread;

import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.table.Table;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The next stored events of one watch, for its readers that are behind and stand at one place.
 *
 * @param through the seq that they come to
 * @param told how many mended events chats have heard of
 */
record Rereading(Track track, List<Reader> readers, long through, AtomicInteger told, Runnable goOn)
        implements StoredOrigin {
    private static final Logger LOG = LoggerFactory.getLogger(Rereading.class);

    @Override
    public List<Table> tables(Track its) {
        return its.tables().stream()
                .filter(table -> readers.stream().anyMatch(table::isReadBy))
                .toList();
    }

    @Override
    public int announced() {
        return told.get();
    }

    @Override
    public boolean admit(Commit commit, Share share) {
        return share.isCurrent() && Readers.behind(commit.sql(), track.id()).containsAll(readers);
    }

    @Override
    public List<StoredEvent> unread(Share share, Reader reader) {
        return readers.contains(reader) ? share.rows() : List.of();
    }

    @Override
    public boolean findsFailures() {
        return readers.stream().anyMatch(reader -> reader.kind() == Reader.Kind.DECODING);
    }

    @Override
    public void advance(Commit commit) {
        if (commit.isWhole()) {
            Readers.advance(commit.sql(), readers.stream().map(Reader::id).toList(), through);
        }
    }

    @Override
    public void committed(Commit commit) {
        told.addAndGet(commit.announcements().announced());
        if (commit.isWhole()) {
            goOn.run();
        }
        if (findsFailures()
                && commit.shares().stream().anyMatch(share -> share.row().lastSeq() <= through)) {
            LOG.info(
                    "{}: its definition has changed, and its stored events have been read again",
                    track.watch().source());
        }
    }
}
