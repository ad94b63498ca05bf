package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** The statements of a page's transaction, in the order that the commit route runs them. */
public final class PageWriter {
    private final Dialect dialect;
    private final LongSupplier epoch;
    private final Clock clock;
    private final int announcementsPerPoll;

    public PageWriter(Config config, Dialect dialect, LongSupplier epoch, Clock clock) {
        this.dialect = dialect;
        this.epoch = epoch;
        this.clock = clock;
        this.announcementsPerPoll =
                TelegramSettings.skipsOverflow(config) ? config.get(TelegramSettings.BURST_SIZE) : Integer.MAX_VALUE;
    }

    public Query lockControl(@ExchangeProperty("page") Page page) {
        return ControlTable.reserve(dialect, epoch.getAsLong(), page.kept.size());
    }

    public Query readMarks(@Body List<Map<String, Object>> control, @ExchangeProperty("page") Page page) {
        ControlTable.requireLeader(control);
        page.lastSeq = new Row(control.get(0)).number("last_seq");
        return WatchTable.select(List.copyOf(page.poll.members().keySet()));
    }

    /** An event with no id cannot be compared with the mark, so the table itself says whether it is new. */
    public Query readUnorderedKeys(@Body List<Map<String, Object>> marks, @ExchangeProperty("page") Page page) {
        page.states = WatchTable.byId(Row.all(marks));
        Row.all(marks)
                .forEach(row ->
                        page.toldThrough.compute(row.text("contract_id"), (id, old) -> WatchTable.toldThrough(row)));
        return EventTable.storedKeys(page.kept.values().stream()
                .map(arrival -> arrival.raw)
                .filter(raw -> raw.id() == null)
                .toList());
    }

    public void pickNewEvents(@Body List<Map<String, Object>> storedKeys, @ExchangeProperty("page") Page page) {
        Set<String> stored = Row.all(storedKeys).stream()
                .map(row -> RecentEvents.key(row.text("contract_id"), row.text("event_id")))
                .collect(Collectors.toSet());
        Set<String> current = page.poll.members().keySet().stream()
                .filter(id -> isCurrent(page, id))
                .collect(Collectors.toSet());
        page.displaced = current.size() < page.poll.members().size();
        page.toStore = page.kept.values().stream()
                .filter(arrival -> current.contains(arrival.raw.contractId()))
                .toList();
        page.fresh = page.toStore.stream()
                .filter(arrival -> {
                    EventId id = arrival.raw.id();
                    EventId mark = state(page, arrival.raw.contractId()).highWater();
                    return id == null ? !stored.contains(arrival.key) : mark == null || id.isAfter(mark);
                })
                .toList();
        pickLetters(page);
    }

    private void pickLetters(Page page) {
        page.messages = new ArrayList<>();
        page.announced = 0;
        page.capped = 0;
        for (PageEvent arrival : page.fresh) {
            boolean room = page.announced < announcementsPerPoll - page.poll.announced();
            EventId told = page.toldThrough.get(arrival.raw.contractId());
            boolean heard = told != null && new Position.After(told).covers(arrival.raw);
            boolean forChats = false;
            for (OutboxMessage message : arrival.messages) {
                boolean chat = Destination.ofKey(message.destination()).isChat();
                forChats |= chat && !heard;
                if (!chat || (room && !heard)) {
                    page.messages.add(message);
                }
            }
            page.announced += forChats && room ? 1 : 0;
            page.capped += forChats && !room ? 1 : 0;
        }
    }

    public Query insertEvents(@ExchangeProperty("page") Page page) {
        List<StoredEvent> events = new ArrayList<>(page.toStore.size());
        long seq = page.lastSeq - page.kept.size();
        for (PageEvent arrival : page.toStore) {
            events.add(arrival.row(++seq));
        }
        return EventTable.insert(dialect, events, page.fresh.size() == events.size());
    }

    public Query insertFailures(@ExchangeProperty("page") Page page) {
        return FailedEventTable.record(dialect, page.failures(clock.instant()), clock.instant());
    }

    public boolean hasFailures(@ExchangeProperty("page") Page page) {
        return !page.failures(clock.instant()).isEmpty();
    }

    public Query countFailures(@ExchangeProperty("page") Page page) {
        // Only new events fail here, so each is a new row.
        return FailedEventTable.counted(page.failures(clock.instant()).stream()
                .collect(Collectors.groupingBy(failure -> failure.event().contractId(), Collectors.counting())));
    }

    public Query insertMessages(@ExchangeProperty("page") Page page) {
        return OutboxTable.enqueue(dialect, page.messages, clock.instant());
    }

    public Query moveCursors(@ExchangeProperty("page") Page page) {
        Map<String, List<RawEvent>> fresh =
                page.fresh.stream().map(arrival -> arrival.raw).collect(Collectors.groupingBy(RawEvent::contractId));
        Map<String, WatchState> moved = new HashMap<>(page.states);
        moved.replaceAll((id, state) -> isCurrent(page, id)
                ? state.after(page.fetched, fresh.getOrDefault(id, List.of()), clock.instant())
                : state);
        page.states = moved;
        return WatchTable.save(dialect, List.copyOf(moved.values()));
    }

    /**
     * False when the stored position is not the one that the page was fetched for, as after a commit whose answer was
     * lost. The page is then left alone for that contract, which goes on from what is stored.
     */
    private static boolean isCurrent(Page page, String contractId) {
        return state(page, contractId)
                .position()
                .equals(requireNonNull(page.poll.members().get(contractId))
                        .state()
                        .position());
    }

    private static WatchState state(Page page, String contractId) {
        return requireNonNull(page.states.get(contractId), "the contract's row is gone");
    }
}
