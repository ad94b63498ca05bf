package io.sorobanrelay.store;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.JdbcComponent;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcPrepareStatementStrategy;

/** camel-jdbc, set up once so that every {@code jdbc:} step runs the {@link Query} in its body and joins a transaction. */
public final class QueryJdbcComponent extends JdbcComponent {
    private final Transactions transactions;

    public QueryJdbcComponent(Transactions transactions) {
        this.transactions = transactions;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        JdbcEndpoint endpoint = (JdbcEndpoint) super.createEndpoint(uri, remaining, parameters);
        endpoint.setConnectionStrategy(transactions);
        // At its default, the first step would commit and close the shared connection.
        endpoint.setResetAutoCommit(false);
        // This only selects prepared statements; the strategy below never reads a header.
        endpoint.setUseHeadersAsParameters(true);
        endpoint.setPrepareStatementStrategy(new FromBody());
        return endpoint;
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
