package io.sorobanrelay.platform.store;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Whoever writes with the control row locked: the leader, or a command.
 *
 * @param epoch the leader's, so that it writes nothing once another instance has taken over. Null for a command
 */
public record Writer(Database database, @Nullable LongSupplier epoch) {
    /** The statement that takes the lock. */
    public Query lock() {
        return ControlTable.locking(database.dialect(), epoch == null ? null : Long.valueOf(epoch.getAsLong()));
    }

    public <T> T get(Function<Locked, T> work) {
        return database.transaction(sql -> work.apply(ControlTable.locked(sql, sql.write(lock()))));
    }

    /**
     * For writes that are too many to hold the lock for, to rows that nothing else writes. PostgreSQL commits them all at once, and takes the
     * lock only for the last step. SQLite has one writer at a time, so there each part is a transaction, and others get their turn in between.
     *
     * @param unfinished run with each part that commits without the last step
     */
    public void inParts(int parts, Consumer<Sql> part, Consumer<Locked> unfinished, Consumer<Locked> last) {
        boolean apart = database.dialect() == Dialect.SQLITE;
        for (int i = 1; apart && i < parts; i++) {
            run(unfinished.andThen(part));
        }
        database.transaction(sql -> {
            // The server ends it if this process freezes, so that the next leader does not wait for its rows.
            sql.read(
                    apart
                            ? Query.NOTHING
                            : Query.of(
                                    "select set_config('idle_in_transaction_session_timeout', ?, true)",
                                    Long.toString(Lease.IDLE_LIMIT.toMillis())));
            for (int i = 0; i < (apart ? Math.min(parts, 1) : parts); i++) {
                part.accept(sql);
            }
            last.accept(ControlTable.locked(sql, sql.write(lock())));
            return true;
        });
    }

    public void run(Consumer<Locked> work) {
        get(sql -> {
            work.accept(sql);
            return true;
        });
    }
}
