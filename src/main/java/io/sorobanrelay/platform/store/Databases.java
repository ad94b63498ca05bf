package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.sqlite.SqliteConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/** Opens the configured database. Storage that cannot be used is an error here, never a silent run from memory. */
public final class Databases {
    /** For one query that a caller of the API chose. */
    public static final Duration API_DEADLINE = Duration.ofSeconds(5);

    private static final int POSTGRES_WRITERS = 3;
    private static final int OWN_READERS = 2;
    private static final int SQLITE_API_READERS = 4;
    private static final Duration READER_WAIT = Duration.ofSeconds(3);

    private static final int FIRST_TRIES = 5;

    /** Read, write, create and URI, as by default; and no mutex, since the driver lets one thread at a time use a connection. */
    private static final String OPEN_MODE = Integer.toString(0x2 | 0x4 | 0x40 | 0x8000);

    /** The most bytes that a definition's query can make the driver hold at once. */
    private static final String LARGEST_VALUE = Integer.toString(8 << 20);

    private Databases() {}

    /** Opens the database for a tool, creating and migrating it as needed. */
    public static Database migrate(Config config, Migrations.Carrier carrier) {
        return ready(connect(config, true, false), database -> Migrations.run(database, carrier));
    }

    /** Opens a database that is already migrated, for a tool. Its statements may take as long as they need. */
    public static Database open(Config config) {
        return ready(connect(config, false, false), database -> {});
    }

    /** Opens a database of any release, to copy it. */
    public static Database openAsItIs(Config config) {
        return connect(config, false, false);
    }

    /**
     * Opens the database with the deadlines that keep a service going when a connection falls silent.
     *
     * @param carrier null to leave its tables as they are
     */
    public static Database forService(Config config, Migrations.@Nullable Carrier carrier) {
        boolean postgres = StorageSettings.postgres(config).isPresent();
        return ready(connect(config, carrier != null, true), database -> {
            if (carrier != null && !postgres) {
                Migrations.run(database, carrier);
            } else if (carrier != null && Migrations.version(database) < Migrations.VERSION) {
                try (Database patient = connect(config, true, false)) {
                    Migrations.run(patient, carrier);
                }
            }
        });
    }

    /**
     * Whether the database still lacks tables that {@link #migrate} would make.
     *
     * @throws OperatorError if it cannot be reached, or they could not be made
     */
    public static boolean awaitsMigration(Config config) {
        return inspect(config, database -> {
            boolean behind = Migrations.version(database) < Migrations.VERSION;
            if (behind) {
                Migrations.requireRights(database);
            }
            return behind;
        });
    }

    /** For a command that tries a query before any release has made the tables. On SQLite it makes no file. */
    public static Database openEmpty(Config config) {
        return StorageSettings.postgres(config).map(url -> postgres(url, false)).orElseGet(() -> {
            Pool memory = new Pool(
                    "queries",
                    new Pool.Target(SqliteConnection.SCHEME + ":memory:", Map.of(), false),
                    1,
                    READER_WAIT,
                    null);
            return new Database(Dialect.SQLITE, "memory", new Database.Pools(memory, memory, memory, memory, memory));
        });
    }

    /** Whether no release has made its tables yet. */
    public static boolean isNew(Config config) {
        return inspect(config, database -> Migrations.version(database) == 0);
    }

    /** True, too, while there is no SQLite file. */
    private static boolean inspect(Config config, Predicate<Database> test) {
        if (StorageSettings.postgres(config).isEmpty() && !Files.exists(sqliteFile(config))) {
            return true;
        }
        Database database = connect(config, false, false);
        try (database) {
            return test.test(database);
        } catch (StoreException e) {
            throw unusable(database, e);
        }
    }

    private static Database ready(Database database, Consumer<Database> preparation) {
        try {
            awaitFirstConnection(database);
            preparation.accept(database);
            Migrations.requireCurrent(Migrations.version(database));
            return database;
        } catch (StoreException | FlywayException | OperatorError e) {
            database.close();
            throw unusable(database, e);
        }
    }

    /** On a busy machine, loading the driver can take longer than a pool waits. A pool that is only slow gives no cause. */
    private static void awaitFirstConnection(Database database) {
        for (int tries = 1; ; tries++) {
            try {
                database.read(Query.of("select 1"));
                return;
            } catch (StoreException e) {
                if (tries == FIRST_TRIES
                        || !(e.getCause() instanceof SQLTransientConnectionException slow && slow.getCause() == null)) {
                    throw e;
                }
            }
        }
    }

    private static OperatorError unusable(Database database, RuntimeException failure) {
        String cause = Text.oneLine(Causes.describe(failure));
        return new OperatorError("cannot use the database " + database.name() + ": " + cause
                + (cause.contains("unsupported startup parameter")
                        ? ". Behind PgBouncer, add pgbouncer=true to DATABASE_URL's query"
                        : ""));
    }

    public static Path sqliteFile(Config config) {
        return config.dataDir().resolve("relay.db").normalize();
    }

    private static Database connect(Config config, boolean create, boolean forService) {
        return StorageSettings.postgres(config)
                .map(url -> postgres(url, forService))
                .orElseGet(() -> sqlite(sqliteFile(config), create));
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
        String url = SqliteConnection.SCHEME + file.toAbsolutePath().toUri();
        Pool.Target reading = new Pool.Target(
                url, Map.of("busy_timeout", "5000", "open_mode", OPEN_MODE, "jdbc.get_generated_keys", "false"), false);
        // FULL makes a commit survive a power cut; IMMEDIATE takes the write lock before the first read.
        // Pages of a backfill change the same index pages again and again, so rarer checkpoints write far less.
        Map<String, String> writing = Map.ofEntries(
                Map.entry("busy_timeout", "10000"),
                Map.entry("journal_mode", "WAL"),
                Map.entry("synchronous", "FULL"),
                Map.entry("transaction_mode", "IMMEDIATE"),
                Map.entry("journal_size_limit", "100000000"),
                Map.entry("cache_size", "-16000"),
                Map.entry("wal_autocheckpoint", "20000"),
                Map.entry("open_mode", OPEN_MODE),
                Map.entry("jdbc.get_generated_keys", "false"));
        Pool writer = new Pool("writer", new Pool.Target(url, writing, false), 1, Duration.ofSeconds(15), null);
        Pool reader = new Pool("reader", reading, OWN_READERS + 1, READER_WAIT, null);
        Pool api = new Pool("api", reading, SQLITE_API_READERS, READER_WAIT, API_DEADLINE);
        Pool queries = new Pool(
                "queries",
                new Pool.Target(url, Map.of("busy_timeout", "5000", "limit_length", LARGEST_VALUE), false),
                1,
                READER_WAIT,
                null);
        return new Database(Dialect.SQLITE, file.toString(), new Database.Pools(writer, reader, api, writer, queries));
    }

    private static Database postgres(DatabaseUrl url, boolean forService) {
        int forApi = Math.max(1, url.poolSize() - POSTGRES_WRITERS - OWN_READERS - 1);
        IntFunction<Pool.Target> silentFor = seconds -> target(url, forService ? seconds : 0);
        Pool.Target queries = silentFor.apply(20);
        queries.properties().put("maxResultBuffer", LARGEST_VALUE);
        return new Database(
                Dialect.POSTGRESQL,
                url.toString(),
                new Database.Pools(
                        new Pool("writer", silentFor.apply(20), POSTGRES_WRITERS, Duration.ofSeconds(5), null),
                        new Pool("reader", silentFor.apply(10), OWN_READERS, READER_WAIT, null),
                        new Pool("api", silentFor.apply(10), forApi, READER_WAIT, API_DEADLINE),
                        new Pool("lease", silentFor.apply(3), 1, Duration.ofSeconds(2), null),
                        new Pool("queries", queries, 1, READER_WAIT, null)));
    }

    /** @param silentSeconds how long a connection may go without answering before it is given up; 0 for no limit */
    private static Pool.Target target(DatabaseUrl url, int silentSeconds) {
        Map<String, String> properties = new HashMap<>(
                Map.of("ApplicationName", "soroban-relay", "connectTimeout", "5", "tcpKeepAlive", "true"));
        properties.putAll(url.properties());
        properties.merge("socketTimeout", "" + silentSeconds, (given, own) -> silentSeconds == 0 ? own : given);
        if (url.throughPooler()) {
            // A prepared statement belongs to one session.
            properties.put("prepareThreshold", "0");
        } else {
            properties.put("currentSchema", Migrations.SCHEMA);
        }
        return new Pool.Target(url.jdbcUrl(), properties, url.throughPooler());
    }
}
