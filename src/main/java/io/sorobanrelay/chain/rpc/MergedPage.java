package io.sorobanrelay.chain.rpc;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The replies to several requests from one position, as one page. It ends where the shortest of them does. */
final class MergedPage {
    private final int limit;
    private EventPage page;

    MergedPage(EventPage first, int limit) {
        this.page = first;
        this.limit = limit;
    }

    EventPage page() {
        return page;
    }

    /** Both must have a cursor that can be compared. */
    void add(EventPage other) {
        Position end = other.next().isBefore(page.next()) ? other.next() : page.next();
        boolean full = (page.full() && end.equals(page.next())) || (other.full() && end.equals(other.next()));
        Map<String, RawEvent> byKey = new LinkedHashMap<>();
        Stream.concat(page.events().stream(), other.events().stream())
                .filter(end::covers)
                .sorted(Comparator.comparing(event -> requireNonNullElse(event.id(), EventId.endOf(event.ledger()))))
                .forEach(event -> byKey.putIfAbsent(event.globalKey(), event));
        List<RawEvent> events = new ArrayList<>();
        long bytes = 0;
        for (RawEvent event : byKey.values()) {
            EventId last =
                    events.isEmpty() ? null : events.get(events.size() - 1).id();
            if (last != null && (events.size() >= limit || bytes >= RpcTransport.MAX_REPLY_BYTES)) {
                end = new Position.After(last);
                full = true;
                break;
            }
            events.add(event);
            bytes += event.bytes();
        }
        // The tip is that of the node which is furthest behind, since no more than that has been read.
        EventPage behind = other.latestLedger() < page.latestLedger() ? other : page;
        page = new EventPage(
                events,
                end,
                full,
                behind.latestLedger(),
                behind.oldestLedger(),
                behind.oldestTime(),
                behind.chainTime());
    }
}
