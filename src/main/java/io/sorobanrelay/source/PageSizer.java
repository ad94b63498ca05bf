package io.sorobanrelay.source;

import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks for the largest page that the RPC manages: smaller after it refuses or times out, larger again once it copes. */
public final class PageSizer {
    /** Half of what the RPC allows. Two such pages in hand cost the collector far less than two of the largest. */
    public static final int LARGEST = 5000;

    private static final int STEP = 4;
    private static final int FULL_PAGES_BEFORE_GROWING = 8;

    private final Map<String, Size> sizes = new HashMap<>();
    private int ceiling = LARGEST;

    private record Size(int limit, int fullPages) {}

    public synchronized int limit(Collection<String> contractIds) {
        return contractIds.stream()
                .map(sizes::get)
                .filter(Objects::nonNull)
                .mapToInt(Size::limit)
                .reduce(ceiling, Math::min);
    }

    /** The node has named its own limit. False when that explains nothing, as the request was within it. */
    public synchronized boolean cap(EventQuery refused, int allowed) {
        ceiling = Math.min(ceiling, allowed);
        return allowed < refused.limit();
    }

    public synchronized void shrink(EventQuery failed) {
        failed.contractIds().forEach(id -> sizes.put(id, new Size(Math.max(1, failed.limit() / STEP), 0)));
    }

    /** A short page says nothing about a larger one, so only full pages count. */
    public synchronized void succeeded(EventQuery query, EventPage page) {
        if (page.full()) {
            query.contractIds().forEach(id -> sizes.computeIfPresent(id, (key, size) -> grown(size)));
        }
    }

    private @Nullable Size grown(Size size) {
        // A page that small was never the trouble; the RPC was down.
        if (size.fullPages() + 1 < FULL_PAGES_BEFORE_GROWING && size.limit() >= 100) {
            return new Size(size.limit(), size.fullPages() + 1);
        }
        return size.limit() * 2 >= ceiling ? null : new Size(size.limit() * 2, 0);
    }
}
