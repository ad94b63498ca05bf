package io.sorobanrelay.store;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** Connections that behave as a caller or a server needs them to. */
final class ConnectionAdapters {
    private static final String SET_SCHEMA = "select set_config('search_path', '" + Migrations.SCHEMA + "', true)";
    private static final ParameterMetaData SOME = (ParameterMetaData) Proxy.newProxyInstance(
            ConnectionAdapters.class.getClassLoader(),
            new Class<?>[] {ParameterMetaData.class},
            (self, method, arguments) -> 1);

    private ConnectionAdapters() {}

    /**
     * camel-jdbc asks each statement how many parameters it has. On PostgreSQL that is a round trip which also discards the
     * prepared plan, and the answer is not used here, so this connection's statements give one without asking.
     */
    static Connection undescribed(Connection connection) {
        return Overrides.of(
                Connection.class,
                connection,
                Map.of(
                        "prepareStatement",
                        (prepare, sql) -> Overrides.of(
                                PreparedStatement.class,
                                (PreparedStatement) prepare.call(),
                                Map.of("getParameterMetaData", (describe, none) -> SOME))));
    }

    /**
     * PgBouncer refuses a schema at log-in, and may run each transaction in another session, which other programs use
     * too. So every transaction names the schema for itself: a lone statement does so in the same round trip.
     */
    static Connection throughPooler(Connection connection) {
        Overrides.Method begin = (set, on) -> {
            set.call();
            if (on[0].equals(false)) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(SET_SCHEMA);
                }
            }
            return null;
        };
        Overrides.Method prepareLone = (prepare, sql) -> {
            if (!connection.getAutoCommit()) {
                return prepare.call();
            }
            sql[0] = SET_SCHEMA + "; " + sql[0];
            PreparedStatement both = (PreparedStatement) prepare.call();
            return Overrides.of(PreparedStatement.class, both, Map.of("execute", (execute, none) -> {
                execute.call();
                return both.getMoreResults();
            }));
        };
        return Overrides.of(
                Connection.class, connection, Map.of("setAutoCommit", begin, "prepareStatement", prepareLone));
    }

    /** Cancels a statement that is still open at the deadline. JDBC's own timeout stops no running query on SQLite. */
    static Connection withDeadline(Connection connection, Duration deadline, ScheduledExecutorService timer) {
        return Overrides.of(Connection.class, connection, Map.of("prepareStatement", (prepare, sql) -> {
            PreparedStatement statement = (PreparedStatement) prepare.call();
            Future<Boolean> cancel = timer.schedule(
                    () -> {
                        statement.cancel();
                        return true;
                    },
                    deadline.toMillis(),
                    TimeUnit.MILLISECONDS);
            return Overrides.of(PreparedStatement.class, statement, Map.of("close", (close, none) -> {
                cancel.cancel(false);
                return close.call();
            }));
        }));
    }

    /** Lends out one open transaction as if it were a pool. Borrowers can roll it back, but not commit or close it. */
    static DataSource within(Connection transaction, DataSource pool) {
        Overrides.Method nothing = (original, arguments) -> null;
        Connection lent = Overrides.of(
                Connection.class, transaction, Map.of("commit", nothing, "setAutoCommit", nothing, "close", nothing));
        return Overrides.of(DataSource.class, pool, Map.of("getConnection", (original, none) -> lent));
    }
}
