package io.sorobanrelay.ingest;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.service.ServiceSupport;

/**
 * The idempotent consumer's memory, and so the one place where repeats are dropped: those within a page, those at or before
 * their watch's cursor, and the last few keys of each watch. It learns a key only from {@link #learn}, after the commit.
 * Camel would add it as each event passes, and a page whose commit failed would be dropped on its retry.
 */
public final class RecentEvents extends ServiceSupport implements IdempotentRepository {
    private final int window;
    private final Set<String> keys = ConcurrentHashMap.newKeySet();
    private final Map<String, Deque<String>> ageOrder = new HashMap<>();

    public RecentEvents(int window) {
        this.window = window;
    }

    synchronized void learn(List<PageEvent> committed, int contracts) {
        // Of a page from one contract, all but the last few would be forgotten at once.
        for (PageEvent event :
                committed.subList((int) Math.max(0, committed.size() - (long) window * contracts), committed.size())) {
            if (event.track().isCatchUp()) {
                continue;
            }
            Deque<String> order = ageOrder.computeIfAbsent(event.track().id(), id -> new ArrayDeque<>());
            if (keys.add(event.key())) {
                order.add(event.key());
            }
            if (order.size() > window) {
                keys.remove(order.remove());
            }
        }
    }

    /** A shared request begins at the lowest cursor, so a watch that is further on gets what it has already read. */
    @Override
    public boolean add(Exchange exchange, String key) {
        PageDraft draft = PageDraft.of(exchange);
        PageEvent event = (PageEvent) exchange.getIn().getBody();
        return !draft.poll.state(event.track().id()).position().covers(event.raw())
                && !draft.kept.containsKey(key)
                && add(key);
    }

    @Override
    public boolean contains(String key) {
        return keys.contains(key);
    }

    @Override
    public boolean add(String key) {
        return !contains(key);
    }

    @Override
    public boolean confirm(String key) {
        return true;
    }

    @Override
    public boolean remove(String key) {
        return false;
    }

    @Override
    public synchronized void clear() {
        keys.clear();
        ageOrder.clear();
    }
}
