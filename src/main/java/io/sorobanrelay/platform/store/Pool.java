package io.sorobanrelay.platform.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import io.sorobanrelay.platform.common.Host;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** One pool of connections. */
final class Pool extends HikariDataSource {
    static final ScheduledThreadPoolExecutor DEADLINES = deadlines();

    private final boolean throughPooler;
    private final @Nullable Duration deadline;

    /** Where a pool connects, and how. */
    record Target(String jdbcUrl, Map<String, String> properties, boolean throughPooler) {}

    /** @param deadline for each statement; null for none */
    Pool(String name, Target target, int size, Duration wait, @Nullable Duration deadline) {
        super(config(name, target, size, wait));
        this.throughPooler = target.throughPooler();
        this.deadline = deadline;
    }

    private static HikariConfig config(String name, Target target, int size, Duration wait) {
        HikariConfig pool = new HikariConfig();
        pool.setPoolName(name);
        pool.setJdbcUrl(target.jdbcUrl());
        target.properties().forEach(pool::addDataSourceProperty);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);
        if (target.jdbcUrl().startsWith("jdbc:postgresql:") && !target.throughPooler()) {
            pool.setConnectionInitSql("select " + withoutJit(false));
        }
        pool.setConnectionTimeout(wait.toMillis());
        pool.setValidationTimeout(1000);
        pool.setInitializationFailTimeout(-1);
        // A session stays read-only after its database no longer is, and after a full disk SQLite's driver believes in
        // a transaction that has ended.
        pool.setExceptionOverride(new SQLExceptionOverride() {
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException failure) {
                return SQLExceptionOverride.Override.MUST_EVICT;
            }
        });
        return pool;
    }

    /** PostgreSQL compiles a statement that looks dear, as a small one does without statistics, and that takes half a second each time. */
    static String withoutJit(boolean forOneTransaction) {
        return "set_config('jit', 'off', " + forOneTransaction + ")";
    }

    private static ScheduledThreadPoolExecutor deadlines() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Host.daemons("query-deadlines"));
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection =
                throughPooler ? ConnectionAdapters.throughPooler(super.getConnection()) : super.getConnection();
        return deadline == null ? connection : ConnectionAdapters.withDeadline(connection, deadline, DEADLINES);
    }
}
