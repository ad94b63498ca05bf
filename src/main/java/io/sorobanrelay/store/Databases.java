package io.sorobanrelay.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.DatabaseUrl;
import io.sorobanrelay.config.StorageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Opens the configured database. Storage that cannot be used is an error here, never a silent run from memory. */
public final class Databases {
    static final String SCHEMA = "soroban_relay";

    /** The newest file in db/migration. */
    private static final int SCHEMA_VERSION = 1;

    private static final int POSTGRES_WRITERS = 3;
    private static final int SQLITE_READERS = 4;

    private Databases() {}

    /** Opens the database, creating and migrating it as needed. */
    public static Database migrate(Config config) {
        return open(config, true);
    }

    /** Opens a database that is already migrated, for tools, which never change the schema. */
    public static Database open(Config config) {
        return open(config, false);
    }

    /** Whether the database, which must be reachable, still lacks tables that {@link #migrate} would make. */
    public static boolean awaitsMigration(Config config) {
        if (StorageSettings.postgres(config).isEmpty() && !Files.exists(sqliteFile(config))) {
            return true;
        }
        try (Database database = connect(config, false)) {
            return schemaVersion(database) < SCHEMA_VERSION;
        }
    }

    private static Database connect(Config config, boolean create) {
        return StorageSettings.postgres(config)
                .map(Databases::postgres)
                .orElseGet(() -> sqlite(sqliteFile(config), create));
    }

    private static Database open(Config config, boolean migrate) {
        Database database = connect(config, migrate);
        try {
            database.read(Query.NOTHING);
            if (migrate && schemaVersion(database) < SCHEMA_VERSION) {
                runMigrations(database);
            }
            checkVersion(database);
            return database;
        } catch (StoreException | FlywayException | OperatorError e) {
            database.close();
            throw new OperatorError(
                    "cannot use the database " + database.name() + ": " + Text.oneLine(Causes.describe(e)));
        }
    }

    public static Path sqliteFile(Config config) {
        return StorageSettings.dataDir(config).resolve("relay.db").normalize();
    }

    private static void runMigrations(Database database) {
        var flyway = Flyway.configure()
                .dataSource(database.writer())
                .placeholders(database.dialect().columnTypes());
        if (database.dialect() == Dialect.SQLITE) {
            flyway.load().migrate();
            return;
        }
        // Flyway's own lock does not cover making the schema, so instances that start together take turns.
        database.transaction(sql -> {
            sql.read(Query.of("select 1 from pg_advisory_xact_lock(hashtext(?))", SCHEMA));
            return flyway.schemas(SCHEMA).load().migrate();
        });
    }

    private static void checkVersion(Database database) {
        long version = schemaVersion(database);
        if (version < SCHEMA_VERSION) {
            throw new OperatorError(
                    "its tables are missing or out of date; run `./relay migrate` or `./relay run` first");
        }
        if (version > SCHEMA_VERSION) {
            throw new OperatorError("a newer release wrote it (schema " + version + "); upgrade this one");
        }
    }

    private static long schemaVersion(Database database) {
        String history = database.dialect() == Dialect.SQLITE
                ? "select 1 from sqlite_master where name = 'flyway_schema_history'"
                : "select 1 where to_regclass('" + SCHEMA + ".flyway_schema_history') is not null";
        if (database.read(Query.of(history)).isEmpty()) {
            return 0;
        }
        return database.read(
                        Query.of(
                                "select coalesce(max(cast(version as integer)), 0) as version from flyway_schema_history where success"))
                .get(0)
                .number("version");
    }

    private static Database sqlite(Path file, boolean create) {
        if (!create && !Files.exists(file)) {
            throw new OperatorError(
                    "there is no database at " + file + "; `./relay run` or `./relay migrate` creates it");
        }
        try {
            TextFiles.createParent(file);
        } catch (IOException e) {
            throw new OperatorError("cannot create the data folder: " + Causes.describe(e));
        }
        // As a URI, so that a "?" in the path is not read as options.
        String url = "jdbc:sqlite:" + file.toAbsolutePath().toUri();
        Map<String, String> reading = Map.of("busy_timeout", "5000");
        // FULL makes a commit survive a power cut; IMMEDIATE takes the write lock before the first read.
        // Pages of a backfill change the same index pages again and again, so rarer checkpoints write far less.
        Map<String, String> writing = Map.of(
                "busy_timeout",
                "10000",
                "journal_mode",
                "WAL",
                "synchronous",
                "FULL",
                "transaction_mode",
                "IMMEDIATE",
                "journal_size_limit",
                "100000000",
                "cache_size",
                "-16000",
                "wal_autocheckpoint",
                "20000",
                "jdbc.get_generated_keys",
                "false");
        HikariDataSource writer = new HikariDataSource(pool("writer", url, writing, 1, 15_000));
        return new Database(
                Dialect.SQLITE,
                file.toString(),
                new Database.Pools(
                        writer,
                        new HikariDataSource(pool("reader", url, reading, 2, 3000)),
                        new HikariDataSource(pool("api", url, reading, SQLITE_READERS, 3000)),
                        writer));
    }

    private static Database postgres(DatabaseUrl url) {
        int readers = Math.max(1, url.poolSize() - POSTGRES_WRITERS - 1);
        return new Database(
                Dialect.POSTGRESQL,
                url.toString(),
                new Database.Pools(
                        new HikariDataSource(
                                pool("writer", url.jdbcUrl(), driverProperties(url, 60), POSTGRES_WRITERS, 5000)),
                        new HikariDataSource(pool("reader", url.jdbcUrl(), driverProperties(url, 10), 2, 3000)),
                        new HikariDataSource(
                                pool("api", url.jdbcUrl(), driverProperties(url, 10), Math.max(1, readers - 2), 3000)),
                        new HikariDataSource(pool("lease", url.jdbcUrl(), driverProperties(url, 5), 1, 2000))));
    }

    /** Without a socket timeout, a server that vanishes would hold a thread for good. */
    private static Map<String, String> driverProperties(DatabaseUrl url, int socketTimeoutSeconds) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "ApplicationName",
                "soroban-relay",
                "connectTimeout",
                "5",
                "socketTimeout",
                "" + socketTimeoutSeconds,
                "tcpKeepAlive",
                "true"));
        properties.putAll(url.properties());
        properties.put("currentSchema", SCHEMA);
        return properties;
    }

    private static HikariConfig pool(
            String name, String url, Map<String, String> properties, int size, long waitMillis) {
        HikariConfig pool = new HikariConfig();
        pool.setPoolName(name);
        pool.setJdbcUrl(url);
        properties.forEach(pool::addDataSourceProperty);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(waitMillis);
        pool.setValidationTimeout(1000);
        pool.setInitializationFailTimeout(-1);
        // A session stays read-only after its database no longer is, and after a full disk SQLite's driver believes in
        // a transaction that has ended.
        pool.setExceptionOverride(new SQLExceptionOverride() {
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException failure) {
                return SQLExceptionOverride.Override.MUST_EVICT;
            }
        });
        return pool;
    }
}
