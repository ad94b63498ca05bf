package io.sorobanrelay.delivery.outbox;

import static io.sorobanrelay.platform.store.ControlTable.HOLDS_EPOCH;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Turn;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue of undelivered messages. The sender's reads and writes carry its epoch. */
public final class OutboxTable {
    /**
     * One queue, by two parameters that are the same. With a plain equals, PostgreSQL may get its order from the primary
     * key, and pass over every other destination's backlog on the way.
     */
    private static final String QUEUE = " from outbox where destination between ? and ? and dead_at is null";

    private static final String IN_ORDER = " order by destination, id";

    /** Spelt as the index by watch has it, which no other spelling fits. */
    private static final String WAITS = "coalesce(dead_at, -1) < 0";

    private static final String BY_WATCH = " from outbox where " + WAITS;

    private static final String TURNS =
            "(select watch || ' ' || alert" + BY_WATCH + " and destination = ? order by watch#, alert# limit 1)";

    private OutboxTable() {}

    /** It is written with the control row locked, so that id order is commit order. */
    public static Query enqueue(Dialect dialect, List<OutboxMessage> messages, Instant now) {
        return new BulkWrite<OutboxMessage>("outbox")
                .column("destination", "text", OutboxMessage::destination)
                .column("watch", "integer", OutboxMessage::watchId)
                .column("contract_id", "text", OutboxMessage::contractId)
                .column("event_id", "text", OutboxMessage::eventId)
                .column("event_name", "text", OutboxMessage::eventName)
                .column("ledger", "bigint", OutboxMessage::ledger)
                .column("closed_at", "bigint", OutboxMessage::closedAt)
                .column("body", "text", OutboxMessage::body)
                .column("link", "text", OutboxMessage::link)
                .column("silent", "boolean", OutboxMessage::silent)
                .column("alert", "text", OutboxMessage::alert)
                .column("queued_at", "bigint", message -> now)
                .query(dialect, messages, "");
    }

    /** Drops all of a destination's messages, the dead too. */
    public static List<Query> discard(String destination) {
        return Stream.of("null", "not null")
                .map(dead -> Query.of("delete from outbox where destination = ? and dead_at is " + dead, destination))
                .toList();
    }

    /** For each {@code destination}: how many are {@code waiting}, the {@code oldest} of them, how many are {@code dead}, how many of those have died {@code in_a_row} since its last delivery, and the errors of the first that waits and of the last to die. */
    public static Query summary() {
        return Query.of("""
                select destination, sum(waiting) as waiting, sum(dead) as dead, sum(in_a_row) as in_a_row,
                    (select queued_at from outbox o where o.destination between t.destination and t.destination and dead_at is null
                        order by o.destination, o.id limit 1) as oldest,
                    (select last_error from outbox o where o.destination between t.destination and t.destination and dead_at is null
                        order by o.destination, o.id limit 1) as waiting_error,
                    (select last_error from outbox o where o.destination = t.destination and dead_at is not null
                        order by o.dead_at desc, o.id desc limit 1) as dead_error
                from (select destination, count(*) as waiting, 0 as dead, 0 as in_a_row from outbox where dead_at is null group by destination
                    union all select destination, 0, count(*), sum(case when outlived then 0 else 1 end) from outbox where dead_at is not null group by destination) t
                group by destination""");
    }

    /** What an earlier leader left of one queue: whether its first message has {@code failed}, a wait that it is {@code held} for, when that message was queued ({@code held_since}), and whether it {@code has_dead} letters. */
    public static Query leftOver(String destination) {
        String sql = "select (select last_error" + QUEUE + IN_ORDER + " limit 1) is not null as failed,"
                + " (select max(hold_until) from outbox where destination = ? and hold_until is not null) as held,"
                + " (select max(queued_at) from outbox where destination = ? and hold_until is not null) as held_since,"
                + " exists (select 1 from outbox where destination = ? and dead_at is not null) as has_dead";
        return Query.of(sql, destination, destination, destination, destination, destination);
    }

    /** The front of one queue. Each row also says where the chat has {@code moved_to}, whether it is {@code crowded}, and whether it is {@code shared} by several turns. */
    public static Query front(long epoch, String key, Instant since, int limit, int crowdedAbove) {
        String waiting = QUEUE + " and queued_at >= ?";
        String sql = "select *, (select moved_to from chat_moves where destination = ?) as moved_to, (select 1"
                + waiting + IN_ORDER + " limit 1 offset ?) is not null as crowded, " + TURNS.replace("#", "") + " <> "
                + TURNS.replace("#", " desc") + " as shared" + waiting + " and " + HOLDS_EPOCH
                + IN_ORDER + " limit ?";
        return Query.of(sql, key, key, key, since, crowdedAbove, key, key, key, key, since, epoch, limit);
    }

    /** The messages queued just after {@code sent}. If PostgreSQL is told the limit, it may underestimate the queue and sort all of it. */
    static Query after(long epoch, OutboxRow sent, Instant since, int limit) {
        String sql = "select * from outbox where dead_at is null and (destination, id) > (?, ?) and destination <= ?"
                + " and queued_at >= ? and " + HOLDS_EPOCH + IN_ORDER + " limit (select " + limit + ")";
        String key = sent.message().destination();
        return Query.of(sql, key, sent.id(), key, since, epoch);
    }

    /** One queue by turn, from the one after this. */
    public static Query ofTurnsAfter(Turn turn, String destination, Instant queuedSince, int limit) {
        String sql = "select *" + BY_WATCH + " and destination = ? and (watch, alert) > (?, ?) and queued_at >= ?";
        return Query.of(
                sql + " order by watch, alert, id limit ?",
                destination,
                turn.watchId(),
                turn.alert(),
                queuedSince,
                limit);
    }

    /** Returns a row for each that it has deleted. */
    public static Query delivered(long epoch, List<Long> ids) {
        return Query.with(
                "delete from outbox where " + HOLDS_EPOCH + " and id in (" + Query.marks(ids.size())
                        + ") returning destination, dead_at",
                Stream.concat(Stream.of(epoch), ids.stream()).toList());
    }

    /** The destination has taken a message after all its dead letters. */
    static Query outlived(long epoch, String destination) {
        return Query.of(
                "update outbox set outlived = true where destination = ? and dead_at is not null and not outlived and "
                        + HOLDS_EPOCH,
                destination,
                epoch);
    }

    /** A failure that is the destination's fault, and so costs the message nothing. */
    public static Query postponed(long epoch, long id, String reason, @Nullable Instant holdUntil) {
        return change(epoch, id, "hold_until = cast(? as bigint)", holdUntil, reason);
    }

    public static Query madePlain(long epoch, long id, String reason) {
        return change(epoch, id, "plain = ?", true, reason);
    }

    /** Spends an attempt. With {@code deadAt} it was the last. */
    public static Query rejected(long epoch, long id, String reason, @Nullable Instant deadAt) {
        return change(epoch, id, "attempts = attempts + 1, dead_at = cast(? as bigint)", deadAt, reason);
    }

    private static Query change(long epoch, long id, String assignment, @Nullable Object value, String reason) {
        String sql = "update outbox set " + assignment + ", last_error = ? where id = ? and dead_at is null and ";
        return Query.of(sql + HOLDS_EPOCH, value, reason, id, epoch);
    }

    public static Query chatMoved(long epoch, String destination, String movedTo) {
        String sql = "insert into chat_moves (destination, moved_to) select ?, ? where " + HOLDS_EPOCH
                + " on conflict (destination) do update set moved_to = excluded.moved_to";
        return Query.of(sql, destination, movedTo, epoch);
    }

    /** Turns those of a queue's first messages that were queued before the cut-off into dead letters, and returns a row for each. */
    public static Query expire(
            long epoch, String destination, Instant queuedBefore, int limit, String reason, Instant now) {
        String sql =
                "update outbox set dead_at = ?, hold_until = null, last_error = ? || coalesce('; last error: ' || last_error, '')"
                        + " where queued_at < ? and id in (select id" + QUEUE + IN_ORDER + " limit ?) and "
                        + HOLDS_EPOCH + " returning id";
        return Query.of(sql, now, reason, queuedBefore, destination, destination, limit, epoch);
    }

    /** Deletes some of a destination's dead letters that are older than the newest few, and returns a row for each. */
    public static Query trimDead(long epoch, String destination, int keep, int limit) {
        String oldest =
                "select id from outbox where destination = ? and dead_at is not null order by dead_at desc, id desc limit ? offset ?";
        String sql = "delete from outbox where " + HOLDS_EPOCH + " and id in (" + oldest + ") returning id";
        return Query.of(sql, epoch, destination, limit, keep);
    }

    /** Drops a watch's waiting messages up to an event, which another program has sent. */
    public static Query sentElsewhere(long watchId, String destination, EventId through) {
        String sql = "delete" + BY_WATCH + " and destination = ? and watch = ?";
        return Query.of(sql + " and event_id between '0' and ?", destination, watchId, through.toString());
    }

    /** The event id and ledger of a watch's oldest waiting message, if there is one. */
    public static Query oldestWaiting(long watchId) {
        return Query.of(
                "select event_id, ledger from outbox where watch = ? and dead_at is null order by ledger, event_id limit 1",
                watchId);
    }

    /** Hands a watch's waiting and dead messages to another destination, and returns a row for each. */
    public static Query readdress(long watchId, String from, String to) {
        String sql =
                "update outbox set destination = ?, hold_until = null, outlived = dead_at is not null where watch = ? and destination = ?";
        return Query.of(sql + " returning id", to, watchId, from);
    }

    /** Turns a watch's messages that wait for one destination into dead letters, and returns a row for each. */
    public static Query abandon(long watchId, String destination, String reason, Instant now) {
        String sql =
                "update outbox set dead_at = ?, last_error = ?, outlived = true where watch = ? and destination = ?";
        return Query.of(sql + " and " + WAITS + " returning id", now, reason, watchId, destination);
    }

    /** Moves queued messages to the watch that replaces an ended watch, so that old and new messages stay in order. */
    public static Query handOn(long watchId, long heir) {
        return Query.of("update outbox set watch = ? where watch = ?", heir, watchId);
    }
}
