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

    public void run(Consumer<Locked> work) {
        get(sql -> {
            work.accept(sql);
            return true;
        });
    }
}
