package io.sorobanrelay.store;

import io.sorobanrelay.common.OperatorError;
import java.time.Duration;
import java.util.List;

/**
 * The right to write as leader: an epoch in the control row. On PostgreSQL it must be renewed, by the server's clock, or
 * another instance takes the next epoch. On SQLite the instance lock already admits only one.
 */
public final class Lease {
    public static final Duration TERM = Duration.ofSeconds(6);
    static final Duration IDLE_LIMIT = Duration.ofSeconds(5);

    /** When the statement was sent, so that a renewal which waited behind a frozen transaction gains nothing by it. */
    private static final String NOW = "cast(extract(epoch from now()) * 1000 as bigint)";

    /** The idle limit misses a client that froze halfway through sending a statement. */
    private static final Query EVICT = Query.of("""
select pg_terminate_backend(pid) from pg_stat_activity
where datname = current_database() and wait_event_type = 'Client' and xact_start < now() - ? * interval '1 ms'
and pid in (select pid from pg_locks where relation = 'control'::regclass and mode = 'RowExclusiveLock')
and (select lease_until from control) <
""" + NOW, IDLE_LIMIT.toMillis());

    private final Database database;
    private volatile long epoch = -1;
    private volatile long renewedAtNanos;
    private boolean released;

    public Lease(Database database) {
        this.database = database;
    }

    /** The last epoch that this instance held, or -1. */
    public long epoch() {
        return epoch;
    }

    /** Renews the lease, or takes it if it has run out. Says whether this instance holds it. */
    public synchronized boolean claim() {
        if (released) {
            return false;
        }
        if (database.dialect() == Dialect.SQLITE) {
            return epoch > 0
                    || took(database.writeLease(Query.of("update control set epoch = epoch + 1 returning epoch")));
        }
        long asked = System.nanoTime();
        String until = "lease_until = " + NOW + " + " + TERM.toMillis();
        if (epoch < 0
                || !took(database.writeLease(
                        Query.of("update control set " + until + " where epoch = ? returning epoch", epoch)))) {
            epoch = -1;
            database.writeLease(EVICT);
            if (!took(database.writeLease(Query.of("update control set epoch = epoch + 1, " + until
                    + " where id in (select id from control where lease_until < " + NOW
                    + " for update skip locked) returning epoch")))) {
                return false;
            }
        }
        renewedAtNanos = asked;
        return true;
    }

    private boolean took(List<Row> rows) {
        rows.forEach(row -> epoch = row.number("epoch"));
        return !rows.isEmpty();
    }

    /** Whether no other instance can have taken over yet. */
    public boolean isFresh() {
        return epoch > 0
                && (database.dialect() == Dialect.SQLITE || System.nanoTime() - renewedAtNanos < TERM.toNanos());
    }

    /** Lets a standby take over at once. This instance claims nothing afterwards. */
    public synchronized void release() {
        released = true;
        if (epoch > 0 && database.dialect() == Dialect.POSTGRESQL) {
            database.writeLease(Query.of("update control set lease_until = 0 where epoch = ?", epoch));
        }
    }

    /** Begins a tool's transaction that must not overlap a leader's term, and ends the term of one that is frozen. */
    public static void requireVacant(Sql transaction) {
        ControlTable.lock(transaction);
        String vacant = transaction.dialect() == Dialect.SQLITE ? "" : " where lease_until < " + NOW;
        if (transaction
                .write(Query.of("update control set epoch = epoch + 1" + vacant + " returning epoch"))
                .isEmpty()) {
            throw new OperatorError("an instance is running on this database; stop them all first");
        }
    }
}
