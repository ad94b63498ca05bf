package io.sorobanrelay.bench;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** What a backfill is held against: COPY of its events and its final state into tables that are written by hand. */
record Baseline(Path events, Path state, String tables) {
    static final String STREAMS = """
            create table events (id text primary key, contract text, ledger bigint, hash text, subject text, topics text, value text);
            create index on events (subject);
            create table state (id numeric(20) primary key, sender text, recipient text, token text, total_amount numeric(39),
                withdrawn numeric(39), start_time numeric(20), end_time numeric(20), cliff_time numeric(20), cancelled boolean);
            create index on state (sender);
            create index on state (recipient);
            create index on state (token)""";

    static final String TRANSFERS = """
            create table events (id text primary key, ledger bigint, tx text, "from" text, "to" text, amount numeric);
            create index on events (tx);
            create index on events ("from");
            create index on events ("to");
            create table state (holder text primary key, balance numeric(39), received bigint)""";

    static Baseline in(Path dir, String tables) {
        return new Baseline(dir.resolve("events.copy"), dir.resolve("state.copy"), tables);
    }

    static String line(Object... cells) {
        return Stream.of(cells).map(Object::toString).collect(Collectors.joining("\t", "", "\n"));
    }

    double seconds(EmbeddedPostgres postgres) throws SQLException, IOException {
        try (Connection connection = postgres.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            double seconds = copy(connection);
            statement.execute("drop table events, state; checkpoint");
            return seconds;
        }
    }

    /** Leaves the tables {@code events} and {@code state} in the connection's own schema, and gives the seconds that filling them took. */
    double copy(Connection connection) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(tables + "; checkpoint");
        }
        long start = System.nanoTime();
        for (String table : List.of("events", "state")) {
            try (InputStream rows = Files.newInputStream(table.equals("events") ? events : state)) {
                connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy " + table + " from stdin", rows);
            }
        }
        return (double) (System.nanoTime() - start) / 1e9;
    }
}
