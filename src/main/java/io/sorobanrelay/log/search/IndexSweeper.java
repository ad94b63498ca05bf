package io.sorobanrelay.log.search;

import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.Writer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Deletes the segments of the search index whose events retention has deleted. The few events that it keeps, such as failed ones, are
 * indexed again, so that they hold no segment back.
 */
public final class IndexSweeper {
    /** A segment goes when at most one of so many of its rows is left. */
    private static final int SPARSE = 64;

    private static final int SEGMENTS_IN_A_TURN = 50;

    /** A search that began just before a segment's last rows were marked may still read the segment, so it is kept this much longer. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private final Writer writer;
    private final Clock clock;

    /** The count of prunings that the sweep under way began at, and the segment that it has come to. */
    private long prunings;

    private long after = Long.MAX_VALUE;

    public IndexSweeper(Writer writer, Clock clock) {
        this.writer = writer;
        this.clock = clock;
    }

    public void sweep() {
        Sql sql = writer.database();
        long latest = sql.one(Query.of("select prunings from control")).number("prunings");
        if (latest == 0) {
            return;
        }
        if (after == Long.MAX_VALUE && latest != prunings) {
            prunings = latest;
            after = 0;
        }
        String select = "select id, first_seq, last_seq, size from search_segments where ";
        List<Row> segments = sql.read(
                Query.of(select + "id > ? and goes_at is null order by id limit ?", after, SEGMENTS_IN_A_TURN));
        segments.forEach(this::condemnIfSparse);
        after = segments.size() < SEGMENTS_IN_A_TURN
                ? Long.MAX_VALUE
                : segments.get(SEGMENTS_IN_A_TURN - 1).number("id");
        for (Row gone : sql.read(Query.of(select + "goes_at <= ? limit ?", clock.instant(), SEGMENTS_IN_A_TURN))) {
            writer.run(locked -> {
                locked.write(parts(gone, 0).query("delete from search_parts", ""));
                locked.write(Query.of("delete from search_segments where id = ?", gone.number("id")));
            });
        }
    }

    private Where parts(Row segment, int first) {
        List<Long> parts = LongStream.rangeClosed(first, Segment.BUCKETS + segment.number("size") / Segment.BLOCK)
                .boxed()
                .toList();
        return new Where().oneOf(writer.database().dialect(), "part", parts).and("segment = ?", segment.number("id"));
    }

    private void condemnIfSparse(Row segment) {
        Sql sql = writer.database();
        long most = segment.number("size") / SPARSE;
        if (sql.exists(EventLog.ofAll()
                .and("seq between ? and ?", segment.number("first_seq"), segment.number("last_seq"))
                .query("select 1 from events", "order by seq limit 1 offset ?", most))) {
            return;
        }
        List<Long> seqs = sql.read(parts(segment, Segment.BUCKETS).query("select data from search_parts", "")).stream()
                .flatMap(block -> Segment.seqs(block.bytes("data")))
                .toList();
        Supplier<Where> left = () -> EventLog.ofAll().oneOf(sql.dialect(), "seq", seqs);
        long count = sql.one(left.get().query("select count(*) as n from events", ""))
                .number("n");
        if (count <= most) {
            writer.run(locked -> {
                locked.write(EventLog.markUnindexed(left.get(), true));
                locked.write(Query.of(
                        "update search_segments set goes_at = ? where id = ?",
                        clock.instant().plus(count == 0 ? Duration.ZERO : GRACE),
                        segment.number("id")));
            });
        }
    }
}
