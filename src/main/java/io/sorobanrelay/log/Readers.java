package io.sorobanrelay.log;

import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The position of every {@link Reader}. Retention deletes no event that one of them has yet to have. */
public final class Readers {
    /** Later than any time, for a reader that retention is to wait for however long it is set aside. */
    public static final Instant FOR_GOOD = Instant.ofEpochMilli(Long.MAX_VALUE);

    private static final String LAST_SEQ = "(select last_seq from watches w where w.id = readers.watch)";

    /** A sink has no event before it has acknowledged it, and an adoption ends when it has caught up. */
    private static final String CAN_BE_LIVE = "kind in ('DECODING', 'TABLE', 'EVENT_TABLE', 'DISCOVERY')";

    private Readers() {}

    public static List<Reader> of(Sql sql, long watchId, Reader.Kind kind) {
        return select(sql, new Where().and("watch = ? and kind = ?", watchId, kind.name()));
    }

    public static List<Reader> all(Sql sql, Reader.Kind kind) {
        return select(sql, new Where().and("kind = ?", kind.name()));
    }

    /** Those of any watch that work for the watch with this id. */
    public static List<Reader> serving(Sql sql, long watchId, Reader.Kind kind) {
        return select(sql, new Where().and("kind = ? and name = ?", kind.name(), Long.toString(watchId)));
    }

    /** The readers that have stored events to catch up on, for one watch or for all. */
    public static List<Reader> behind(Sql sql, @Nullable Long watchId) {
        return select(
                sql,
                new Where()
                        .ifGiven("watch = ?", watchId)
                        .and(
                                "kept_until is null and seq < ? and (kind = 'ADOPTION' or " + CAN_BE_LIVE + ")",
                                Reader.LIVE));
    }

    private static List<Reader> select(Sql sql, Where where) {
        return sql.read(where.query("select * from readers", "order by id")).stream()
                .map(Reader::of)
                .toList();
    }

    /** It begins before the watch's first event. Gives its id. */
    public static long add(Locked sql, long watchId, Reader.Kind kind, String name, String version) {
        long id = sql.nextId("readers");
        sql.write(Query.of(
                "insert into readers (id, watch, kind, name, version, seq) values (?, ?, ?, ?, ?, 0)",
                id,
                watchId,
                kind.name(),
                name,
                version));
        resume(sql, id, version);
        return id;
    }

    /** Has it go on from its position. */
    public static void resume(Locked sql, long id, String version) {
        sql.write(Query.of("update readers set kept_until = null, version = ? where id = ?", version, id));
        sql.write(liveIfCaughtUp(new Where().and("id = ?", id)));
    }

    /** Has it go through every event again. */
    public static void restart(Locked sql, long id, String version) {
        sql.write(Query.of("update readers set seq = 0 where id = ?", id));
        resume(sql, id, version);
    }

    /** For readers that have had every event up to this seq. */
    public static void advance(Locked sql, Collection<Long> ids, long seq) {
        Supplier<Where> theirs = () -> new Where().oneOf(sql.dialect(), "id", ids);
        sql.write(theirs.get().and("seq < ?", seq).query("update readers set seq = " + seq, ""));
        sql.write(liveIfCaughtUp(theirs.get()));
    }

    private static Query liveIfCaughtUp(Where readers) {
        return readers.and(CAN_BE_LIVE + " and seq >= " + LAST_SEQ)
                .query("update readers set seq = " + Reader.LIVE, "");
    }

    /** Stops the readers at their positions, and keeps them until the given time. A reader that is already stopped keeps its earlier deadline. */
    public static void setAside(Locked sql, Where readers, Instant until) {
        sql.write(readers.and("(kept_until is null or kept_until > ?)", until)
                .query(
                        "update readers set kept_until = " + until.toEpochMilli() + ", seq = case when seq = "
                                + Reader.LIVE + " then " + LAST_SEQ + " else seq end",
                        ""));
    }

    public static void setAside(Locked sql, long id, Instant until) {
        setAside(sql, new Where().and("id = ?", id), until);
    }

    /** Has retention wait for a reader that is set aside, until a time that may be later than before. */
    public static Query keep(long id, Instant until) {
        return Query.of("update readers set kept_until = ? where id = ? and kept_until is not null", until, id);
    }

    /** No definition has this version, so the next one to be put in force replaces them. */
    public static Query outdate(long watchId, Reader.Kind kind) {
        return Query.of("update readers set version = '' where watch = ? and kind = ?", watchId, kind.name());
    }

    public static Query delete(long id) {
        return Query.of("delete from readers where id = ?", id);
    }

    /** The greatest seq that retention may delete of a watch. */
    public static long slowest(Sql sql, long watchId, Instant now) {
        return sql.one(Query.of(
                        "select coalesce(min(seq), ?) as seq from readers where watch = ? and kind not in ('QUERY', 'POLLED') and (kept_until is null or kept_until > ?)",
                        Reader.LIVE,
                        watchId,
                        now))
                .number("seq");
    }

    /** Saves a position outside a locked transaction. No row comes back to a leader that another has replaced. */
    public static Query save(long epoch, long id, long seq) {
        return Query.of(
                "update readers set seq = ? where id = ? and " + ControlTable.HOLDS_EPOCH + " returning 1",
                seq,
                id,
                epoch);
    }
}
