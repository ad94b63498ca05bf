package io.sorobanrelay.platform.store;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.platform.common.OperatorError;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The control row: the network, the epoch of the instance that may write, and the counter behind {@code seq}. */
public final class ControlTable {
    /** A condition with one parameter, an epoch. It is false for an instance that another has replaced. */
    public static final String HOLDS_EPOCH = "(select epoch from control) = ?";

    private ControlTable() {}

    /** Locks the row. No row comes back to a leader of an old epoch. */
    static Query locking(Dialect dialect, @Nullable Long epoch) {
        return new Where()
                .and("id = 1" + underLock(dialect))
                .ifGiven("epoch = ?", epoch)
                .query("", "returning 1")
                .within(
                        "update control set stamp = ?",
                        "",
                        ThreadLocalRandom.current().nextLong());
    }

    /** Reserves seq numbers, and gives the first. */
    public static long reserve(Locked transaction, int count) {
        Query more = Query.of("update control set last_seq = last_seq + ? returning last_seq", count);
        return transaction.write(more).get(0).number("last_seq") - count + 1;
    }

    /** The same for the ids of firings. */
    public static long reserveFirings(Locked transaction, long count) {
        Query more = Query.of("update control set last_firing = last_firing + ? returning last_firing", count);
        return transaction.write(more).get(0).number("last_firing") - count + 1;
    }

    /** Changes with every transaction that locks the row. It is random, since a restored database would give a count out again. */
    public static long stamp(Sql sql) {
        return sql.readShared(Query.of("select stamp from control")).get(0).number("stamp");
    }

    public static long lastSeq(Sql sql) {
        return row(sql, "last_seq").number("last_seq");
    }

    /** Begins a transaction that only the leader may commit. */
    public static Locked lockAsLeader(Sql transaction, long epoch) {
        return locked(transaction, transaction.write(locking(transaction.dialect(), epoch)));
    }

    /** @param rows what {@link Writer#lock} gave in this transaction */
    public static Locked locked(Sql transaction, List<?> rows) {
        if (rows.isEmpty()) {
            throw new IllegalStateException("another instance has taken over this database");
        }
        return new Locked(transaction);
    }

    /** Makes a tool's transaction wait for, and hold off, a page's. */
    public static Locked lock(Sql transaction) {
        return locked(transaction, transaction.write(locking(transaction.dialect(), null)));
    }

    /**
     * A condition that has the server end a transaction whose client has frozen, before that client's lease runs out. It
     * must come before the wait for the row: one that waited while the epoch changed returns nothing, yet keeps the lock.
     *
     * <p>It also keeps the planner to indexes. A table that a backfill is filling has no statistics, and a plan that scans it while
     * it is small would be kept.
     */
    private static String underLock(Dialect dialect) {
        return dialect == Dialect.SQLITE
                ? ""
                : " and set_config('idle_in_transaction_session_timeout', '" + Lease.IDLE_LIMIT.toMillis()
                        + "', true) || set_config('enable_seqscan', 'off', true) <> ''";
    }

    /** Any event up to here may be gone. */
    public static Query markReset() {
        return Query.of("update control set pruned_seq = last_seq");
    }

    public static Query countPruning() {
        return Query.of("update control set prunings = prunings + 1");
    }

    public static boolean isPaused(Sql sql) {
        return row(sql, "paused").flag("paused");
    }

    public static Query setPaused(boolean paused) {
        return Query.of("update control set paused = ?", paused);
    }

    /** Refuses a database that holds another network's data. */
    public static void checkNetwork(Sql sql, Network network) {
        String stored = row(sql, "network").textOrNull("network");
        if (stored != null && !stored.equals(network.passphrase())) {
            throw new OperatorError(
                    "the database holds data of the network \"" + stored + "\", but the settings name \""
                            + network.passphrase() + "\". Use another DATA_DIR or DATABASE_URL for each network.");
        }
    }

    /** Called only once the RPC has confirmed the network, so that a mistyped passphrase is never recorded. */
    public static void recordNetwork(Sql sql, Network network) {
        sql.write(Query.of("update control set network = ? where network is null", network.passphrase()));
        checkNetwork(sql, network);
    }

    private static Row row(Sql sql, String column) {
        return sql.read(Query.of("select " + column + " from control")).get(0);
    }
}
