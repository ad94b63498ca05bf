package io.sorobanrelay.app;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.StorageSettings;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second instance off a SQLite database; on PostgreSQL the {@link Lease} does that. It dies with the process, so a
 * crash leaves nothing to clean up.
 */
public final class InstanceLock implements AutoCloseable {
    private final Supplier<Optional<LockFile>> take;
    private @Nullable LockFile held;
    private boolean wanted;

    /**
     * @param toRun whether the service is to run. It may then have to keep another program out on PostgreSQL too, which
     *     whichever replica on the machine can hold the file does for all
     * @throws OperatorError if another instance holds it
     */
    public InstanceLock(Assembly assembly, Config config, Clock clock, boolean toRun) {
        boolean shared = StorageSettings.postgres(config).isPresent();
        take = () -> LockFile.acquire(RelayService.LOCK_FILE.in(config), assembly.plugins(), clock, shared);
        wanted = toRun ? !OpsSettings.servesOnly(config) && (!shared || config.has(Trait.HOLDS_LOCK_FILE)) : !shared;
        renew();
    }

    /** Takes over a lock that a replica held for this instance too, if that one has gone. */
    synchronized void renew() {
        if (held == null && wanted) {
            held = take.get().orElse(null);
        }
    }

    @Override
    public synchronized void close() {
        wanted = false;
        if (held != null) {
            held.close();
        }
    }
}
