package io.sorobanrelay.app;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.store.StorageSettings;
import java.time.Clock;

/** Keeps a second instance off a SQLite database; on PostgreSQL the {@code Lease} does that. It dies with the process, so a crash leaves nothing to clean up. */
public interface InstanceLock extends AutoCloseable {
    /** @throws OperatorError if another instance holds it */
    static InstanceLock acquire(Config config, Clock clock) {
        return StorageSettings.postgres(config).isPresent()
                ? () -> {}
                : LockFile.acquire(StorageSettings.lockFile(config), clock, false)
                        .orElseThrow();
    }

    /** The same for a service that posts what the Mimir bot would: on PostgreSQL too, the two refuse each other. */
    static InstanceLock acquireInPlaceOfTheBot(Config config, Clock clock) {
        return StorageSettings.postgres(config).isPresent()
                ? new SharedLock(StorageSettings.lockFile(config), clock)
                : acquire(config, clock);
    }

    /** Takes over a lock that a replica held for this instance too, if that one has gone. */
    default void renew() {}

    @Override
    void close();
}
