package io.sorobanrelay.store;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.DatabaseUrl;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The instance lock on PostgreSQL, held by a session of its own. A database restart releases it; should a second
 * instance then start, the epoch stops the first from writing.
 */
final class AdvisoryLock implements InstanceLock {
    private static final Logger LOG = LoggerFactory.getLogger(AdvisoryLock.class);

    private final Connection session;

    private AdvisoryLock(Connection session) {
        this.session = session;
    }

    static AdvisoryLock acquire(DatabaseUrl url) {
        Properties properties = new Properties();
        properties.putAll(Databases.driverProperties(url, 10));
        try {
            AdvisoryLock lock = new AdvisoryLock(DriverManager.getConnection(url.jdbcUrl(), properties));
            try (var statement = lock.session.createStatement();
                    ResultSet taken = statement.executeQuery(
                            "select pg_try_advisory_lock(hashtext('" + Databases.SCHEMA + "'))")) {
                if (taken.next() && taken.getBoolean(1)) {
                    return lock;
                }
            }
            lock.close();
            throw new OperatorError("another instance is already running on the database " + url);
        } catch (SQLException e) {
            throw new OperatorError("cannot use the database " + url + ": " + e.getMessage());
        }
    }

    @Override
    public void close() {
        try {
            session.close();
        } catch (SQLException e) {
            LOG.debug("the lock's session was already gone", e);
        }
    }
}
