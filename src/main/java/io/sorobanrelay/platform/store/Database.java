package io.sorobanrelay.platform.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;

/** The open database. Writing, the service's own reading and the API's callers each have a pool, so none starves another. */
public record Database(Dialect dialect, String name, Pools pools) implements Sql, AutoCloseable {
    record Pools(Pool writer, Pool reader, Pool api, Pool lease, Pool queries) {}

    public DataSource writer() {
        return pools.writer();
    }

    /** For delivery, upkeep and probes. */
    public DataSource reader() {
        return pools.reader();
    }

    /** For queries that a caller of the API chooses. */
    public DataSource api() {
        return pools.api();
    }

    /** One connection for the queries that definitions hold, which runs nothing else. It is opened only if there are any. */
    public DataSource queries() {
        return pools.queries();
    }

    /** How many of {@link #api}'s queries can run at once. */
    public int apiConnections() {
        return pools.api().getMaximumPoolSize();
    }

    @Override
    public List<Row> read(Query query) {
        return autoCommitted(pools.reader(), query);
    }

    /** Reads on the callers' pool, under its deadline. It holds no connection between two queries. */
    public Sql forApi() {
        return new Sql() {
            @Override
            public Dialect dialect() {
                return dialect;
            }

            @Override
            public List<Row> read(Query query) {
                return autoCommitted(api(), query);
            }

            @Override
            public List<Row> write(Query query) {
                throw new UnsupportedOperationException("the API only reads");
            }
        };
    }

    @Override
    public List<Row> write(Query query) {
        return autoCommitted(pools.writer(), query);
    }

    /** On a connection of its own, so that a busy writer pool cannot cost the leader its lease. */
    List<Row> forLease(Query query) {
        return autoCommitted(pools.lease(), query);
    }

    /** Commits what the work wrote, or nothing if it throws. */
    public <T> T transaction(Function<Sql, T> work) {
        // The pool rolls back a connection that is closed with uncommitted work.
        try (Connection connection = pools.writer().getConnection()) {
            connection.setAutoCommit(false);
            T result = work.apply(new Within(dialect, connection));
            connection.commit();
            return result;
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    private List<Row> autoCommitted(DataSource pool, Query query) {
        try (Connection connection = pool.getConnection()) {
            return new Within(dialect, connection).write(query);
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    /** After a long run of writes, their connections hold caches and buffers of megabytes. New ones open as they are needed. */
    public void releaseWriters() {
        pools.writer().getHikariPoolMXBean().softEvictConnections();
    }

    @Override
    public void close() {
        List.of(pools.queries(), pools.lease(), pools.api(), pools.reader(), pools.writer())
                .forEach(Pool::close);
    }

    record Within(Dialect dialect, Connection connection) implements Sql {
        private static final int LONG_STATEMENT_MILLIS = 300_000;

        @Override
        public List<Row> read(Query query) {
            return write(query);
        }

        @Override
        public List<Row> write(Query query) {
            if (query.isNothing()) {
                return List.of();
            }
            try {
                if (query.executions().size() > 1) {
                    query.runAll(connection);
                    return List.of();
                }
                try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
                    query.bind(statement);
                    return statement.execute() ? rows(statement.getResultSet()) : List.of();
                }
            } catch (SQLException e) {
                throw new StoreException(e);
            }
        }

        @Override
        public void writeAtLength(Query query) {
            try {
                int usual = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, usual == 0 ? 0 : Math.max(usual, LONG_STATEMENT_MILLIS));
                write(query);
                connection.setNetworkTimeout(Runnable::run, usual);
            } catch (SQLException e) {
                throw new StoreException(e);
            }
        }

        private static List<Row> rows(ResultSet results) throws SQLException {
            ResultSetMetaData columns = results.getMetaData();
            Map<String, Integer> places = new HashMap<>();
            int width = columns.getColumnCount();
            for (int i = 0; i < width; i++) {
                places.put(columns.getColumnLabel(i + 1), i);
            }
            List<Row> rows = new ArrayList<>();
            while (results.next()) {
                Object[] values = new Object[width];
                for (int i = 0; i < width; i++) {
                    values[i] = results.getObject(i + 1);
                }
                rows.add(Row.of(places, values));
            }
            return rows;
        }
    }
}
