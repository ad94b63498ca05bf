package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Wakeup;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.postgresql.jdbc.PgConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The version of a database's tables, and the way to a newer one. */
public final class Migrations {
    static final String SCHEMA = "soroban_relay";

    /** The newest file in db/migration. */
    static final int VERSION = 13;

    /** The last that comes before the {@link Carrier}'s work. */
    private static final int BEFORE_CARRYING = 9;

    static final String READ_VERSION =
            "select coalesce(max(cast(version as integer)), 0) as version from flyway_schema_history where success";

    private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);

    /** Moves what was stored into new tables, where that takes more than SQL or more than one transaction. */
    public interface Carrier {
        /** Says whether it found anything to do. */
        boolean carrySome(Locked sql);
    }

    private Migrations() {}

    /** 0 for a database that has no tables yet. */
    static long version(Sql sql) {
        String history = sql.dialect() == Dialect.SQLITE
                ? "select 1 from sqlite_master where name = 'flyway_schema_history'"
                : "select 1 from pg_tables where schemaname = '" + SCHEMA + "' and tablename = 'flyway_schema_history'";
        return sql.read(Query.of(history)).isEmpty()
                ? 0
                : sql.read(Query.of(READ_VERSION)).get(0).number("version");
    }

    static void requireCurrent(long version) {
        if (version < VERSION) {
            throw new OperatorError(
                    "its tables are missing or out of date; run `./relay migrate` or `./relay run` first");
        }
        if (version > VERSION) {
            throw new OperatorError("a newer release wrote it (schema " + version + "); upgrade this one");
        }
    }

    /** Refuses a PostgreSQL role that cannot make the tables. */
    static void requireRights(Sql sql) {
        if (sql.dialect() == Dialect.SQLITE) {
            return;
        }
        Row rights = sql.read(Query.of("""
                select quote_ident(current_user) as role, coalesce(
                    (select has_schema_privilege(oid, 'CREATE') and has_schema_privilege(oid, 'USAGE') from pg_namespace where nspname = ?),
                    has_database_privilege(current_database(), 'CREATE')) as allowed""", SCHEMA)).get(0);
        if (!rights.flag("allowed")) {
            throw new OperatorError("the role " + rights.text("role")
                    + " may not create the relay's tables. Have an administrator run" + " `CREATE SCHEMA IF NOT EXISTS "
                    + SCHEMA + "; ALTER SCHEMA " + SCHEMA + " OWNER TO " + rights.text("role") + "`");
        }
    }

    /** On SQLite the caller must hold the instance lock. */
    static void run(Database database, Carrier carrier) {
        long from = version(database);
        if (from >= VERSION) {
            return;
        }
        requireRights(database);
        if (from > 0) {
            LOG.info("upgrading the tables from schema {} to {}", from, VERSION);
        }
        // A new database has nothing to carry.
        for (int target : from == 0 ? List.of(VERSION) : List.of(BEFORE_CARRYING, VERSION)) {
            // A leader that crashed holds its lease for one term more.
            if (!Wakeup.awaitUntil(
                    () -> runUnlessLed(database, target), Lease.TERM.plusSeconds(1), Duration.ofMillis(250))) {
                throw new OperatorError(
                        "an instance of an earlier release is leading on it, so its tables were not upgraded."
                                + " Stop every old instance, and then start this one");
            }
            boolean more = target == BEFORE_CARRYING;
            while (more) {
                more = database.transaction(
                        sql -> takeTurn(sql) == BEFORE_CARRYING && carrier.carrySome(new Locked(sql)));
            }
        }
    }

    /** Instances that start together take turns, and each goes on from where the other stopped. Gives the version. */
    private static long takeTurn(Sql transaction) {
        if (transaction.dialect() == Dialect.POSTGRESQL) {
            transaction.read(Query.of("select set_config('statement_timeout', '0', true)"));
            transaction.read(Query.of("select 1 from pg_advisory_xact_lock(hashtext(?))", SCHEMA));
        }
        return version(transaction);
    }

    /** On PostgreSQL all in one transaction: it keeps one session behind a pooler, and no old instance can take the lease halfway. */
    private static boolean runUnlessLed(Database database, int target) {
        if (database.dialect() == Dialect.SQLITE) {
            // Otherwise a table cannot be renamed while any view of the user's is broken.
            database.write(Query.of("pragma legacy_alter_table = on"));
            flyway(database, database.writer(), target).load().migrate();
            return true;
        }
        try (Connection pooled = database.writer().getConnection()) {
            pooled.setAutoCommit(false);
            // Beneath the pool, which would close it at the first error and so hide that error's words.
            Connection connection = pooled.unwrap(PgConnection.class);
            Sql sql = new Database.Within(Dialect.POSTGRESQL, connection);
            long version = takeTurn(sql);
            boolean led = version > 0 && version < VERSION && Lease.isHeld(sql, version);
            if (!led && version < target) {
                flyway(database, ConnectionAdapters.within(connection, database.writer()), target)
                        .schemas(SCHEMA)
                        .load()
                        .migrate();
            }
            pooled.commit();
            return !led;
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    private static FluentConfiguration flyway(Database database, DataSource source, int target) {
        Map<String, String> placeholders = new HashMap<>(database.dialect().columnTypes());
        placeholders.put("newId", UUID.randomUUID().toString());
        return Flyway.configure().dataSource(source).placeholders(placeholders).target(Integer.toString(target));
    }
}
