package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.OperatorError;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Notices that a running instance's PostgreSQL schema has been dropped, replaced or upgraded. Nothing that the instance
 * remembers holds after that, so it has to start again. On SQLite the instance lock rules these out.
 */
public final class DatabaseIdentity {
    /** No such table, and no such column. */
    private static final Set<String> GONE = Set.of("42P01", "42703");

    private final Database database;
    private final String id;

    public DatabaseIdentity(Database database) {
        this.database = database;
        this.id = database.read(Query.of("select database_id from control"))
                .get(0)
                .text("database_id");
    }

    /** @throws OperatorError if it is no longer the database that this instance opened */
    public void requireSame() {
        if (database.dialect() == Dialect.SQLITE) {
            return;
        }
        List<Row> rows;
        try {
            rows = database.forLease(
                    Query.of("select database_id, (" + Migrations.READ_VERSION + ") as version from control"));
        } catch (StoreException e) {
            if (!(e.getCause() instanceof SQLException cause && GONE.contains(String.valueOf(cause.getSQLState())))) {
                throw e;
            }
            rows = List.of();
        }
        if (rows.isEmpty() || !id.equals(rows.get(0).text("database_id"))) {
            throw new OperatorError("the schema " + Migrations.SCHEMA
                    + " was dropped or replaced while the service ran; start it again");
        }
        if (rows.get(0).number("version") > Migrations.VERSION) {
            throw new OperatorError("a newer release has upgraded the database; upgrade this instance too");
        }
    }
}
