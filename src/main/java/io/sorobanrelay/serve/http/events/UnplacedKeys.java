package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * For a moment after a rename, this instance and the leader know a watch by different keys, and a feed would pass over its events. So
 * the feed waits for a key that the database does not have.
 */
final class UnplacedKeys {
    private static final Duration WAIT = Duration.ofSeconds(15);

    private final Map<String, Moment> since = new ConcurrentHashMap<>();

    /** @param unplaced those of the scope's keys that no watch has */
    boolean areAwaited(EventScope scope, Set<String> unplaced, Moment now) {
        scope.keys().stream().filter(key -> !unplaced.contains(key)).forEach(since::remove);
        return unplaced.stream()
                .anyMatch(
                        key -> now.since(since.computeIfAbsent(key, any -> now)).compareTo(WAIT) < 0);
    }
}
