package io.sorobanrelay.platform.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.store.sqlite.SqliteConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One pool of connections. */
final class Pool extends HikariDataSource {
    static final ScheduledThreadPoolExecutor DEADLINES = deadlines();

    /**
     * For the API, most of whose queries are written to fit one index whatever their values. Planning one takes longer than running it. A plan
     * for the average value could gather a bitmap of all its rows and sort them, which is ruinous for the busiest value.
     */
    private static final String PLANNED_ONCE =
            "set_config('plan_cache_mode', 'force_generic_plan', false), set_config('enable_bitmapscan', 'off', false)";

    private final boolean throughPooler;
    private final boolean plansOnce;
    private final @Nullable Duration deadline;

    /** Where a pool connects, and how. */
    record Target(String jdbcUrl, Map<String, String> properties, boolean throughPooler) {}

    /** @param deadline for each statement; null for none */
    Pool(String name, Target target, int size, Duration wait, @Nullable Duration deadline) {
        super(config(name, target, size, wait, deadline));
        this.throughPooler = target.throughPooler();
        this.plansOnce = deadline != null && !throughPooler && !target.jdbcUrl().startsWith(SqliteConnection.SCHEME);
        this.deadline = deadline;
    }

    private static HikariConfig config(
            String name, Target target, int size, Duration wait, @Nullable Duration deadline) {
        HikariConfig pool = new HikariConfig();
        pool.setPoolName(name);
        if (target.jdbcUrl().startsWith(SqliteConnection.SCHEME)) {
            pool.setDataSource(SqliteConnection.source(target.jdbcUrl(), target.properties()));
        } else {
            pool.setJdbcUrl(target.jdbcUrl());
            target.properties().forEach(pool::addDataSourceProperty);
            pool.setConnectionInitSql(
                    target.throughPooler()
                            ? null
                            : "select " + withoutJit(false) + (deadline == null ? "" : ", " + PLANNED_ONCE));
        }
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);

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
        // A task wakes the timer's thread if it is the next that is due. With this one always sooner, no query's
        // deadline is.
        var unused = timer.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.SECONDS);
        return timer;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        if (throughPooler) {
            connection = ConnectionAdapters.throughPooler(connection);
        } else if (plansOnce) {
            connection = ConnectionAdapters.planningForValues(connection);
        }
        return deadline == null ? connection : ConnectionAdapters.withDeadline(connection, deadline, DEADLINES);
    }
}
