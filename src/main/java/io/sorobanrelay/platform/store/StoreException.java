package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.common.Causes;
import java.sql.SQLException;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** The database refused a statement or could not be reached. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StoreException(SQLException cause) {
        super(cause.getMessage(), cause);
    }

    /** Whether a query was stopped at {@link Databases#API_DEADLINE}. */
    public static boolean ranOutOfTime(Throwable thrown) {
        return Causes.find(thrown, SQLException.class)
                .filter(failure -> "57014".equals(failure.getSQLState())
                        || (failure instanceof SQLiteException sqlite
                                && sqlite.getResultCode() == SQLiteErrorCode.SQLITE_INTERRUPT))
                .isPresent();
    }

    /** Whether the database refused a value or a row, as too large or as a repeat, and would take others. */
    public static boolean isOfAValue(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches("(22|23|54)...")
                || (failure instanceof SQLiteException sqlite
                        && Set.of(SQLiteErrorCode.SQLITE_TOOBIG, SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE)
                                .contains(sqlite.getResultCode()));
    }

    /** Whether PostgreSQL refused to replace a view, because a column would go or change. */
    public boolean isOfAViewsColumns() {
        return getCause() instanceof SQLException failure && "42P16".equals(failure.getSQLState());
    }
}
