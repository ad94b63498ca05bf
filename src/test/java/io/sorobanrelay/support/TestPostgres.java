package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL server for the whole test run, with a new database for each test. */
public final class TestPostgres {
    public static final String PASSWORD = "pg-s3cret/pass";

    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static EmbeddedPostgres server;

    private TestPostgres() {}

    /** A URL as Prisma spells it. */
    public static String newDatabase() {
        String name = "relay_" + DATABASES.incrementAndGet();
        execute("create database " + name);
        return "postgresql://postgres:" + URLEncoder.encode(PASSWORD, UTF_8) + "@127.0.0.1:" + server().getPort() + "/"
                + name + "?schema=public";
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
        try (Connection connection = server().getDatabase("postgres", name(url)).getConnection();
                var statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static synchronized EmbeddedPostgres server() {
        if (server == null) {
            try {
                server = EmbeddedPostgres.builder().start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return server;
    }
}
