package io.sorobanrelay.store;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.stellar.Network;

/** The control row: the network, the epoch of the instance that may write, and the counter behind {@code seq}. */
public final class ControlTable {
    /** A condition with one parameter, an epoch. It is false for an instance that another has replaced. */
    static final String HOLDS_EPOCH = "(select epoch from control) = ?";

    private ControlTable() {}

    /** Takes over from every earlier instance, and gives the new epoch. */
    public static long takeOver(Sql sql) {
        return sql.write(Query.of("update control set epoch = epoch + 1 returning epoch"))
                .get(0)
                .number("epoch");
    }

    /** Locks the row and reserves seq numbers up to the {@code last_seq} returned. No row comes back to an old epoch. */
    public static Query reserve(long epoch, int events) {
        return Query.of("update control set last_seq = last_seq + ? where epoch = ? returning last_seq", events, epoch);
    }

    /** Makes a tool's transaction wait for, and hold off, a page's. */
    public static void lock(Sql transaction) {
        transaction.write(Query.of("update control set id = 1"));
    }

    /** Refuses a database that holds another network's data. */
    public static void checkNetwork(Sql sql, Network network) {
        String stored = sql.read(Query.of("select network from control")).get(0).textOrNull("network");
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
}
