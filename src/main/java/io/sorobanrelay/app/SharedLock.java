package io.sorobanrelay.app;

import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** The lock file among replicas on one machine. Whichever can hold it keeps the Mimir bot out for all. */
final class SharedLock implements InstanceLock {
    private final Path path;
    private final Clock clock;
    private @Nullable LockFile held;
    private boolean closed;

    SharedLock(Path path, Clock clock) {
        this.path = path;
        this.clock = clock;
        renew();
    }

    @Override
    public synchronized void renew() {
        if (held == null && !closed) {
            held = LockFile.acquire(path, clock, true).orElse(null);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (held != null) {
            held.close();
        }
    }
}
