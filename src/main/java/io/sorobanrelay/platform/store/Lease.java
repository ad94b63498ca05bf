package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.OperatorError;
import java.time.Duration;

/**
 * The right to write as leader: an epoch in the control row. On PostgreSQL it must be renewed, by the server's clock, or
 * another instance takes the next epoch. On SQLite the instance lock already admits only one.
 */
public final class Lease {
    public static final Duration TERM = Duration.ofSeconds(6);

    static final Duration IDLE_LIMIT = Duration.ofSeconds(5);

    /** When the statement was sent, so that a renewal which had to wait gains nothing by it. */
    private static final String NOW = Dialect.POSTGRESQL.now();

    private static final String RENEWED = "until = " + NOW + " + " + TERM.toMillis();

    /** One that ends further off than any term was written before the server's clock was set back. */
    private static final String RUN_OUT = "until not between " + NOW + " and "
            + NOW.replace("now()", "clock_timestamp()") + " + " + 2 * TERM.toMillis();

    /** The idle limit misses a client that froze halfway through sending a statement. */
    private static final String EVICT = """
            select pg_terminate_backend(pid) from pg_stat_activity
            where datname = current_database() and wait_event_type = 'Client'
            and pid in (select pid from pg_locks where relation = cast('#.control' as regclass) and mode = 'RowExclusiveLock')
            and\s""".replace("#", Migrations.SCHEMA);

    private static final Query EVICT_LEADER = Query.of(
            EVICT + "xact_start < now() - ? * interval '1 ms' and exists (select 1 from lease where " + RUN_OUT + ")",
            IDLE_LIMIT.toMillis());

    private static final String RENEW =
            "update lease set " + RENEWED + " where epoch = ? and " + ControlTable.HOLDS_EPOCH + " returning epoch";

    private static final Query TAKE =
            Query.of("with vacant as (select 1 from control, lease where " + RUN_OUT + " for update skip locked),"
                    + " next as (update control set epoch = epoch + 1 where exists (select 1 from vacant) returning epoch)"
                    + " update lease set epoch = next.epoch, " + RENEWED + " from next returning lease.epoch");

    private final Database database;
    private volatile long epoch = -1;
    private volatile long renewedAtNanos;
    private long terms;
    private boolean released;

    public Lease(Database database) {
        this.database = database;
    }

    /** The last epoch that this instance held, or -1. */
    public long epoch() {
        return epoch;
    }

    /** How often this instance has taken the lease. An epoch can come twice from a database that went back in time. */
    public synchronized long terms() {
        return terms;
    }

    /** Renews the lease, or takes it if it has run out. Says whether this instance holds it. */
    public synchronized boolean claim() {
        if (released) {
            return false;
        }
        if (database.dialect() == Dialect.SQLITE) {
            return epoch > 0 || took(Query.of("update control set epoch = epoch + 1 returning epoch"));
        }
        long asked = System.nanoTime();
        if (epoch < 0 || database.forLease(Query.of(RENEW, epoch, epoch)).isEmpty()) {
            epoch = -1;
            database.forLease(EVICT_LEADER);
            if (!took(TAKE)) {
                return false;
            }
        }
        renewedAtNanos = asked;
        return true;
    }

    private boolean took(Query take) {
        for (Row row : database.forLease(take)) {
            epoch = row.number("epoch");
            terms++;
        }
        return epoch > 0;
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
            database.forLease(Query.of("update lease set until = 0 where epoch = ?", epoch));
        }
    }

    /** Ends any transaction, a tool's too, that has the control row and has been stuck in one statement for want of its client. */
    public static void evictFrozen(Database database) {
        if (database.dialect() == Dialect.POSTGRESQL) {
            database.read(Query.of(EVICT + "state_change < now() - ? * interval '1 ms'", 2 * IDLE_LIMIT.toMillis()));
        }
    }

    /** For a tool's transaction that must not overlap a leader's term. */
    public static void requireVacant(Locked transaction) {
        if (!isVacant(transaction)) {
            throw new OperatorError("an instance is running on this database; stop them all first");
        }
    }

    /** Says whether no instance leads, and if so ends the term of one that is frozen. On SQLite the caller must hold the instance lock. */
    public static boolean isVacant(Locked transaction) {
        boolean vacant = transaction.dialect() == Dialect.SQLITE || !isHeld(transaction, Migrations.VERSION);
        if (vacant) {
            transaction.write(Query.of("update control set epoch = epoch + 1"));
        }
        return vacant;
    }

    /** Whether an instance leads on PostgreSQL. If none does, none can begin to until the transaction ends. */
    static boolean isHeld(Sql transaction, long schemaVersion) {
        transaction.write(Query.of("select 1 from control for update"));
        String lease = schemaVersion == 1 ? "(select lease_until as until from control) lease" : "lease";
        return transaction
                .write(Query.of("select 1 from " + lease + " where " + RUN_OUT + " for update"))
                .isEmpty();
    }
}
