package io.sorobanrelay.platform.store;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.component.jdbc.ConnectionStrategy;
import org.apache.camel.component.jdbc.JdbcComponent;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcPrepareStatementStrategy;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.processor.DelegateProcessor;
import org.jspecify.annotations.Nullable;

/** Makes the {@code jdbc:} steps under its {@code policy} one transaction. They must stay on one thread. */
public final class Transactions implements Policy, ConnectionStrategy {
    private final DataSource writer;
    private final Dialect dialect;
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile @Nullable SQLException outage;

    @SuppressWarnings("ThreadLocalUsage") // One for each database; it is cleared when a transaction ends.
    private final ThreadLocal<Connection> current = new ThreadLocal<>();

    public Transactions(Database database) {
        this.writer = database.writer();
        this.dialect = database.dialect();
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        return new DelegateProcessor(steps) {
            @Override
            public void process(Exchange exchange) throws Exception {
                // The pool rolls back a connection that is closed with uncommitted work.
                try (Connection connection = writer.getConnection()) {
                    connection.setAutoCommit(false);
                    // camel-jdbc closes it when an exchange completes, which each part of a split does.
                    current.set(forCamel(ConnectionAdapters.lent(connection)));
                    steps.process(exchange);
                    // An error handler may have hidden the failure, which must still not commit half a page.
                    if (exchange.getException() == null && exchange.getProperty(Exchange.EXCEPTION_CAUGHT) == null) {
                        connection.commit();
                    }
                } finally {
                    current.remove();
                }
            }
        };
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}

    @Override
    public Connection getConnection(DataSource pool) throws SQLException {
        Connection connection = current.get();
        if (connection != null) {
            return connection;
        }
        // During an outage one caller waits for the pool and the rest fail at once, so that probes still find a thread.
        SQLException known = outage;
        if (known != null && !probing.compareAndSet(false, true)) {
            throw known;
        }
        try {
            connection = pool.getConnection();
            outage = null;
            return forCamel(connection);
        } catch (SQLException e) {
            // A pool that is only busy gives no cause.
            outage = e.getCause() == null ? null : e;
            throw e;
        } finally {
            if (known != null) {
                probing.set(false);
            }
        }
    }

    /** The transaction that this thread's steps are in. */
    public Sql current() {
        return new Database.Within(dialect, requireNonNull(current.get()));
    }

    private Connection forCamel(Connection connection) {
        return dialect == Dialect.POSTGRESQL ? ConnectionAdapters.undescribed(connection) : connection;
    }

    /** Inside a transaction, every step was given its connection. */
    @Override
    public boolean isConnectionTransactional(Connection connection, DataSource pool) {
        return current.get() != null;
    }

    /** camel-jdbc, set up so that every {@code jdbc:} step runs the {@link Query} in its body and joins a transaction. */
    public JdbcComponent jdbcComponent() {
        return new JdbcComponent() {
            @Override
            protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters)
                    throws Exception {
                JdbcEndpoint endpoint = (JdbcEndpoint) super.createEndpoint(uri, remaining, parameters);
                endpoint.setConnectionStrategy(Transactions.this);
                // At its default, the first step would commit and close the shared connection.
                endpoint.setResetAutoCommit(false);
                // This only selects prepared statements; the strategy below never reads a header.
                endpoint.setUseHeadersAsParameters(true);
                endpoint.setPrepareStatementStrategy(new FromBody());
                return endpoint;
            }
        };
    }

    private static final class FromBody implements JdbcPrepareStatementStrategy {
        @Override
        public String prepareQuery(String sql, boolean allowNamedParameters) {
            return sql;
        }

        @Override
        public Iterator<?> createPopulateIterator(
                String sql, String prepared, int count, Exchange exchange, Object body) {
            return List.of(body).iterator();
        }

        @Override
        public void populateStatement(PreparedStatement statement, Iterator<?> body, int count) throws SQLException {
            ((Query) body.next()).bind(statement);
        }
    }
}
