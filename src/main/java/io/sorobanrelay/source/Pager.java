package io.sorobanrelay.source;

import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.StrKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pages through events, for the service and the tools alike. It asks for the largest page that the source manages:
 * smaller after a refusal or a timeout, and larger again once it copes.
 */
public final class Pager {
    /** Half of what the RPC allows. Two such pages in hand cost the collector far less than two of the largest. */
    public static final int LARGEST = 5000;

    private static final int STEP = 4;
    private static final int FULL_PAGES_BEFORE_GROWING = 8;

    /** No contract has this id, so a request for its events can fail only through the source. */
    private static final String NOBODY = StrKeys.contract(new byte[32]);

    private final List<EventSource> sources;
    private final Map<String, Size> sizes = new HashMap<>();
    private int ceiling;

    private record Size(int limit, int fullPages) {}

    /** @param sources each is asked only for a position that those before it have dropped */
    public Pager(List<EventSource> sources, int largest) {
        this.sources = sources;
        this.ceiling = largest;
    }

    public LedgerWindow window() {
        return sources.stream()
                .map(EventSource::window)
                .reduce(LedgerWindow::spanning)
                .orElseThrow();
    }

    /** The page after a position. Paging goes on from its {@code next} until it {@link EventPage#isLast}. */
    public EventPage read(List<String> contractIds, Position from) {
        for (int source = 0; ; ) {
            EventQuery query = new EventQuery(contractIds, from, limit(contractIds));
            try {
                EventPage page = sources.get(source).read(query);
                Long ledger = from.knownLedger();
                // Some nodes answer a position below their floor with a page from the floor.
                if (ledger != null && page.oldestLedger() != null && ledger + 1 < page.oldestLedger()) {
                    throw RpcException.belowFloor(new LedgerWindow(page.oldestLedger(), page.latestLedger()));
                }
                // A short page says nothing about a larger one.
                if (page.full()) {
                    grow(contractIds);
                }
                return page;
            } catch (RpcException e) {
                if (e.floorAbove(from).isPresent() ? ++source == sources.size() : !adjust(query, e)) {
                    throw e;
                }
            }
        }
    }

    /** Whether a request for nothing is answered, which tells a failing source from a failing request. */
    public boolean answersAt(long ledger) {
        try {
            sources.get(0).read(new EventQuery(List.of(NOBODY), new Position.FromLedger(ledger), 1));
            return true;
        } catch (RpcException e) {
            return e.window().isPresent();
        }
    }

    /** Says whether a smaller page is worth asking for at once. */
    private synchronized boolean adjust(EventQuery failed, RpcException failure) {
        ceiling = Math.min(ceiling, failure.pageCeiling().orElse(ceiling));
        if (failure.pageCeiling().filter(allowed -> allowed < failed.limit()).isPresent()) {
            return true;
        }
        if (failure.kind() == RpcException.Kind.TOO_HEAVY || failure.kind() == RpcException.Kind.TOO_LARGE) {
            shrink(failed.contractIds());
        }
        return failure.kind() == RpcException.Kind.TOO_LARGE && failed.limit() > 1;
    }

    public synchronized void shrink(List<String> contractIds) {
        Size smaller = new Size(Math.max(1, limit(contractIds) / STEP), 0);
        contractIds.forEach(id -> sizes.put(id, smaller));
    }

    private synchronized int limit(List<String> contractIds) {
        return contractIds.stream()
                .map(sizes::get)
                .filter(Objects::nonNull)
                .mapToInt(Size::limit)
                .reduce(ceiling, Math::min);
    }

    private synchronized void grow(List<String> contractIds) {
        contractIds.forEach(id -> sizes.computeIfPresent(id, (key, size) -> grown(size)));
    }

    private @Nullable Size grown(Size size) {
        // A page that small was never the trouble; the RPC was down.
        if (size.fullPages() + 1 < FULL_PAGES_BEFORE_GROWING && size.limit() >= 100) {
            return new Size(size.limit(), size.fullPages() + 1);
        }
        return size.limit() * 2 >= ceiling ? null : new Size(size.limit() * 2, 0);
    }
}
