package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.AddressRange;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts each client's requests in a window that opens with its first. */
final class RateLimit {
    /** Past this the oldest window is forgotten, which gives that client a fresh one. */
    static final int MAX_CLIENTS = 10_000;

    /** A proxy may pass on any text as the client. */
    private static final int MAX_ADDRESS_CHARS = 64;

    private final Map<String, Window> oldestFirst = new LinkedHashMap<>();
    private final @Nullable Integer max;
    private final Duration length;
    private final List<AddressRange> allowed;
    private final ServiceClock clock;

    private record Window(Moment end, int requests) {}

    RateLimit(Config config, ServiceClock clock) {
        this(
                config.find(HttpSettings.RATE_LIMIT_MAX).orElse(null),
                config.get(HttpSettings.RATE_LIMIT_WINDOW),
                config.list(HttpSettings.RATE_LIMIT_ALLOWLIST),
                clock);
    }

    /** @param max null for no limit */
    RateLimit(@Nullable Integer max, Duration length, List<AddressRange> allowed, ServiceClock clock) {
        this.max = max;
        this.length = length;
        this.allowed = allowed;
        this.clock = clock;
    }

    /** Counts a request. For one too many it gives the time left of the window. */
    synchronized Optional<Duration> count(String address) {
        if (max == null || allowed.stream().anyMatch(range -> range.contains(address))) {
            return Optional.empty();
        }
        String client = Text.clip(address, MAX_ADDRESS_CHARS);
        Moment now = clock.moment();
        Window window = oldestFirst.get(client);
        if (window == null || !now.isBefore(window.end())) {
            oldestFirst.remove(client);
            window = new Window(now.plus(length), 0);
        }
        if (window.requests() >= max) {
            return Optional.of(window.end().since(now));
        }
        oldestFirst.put(client, new Window(window.end(), window.requests() + 1));
        if (oldestFirst.size() > MAX_CLIENTS) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
        return Optional.empty();
    }
}
