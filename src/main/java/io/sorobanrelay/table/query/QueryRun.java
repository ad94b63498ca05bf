package io.sorobanrelay.table.query;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.source.SqlQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.postgresql.PGConnection;

/** Runs a definition's query on a connection of its own, in a transaction that cannot write and is always rolled back. */
public final class QueryRun {
    public static final Duration LIMIT = Duration.ofSeconds(10);

    private static final int ROWS_IN_A_FETCH = 100;
    private static final ScheduledExecutorService TIMER =
            Executors.newSingleThreadScheduledExecutor(Host.daemons("query-limit"));

    private static final String OWN_TABLES = "select name from sqlite_master where type = 'table'";
    private static final String OWN_TABLES_ON_POSTGRES =
            "select cast(tablename as text) from pg_tables where schemaname = current_schema()";

    /** It leaves the other cores to the commits. */
    private static final String LIMITS_ON_POSTGRES =
            "set transaction read only; set local max_parallel_workers_per_gather = 0; set local timezone = 'UTC'; set local statement_timeout = ";

    private final Database database;
    private final Duration limit;

    public QueryRun(Database database, Duration limit) {
        this.database = database;
        this.limit = limit;
    }

    /**
     * The caller closes the result.
     *
     * @param before the table's columns so far, which say what a column is that has no value this time
     */
    public QueryResult of(Table table, Layout before, List<StandIn> standIns) throws QueryFailure {
        SqlQuery query = requireNonNull(table.query());
        boolean sqlite = database.dialect() == Dialect.SQLITE;
        AtomicBoolean late = new AtomicBoolean();
        QueryResult result = new QueryResult(table.layout(), before);
        // The pool rolls back a connection that is closed with uncommitted work.
        try (Connection connection = database.queries().getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            refuseOwnTables(statement, query, sqlite);
            if (sqlite) {
                statement.execute("pragma query_only = off");
            }
            for (StandIn standIn : standIns) {
                standIn.make(connection, database.dialect());
            }
            statement.execute(sqlite ? "pragma query_only = on" : LIMITS_ON_POSTGRES + (limit.toMillis() + 1000));
            statement.setEscapeProcessing(false);
            statement.setFetchSize(ROWS_IN_A_FETCH);
            // Statement.cancel does nothing on PostgreSQL while the next rows are being fetched.
            Future<?> stop = TIMER.schedule(
                    () -> {
                        late.set(true);
                        if (sqlite) {
                            statement.cancel();
                        } else {
                            connection.unwrap(PGConnection.class).cancelQuery();
                        }
                        return true;
                    },
                    limit.toMillis(),
                    TimeUnit.MILLISECONDS);
            try (ResultSet rows = statement.executeQuery(query.text())) {
                result.begin(rows.getMetaData());
                while (rows.next() && !late.get()) {
                    result.add(rows);
                }
            } finally {
                stop.cancel(false);
            }
            if (late.get()) {
                throw tooSlow();
            }
            return result;
        } catch (SQLException | QueryFailure e) {
            result.close();
            throw late.get()
                    ? tooSlow()
                    : e instanceof QueryFailure known
                            ? known
                            : new QueryFailure("has a query that " + (sqlite ? "SQLite" : "PostgreSQL") + " refuses: "
                                    + Text.brief(String.valueOf(e.getMessage()), Text.MAX_ERROR_CHARS));
        }
    }

    private QueryFailure tooSlow() {
        return new QueryFailure("has a query that takes over " + Text.span(limit));
    }

    /** Those hold every definition's data, private ones too, and change between releases. */
    private static void refuseOwnTables(Statement statement, SqlQuery query, boolean sqlite)
            throws SQLException, QueryFailure {
        try (ResultSet tables = statement.executeQuery(sqlite ? OWN_TABLES : OWN_TABLES_ON_POSTGRES)) {
            while (tables.next()) {
                if (query.sources().contains(tables.getString(1))) {
                    throw new QueryFailure("reads " + tables.getString(1)
                            + ", which is a table of the relay's own; a query reads the SQL views");
                }
            }
        }
    }
}
