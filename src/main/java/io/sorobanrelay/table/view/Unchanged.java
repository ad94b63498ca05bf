package io.sorobanrelay.table.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * What was read from the tables that only the holder of the control row writes. Every such transaction leaves a new stamp there, so one
 * small query shows whether it is still true.
 */
public final class Unchanged<K, V> {
    private static final int MOST = 256;

    /** Only so that an edit's old definitions can be collected. */
    private static final Duration KEPT = Duration.ofSeconds(10);

    private final Cache<K, Stamped<V>> known = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST)
            .expireAfterWrite(KEPT)
            .build();

    private record Stamped<V>(long stamp, V value) {}

    public V get(Sql sql, K key, Supplier<V> read) {
        // First, so that what is kept is never older than its stamp.
        long stamp = ControlTable.stamp(sql);
        Stamped<V> kept = known.getIfPresent(key);
        if (kept == null || kept.stamp() != stamp) {
            kept = new Stamped<>(stamp, read.get());
            known.put(key, kept);
        }
        return kept.value();
    }
}
