package io.sorobanrelay.chain.rpc;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Filters;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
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

    /** With the two or three that find each new ledger, that makes at most six calls a ledger. */
    private static final int REQUESTS_AT_TIP = 4;

    /** About how many of Mainnet's ledgers a page of everything holds. Narrow requests are worth it while they are fewer. */
    private static final int LEDGERS_IN_A_FULL_PAGE = 5;

    /** So that a page of the longest lists still commits within a minute or so. */
    private static final int MOST_REQUESTS = 400;

    private static final int LEAST_SHARE = 50;

    /** The share of a request that may fill the page alone. */
    private static final int WHOLE_PAGE = Integer.MAX_VALUE;

    private final EventSource source;
    private final Map<String, Size> sizes = new HashMap<>();
    /** By its first reader, how many events the first of a page's several requests is to ask for. */
    private final Map<String, Integer> firstShares = new ConcurrentHashMap<>();

    private int ceiling;

    private record Size(int limit, int fullPages) {}

    public Pager(EventSource source, int largest) {
        this.source = source;
        this.ceiling = largest;
    }

    public LedgerWindow window() {
        return source.window();
    }

    /**
     * The page after a position. Paging goes on from its {@code next} until it {@link EventPage#isLast}.
     *
     * @param readers whose page sizes apply
     * @param throughLedger about how far reading is to go
     */
    public EventPage read(List<String> readers, Selection selection, Position from, long throughLedger) {
        Long ledger = from.knownLedger();
        long worthwhile =
                ledger == null ? 1 : Math.max(REQUESTS_AT_TIP, (throughLedger - ledger) / LEDGERS_IN_A_FULL_PAGE);
        List<Filters> requests = selection.requests((int) Math.min(MOST_REQUESTS, worthwhile));
        int share = requests.size() == 1 ? WHOLE_PAGE : firstShares.getOrDefault(readers.get(0), WHOLE_PAGE);
        EventPage first = read(readers, requests.get(0), from, null, share);
        MergedPage merged = new MergedPage(first, limit(readers));
        for (Filters filters : requests.subList(1, requests.size())) {
            Long end = merged.page().next().knownLedger();
            if (end != null && !from.isBefore(merged.page().next())) {
                // No new ledger has closed, so the others would find nothing either.
                break;
            }
            EventPage page = end == null
                    ? merged.page()
                    : readThrough(readers, filters, from, end, merged.page().full());
            if (page.next().knownLedger() == null) {
                return read(readers, selection.requests(1).get(0), from, null, WHOLE_PAGE);
            }
            merged.add(page);
        }
        noteShare(readers, first, merged.page());
        return merged.page();
    }

    /** The first request decides how far the others read. If it filled a page alone, most of what they all gave would be thrown away. */
    private void noteShare(List<String> readers, EventPage first, EventPage whole) {
        if (whole.full() && !whole.events().isEmpty()) {
            long kept = first.events().stream().filter(whole.next()::covers).count();
            firstShares.put(readers.get(0), (int)
                    Math.max(LEAST_SHARE, kept * limit(readers) / whole.events().size()));
        } else {
            firstShares.remove(readers.get(0));
        }
    }

    /** What lies past the page's end would be thrown away, so a page that was cut short asks the others for no more. */
    private EventPage readThrough(List<String> readers, Filters filters, Position from, long end, boolean cutShort) {
        if (cutShort) {
            EventPage page = read(
                    readers, filters, new Position.FromLedger(requireNonNull(from.knownLedger())), end, WHOLE_PAGE);
            if (from.isBefore(page.next())) {
                return page.after(from);
            }
        }
        return read(readers, filters, from, null, WHOLE_PAGE);
    }

    private EventPage read(
            List<String> readers, Filters filters, Position from, @Nullable Long throughLedger, int most) {
        while (true) {
            EventQuery query = new EventQuery(filters, from, throughLedger, Math.min(most, limit(readers)));
            try {
                EventPage page = source.read(query);
                Long ledger = from.knownLedger();
                // Some nodes answer a position below their floor with a page from the floor.
                if (ledger != null && page.oldestLedger() != null && ledger + 1 < page.oldestLedger()) {
                    throw RpcException.belowFloor(new LedgerWindow(page.oldestLedger(), page.latestLedger()));
                }
                // A short page says nothing about a larger one.
                if (page.full() && most >= limit(readers)) {
                    grow(readers);
                }
                return page;
            } catch (RpcException e) {
                if (!adjust(readers, query, e)) {
                    throw e;
                }
            }
        }
    }

    /** Whether a request for nothing is answered, which tells a failing source from a failing request. */
    public boolean answersAt(long ledger) {
        try {
            source.read(new EventQuery(Selection.NOTHING.requests(1).get(0), new Position.FromLedger(ledger), null, 1));
            return true;
        } catch (RpcException e) {
            return e.window().isPresent();
        }
    }

    /** Says whether a smaller page is worth asking for at once. */
    private synchronized boolean adjust(List<String> readers, EventQuery failed, RpcException failure) {
        ceiling = Math.min(ceiling, failure.pageCeiling().orElse(ceiling));
        if (failure.pageCeiling().filter(allowed -> allowed < failed.limit()).isPresent()) {
            return true;
        }
        if (failure.kind() == RpcException.Kind.TOO_HEAVY || failure.kind() == RpcException.Kind.TOO_LARGE) {
            shrink(readers);
        }
        return failure.kind() == RpcException.Kind.TOO_LARGE && failed.limit() > 1;
    }

    public synchronized void shrink(List<String> readers) {
        Size smaller = new Size(Math.max(1, limit(readers) / STEP), 0);
        readers.forEach(id -> sizes.put(id, smaller));
    }

    private synchronized int limit(List<String> readers) {
        return readers.stream()
                .map(sizes::get)
                .filter(Objects::nonNull)
                .mapToInt(Size::limit)
                .reduce(ceiling, Math::min);
    }

    private synchronized void grow(List<String> readers) {
        readers.forEach(id -> sizes.computeIfPresent(id, (key, size) -> grown(size)));
    }

    private @Nullable Size grown(Size size) {
        // A page that small was never the trouble; the RPC was down.
        if (size.fullPages() + 1 < FULL_PAGES_BEFORE_GROWING && size.limit() >= 100) {
            return new Size(size.limit(), size.fullPages() + 1);
        }
        return size.limit() * 2 >= ceiling ? null : new Size(size.limit() * 2, 0);
    }
}
