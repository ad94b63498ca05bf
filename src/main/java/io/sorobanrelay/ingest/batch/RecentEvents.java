package io.sorobanrelay.ingest.batch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.service.ServiceSupport;

/**
 * The idempotent consumer's memory. It drops the repeats within a batch, those at or before their watch's cursor, and the last few
 * keys of each watch's pages. It learns a key only from {@link #learn}, after the commit. Camel would add it as each event passes, and
 * a page whose commit failed would be dropped on its retry.
 */
public final class RecentEvents extends ServiceSupport implements IdempotentRepository {
    private final int window;
    private final Set<String> keys = ConcurrentHashMap.newKeySet();
    private final Map<Long, Deque<String>> ageOrder = new HashMap<>();

    public RecentEvents(int window) {
        this.window = window;
    }

    synchronized void learn(Commit commit) {
        if (commit.batch.origin.kind() != Origin.Kind.LIVE) {
            return;
        }
        // A database that went back in time no longer has the events that the window remembers.
        if (!commit.isWhole()) {
            clear();
        }
        for (Share share : commit.shares()) {
            Deque<String> order = ageOrder.computeIfAbsent(share.row().id(), id -> new ArrayDeque<>());
            for (Entry entry :
                    share.entries.subList(Math.max(0, share.entries.size() - window), share.entries.size())) {
                if (keys.add(entry.key)) {
                    order.add(entry.key);
                }
                if (order.size() > window) {
                    keys.remove(order.remove());
                }
            }
        }
    }

    /** A batch from behind the cursor needs its repeats, since they can show that a movement's other end is watched too. */
    @Override
    public boolean add(Exchange exchange, String key) {
        Batch batch = Batch.of(exchange);
        return !batch.origin.hasRead((Entry) exchange.getIn().getBody())
                && !batch.kept.containsKey(key)
                && (batch.origin.kind() != Origin.Kind.LIVE || add(key));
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
