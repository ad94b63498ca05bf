package io.sorobanrelay.release;

import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A world's database through the driver alone, since the service's own classes refuse one that is not migrated. */
final class Jdbc {
    private Jdbc() {}

    static void execute(World world, String script) throws SQLException {
        try (Connection connection = connect(world);
                Statement statement = connection.createStatement()) {
            // SQLite's execute() would stop after the first statement.
            statement.executeUpdate(script);
        }
    }

    static List<Map<String, String>> rows(World world, String query) throws SQLException {
        try (Connection connection = connect(world);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnLabel(i), text(result, i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** @param from a table, with any where clause */
    static int count(World world, String from) throws SQLException {
        return rows(world, "select 1 from " + from).size();
    }

    static Path sqliteFile(World world) {
        return Path.of(world.env.get("DATA_DIR"), "relay.db");
    }

    /** PostgreSQL's times and booleans are written as SQLite's views have them, so that one recording serves both. */
    private static String text(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof Timestamp time) {
            return time.toInstant().toString();
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        return result.getString(column);
    }

    private static Connection connect(World world) throws SQLException {
        if (!world.env.containsKey("DATABASE_URL")) {
            return DriverManager.getConnection("jdbc:sqlite:" + sqliteFile(world));
        }
        URI url = URI.create(world.env.get("DATABASE_URL"));
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + url.getPort() + url.getPath() + "?currentSchema=soroban_relay",
                "postgres",
                TestPostgres.PASSWORD);
    }
}
