package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.store.Dialect;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL server for the whole test run, with a new database for each test. */
public final class TestPostgres {
    public static final String PASSWORD = "pg-s3cret/pass";

    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static EmbeddedPostgres server;

    private TestPostgres() {}

    /** For {@link EachDialect}. */
    static List<Dialect> dialects() {
        return Boolean.getBoolean("relay.long") ? List.of(Dialect.values()) : List.of(Dialect.SQLITE);
    }

    /** A URL as Prisma spells it. */
    public static String newDatabase() {
        return newDatabase(server());
    }

    public static String newDatabase(EmbeddedPostgres on) {
        String name = "relay_" + DATABASES.incrementAndGet();
        execute(on, "postgres", "create database " + name);
        return "postgresql://postgres:" + URLEncoder.encode(PASSWORD, UTF_8) + "@127.0.0.1:" + on.getPort() + "/" + name
                + "?schema=public";
    }

    /** Makes the database's sessions read-only, as on a hot standby, until the returned action is run. */
    public static Runnable readOnly(String url) {
        execute("alter database " + name(url) + " set default_transaction_read_only = on");
        execute("select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '" + name(url) + "'");
        return () -> execute("alter database " + name(url) + " reset default_transaction_read_only");
    }

    /** A server of the caller's own, to crash. Unlike the library's default, it does not forget commits. */
    public static EmbeddedPostgres start() {
        try {
            return EmbeddedPostgres.builder()
                    .setServerConfig("synchronous_commit", "on")
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the database's sessions and refuses new ones, until the returned action is run. */
    public static Runnable cutOff(String url) {
        execute("alter database " + name(url) + " allow_connections false");
        execute("select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '" + name(url) + "'");
        return () -> execute("alter database " + name(url) + " allow_connections true");
    }

    public static String name(String url) {
        return URI.create(url).getPath().substring(1);
    }

    /** Runs a statement from outside the databases that tests use. */
    public static void execute(String sql) {
        executeIn("/postgres", sql);
    }

    public static void executeIn(String url, String sql) {
        execute(server(), name(url), sql);
    }

    private static void execute(EmbeddedPostgres on, String database, String sql) {
        try (Connection connection = on.getDatabase("postgres", database).getConnection();
                var statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static synchronized EmbeddedPostgres server() {
        if (server == null) {
            server = start();
        }
        return server;
    }
}
