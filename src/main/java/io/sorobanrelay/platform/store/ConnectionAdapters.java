package io.sorobanrelay.platform.store;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections that behave as a caller or a server needs them to. */
final class ConnectionAdapters {
    private static final String SET_SCHEMA =
            "select set_config('search_path', '" + Migrations.SCHEMA + "', true), " + Pool.withoutJit(true);
    private static final String PLAN_ANEW = "select set_config('plan_cache_mode', 'force_custom_plan', true)";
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
        Map<String, Replacement> known = Map.of("getParameterMetaData", (describe, none) -> SOME);
        Replacement prepare =
                (original, sql) -> replacing(PreparedStatement.class, (PreparedStatement) original.call(), known);
        return replacing(Connection.class, connection, Map.of("prepareStatement", prepare));
    }

    /**
     * PgBouncer refuses a schema at log-in, and may run each transaction in another session, which other programs use
     * too. So every transaction names the schema for itself: a lone statement does so in the same round trip.
     */
    static Connection throughPooler(Connection connection) {
        Replacement begin = (set, on) -> {
            set.call();
            if (on[0].equals(false)) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(SET_SCHEMA);
                }
            }
            return null;
        };
        Replacement prepareLone =
                (prepare, sql) -> connection.getAutoCommit() ? after(SET_SCHEMA, prepare, sql) : prepare.call();
        return replacing(Connection.class, connection, Map.of("setAutoCommit", begin, "prepareStatement", prepareLone));
    }

    /** For a session that plans each statement once: those that {@link Query#plannedForItsValues} marks are planned each time. */
    static Connection planningForValues(Connection connection) {
        Replacement prepare = (original, sql) ->
                sql[0].toString().startsWith(Query.FOR_ITS_VALUES) ? after(PLAN_ANEW, original, sql) : original.call();
        return replacing(Connection.class, connection, Map.of("prepareStatement", prepare));
    }

    /** Prepares a lone statement with a setting before it, in the same transaction and round trip. */
    private static PreparedStatement after(String setting, Callable<Object> prepare, Object[] sql) throws Exception {
        sql[0] = setting + "; " + sql[0];
        PreparedStatement both = (PreparedStatement) prepare.call();
        return replacing(PreparedStatement.class, both, Map.of("execute", (execute, none) -> {
            execute.call();
            return both.getMoreResults();
        }));
    }

    /**
     * Cancels a statement that is still open at the deadline. JDBC's own timeout stops no running query on SQLite, where
     * cancelling stops whatever the connection is running. So a deadline ends with the loan of the connection.
     */
    static Connection withDeadline(Connection connection, Duration deadline, ScheduledExecutorService timer) {
        Queue<Future<?>> deadlines = new ConcurrentLinkedQueue<>();
        Replacement prepare = (original, sql) -> {
            PreparedStatement statement = (PreparedStatement) original.call();
            Callable<Boolean> cancel = () -> {
                statement.cancel();
                return true;
            };
            deadlines.add(timer.schedule(cancel, deadline.toMillis(), TimeUnit.MILLISECONDS));
            return statement;
        };
        Replacement close = (original, none) -> {
            deadlines.forEach(pending -> pending.cancel(false));
            return original.call();
        };
        return replacing(Connection.class, connection, Map.of("prepareStatement", prepare, "close", close));
    }

    /** An open transaction whose borrower can roll it back, but not commit or close it. */
    static Connection lent(Connection transaction) {
        Replacement nothing = (original, arguments) -> null;
        return replacing(
                Connection.class, transaction, Map.of("commit", nothing, "setAutoCommit", nothing, "close", nothing));
    }

    /** Lends it out as if it were a pool. */
    static DataSource within(Connection transaction, DataSource pool) {
        return replacing(DataSource.class, pool, Map.of("getConnection", (original, none) -> lent(transaction)));
    }

    private interface Replacement {
        /** @param original calls the real method, with whatever {@code arguments} then holds */
        @Nullable
        Object answer(Callable<Object> original, Object[] arguments) throws Exception;
    }

    /** A JDBC object that differs from another in a few methods, where writing out the rest would take hundreds of lines. */
    private static <T> T replacing(Class<T> type, T target, Map<String, Replacement> byName) {
        return type.cast(Proxy.newProxyInstance(
                ConnectionAdapters.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        Replacement replacement = byName.get(method.getName());
                        return replacement == null
                                ? method.invoke(target, arguments)
                                : replacement.answer(() -> method.invoke(target, arguments), arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                }));
    }
}
