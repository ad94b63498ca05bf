package io.sorobanrelay.platform.store.sqlite;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.jdbc4.JDBC4PreparedStatement;

/** Keeps the statements that it has compiled, as PostgreSQL's driver does. Compiling a small query takes longer than running it. */
public final class SqliteConnection extends JDBC4Connection {
    public static final String SCHEME = "jdbc:sqlite:";

    private static final int MOST_KEPT = 64;

    /** A longer statement has a list in it, and seldom comes again. */
    private static final int MOST_CHARS = 4000;

    /** Those that are not in use, by their text. The one that was used last comes last. */
    private final Map<String, Kept> idle = new LinkedHashMap<>();

    private SqliteConnection(String url, Properties properties) throws SQLException {
        super(url, url.substring(SCHEME.length()), properties);
    }

    public static SQLiteDataSource source(String url, Map<String, String> given) {
        return new SQLiteDataSource() {
            @Override
            public SQLiteConnection getConnection(String user, String password) throws SQLException {
                Properties properties = new Properties();
                properties.putAll(given);
                return new SqliteConnection(url, properties);
            }
        };
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        Kept known = idle.remove(sql);
        if (known == null && sql.length() > MOST_CHARS) {
            return super.prepareStatement(sql);
        }
        checkOpen();
        Kept statement = known == null ? new Kept(sql) : known;
        statement.lent = true;
        return statement;
    }

    private final class Kept extends JDBC4PreparedStatement {
        private boolean lent;

        Kept(String text) throws SQLException {
            super(SqliteConnection.this, text);
        }

        @Override
        public void close() throws SQLException {
            if (!lent || pointer.isClosed()) {
                return;
            }
            lent = false;
            // An open result would hold its snapshot of the database, and the parameters can be megabytes.
            rs.close();
            clearBatch();
            batch = null;
            clearParameters();
            if (idle.putIfAbsent(sql, this) != null) {
                super.close();
            } else if (idle.size() > MOST_KEPT) {
                Iterator<Kept> oldestFirst = idle.values().iterator();
                oldestFirst.next().internalClose();
                oldestFirst.remove();
            }
        }
    }
}
