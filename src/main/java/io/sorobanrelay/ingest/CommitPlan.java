package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a page's transaction writes, and what that amounts to.
 *
 * @param stored the events of the watches that the page is still current for
 * @param fresh those of them above their watch's mark, which alone are applied and announced
 * @param states as they are once it has committed
 * @param displaced whether a watch's stored position is not the one that the page was fetched for, as after a commit whose
 *     answer was lost. The page is then left alone for that watch, which goes on from what is stored
 */
public record CommitPlan(
        DecodedPage page,
        List<Query> statements,
        Projection.Outcome outcome,
        List<PageEvent> stored,
        List<PageEvent> fresh,
        Mail mail,
        List<FailedEventTable.Failure> failures,
        Map<String, WatchState> states,
        boolean displaced) {
    /**
     * What the transaction read once it had the lock.
     *
     * @param lastSeq the last of the numbers reserved for the page's events
     * @param toldThrough by watch, the last event that its chats have heard of from another program
     * @param storedKeys of the events that have no id, and so cannot be compared with a mark
     */
    record Marks(
            long lastSeq, Map<String, WatchState> states, Map<String, EventId> toldThrough, Set<String> storedKeys) {
        WatchState state(String id) {
            return requireNonNull(states.get(id), "the watch's row is gone");
        }

        boolean isNew(PageEvent event) {
            EventId id = event.raw().id();
            EventId mark = state(event.raw().contractId()).highWater();
            return id == null ? !storedKeys.contains(event.key()) : mark == null || id.isAfter(mark);
        }
    }

    /** @param announced how many events chats hear of, and {@code capped} how many the allowance keeps from them */
    record Mail(List<OutboxMessage> messages, int announced, int capped) {
        static Mail of(List<PageEvent> fresh, Marks marks, int allowance) {
            List<OutboxMessage> messages = new ArrayList<>();
            int due = 0;
            for (PageEvent event : fresh) {
                EventId told = marks.toldThrough().get(event.raw().contractId());
                boolean heard = told != null && new Position.After(told).covers(event.raw());
                if (!event.forChats().isEmpty() && !heard && ++due <= allowance) {
                    messages.addAll(event.forChats());
                }
                messages.addAll(event.forPrograms());
            }
            return new Mail(messages, Math.min(due, allowance), Math.max(0, due - allowance));
        }
    }

    /** @param transaction which only the projection reads */
    static CommitPlan of(DecodedPage page, Marks marks, Sql transaction, Instant now) {
        Set<String> current = page.poll().ids().stream()
                .filter(id -> page.poll().isFor(marks.state(id)))
                .collect(Collectors.toSet());
        List<PageEvent> stored = page.events().stream()
                .filter(event -> current.contains(event.raw().contractId()))
                .toList();
        List<PageEvent> fresh = stored.stream().filter(marks::isNew).toList();
        Mail mail = Mail.of(fresh, marks, page.allowance());

        Map<String, List<RawEvent>> byWatch =
                fresh.stream().map(PageEvent::raw).collect(Collectors.groupingBy(RawEvent::contractId));
        Map<String, WatchState> states = new HashMap<>(marks.states());
        current.forEach(id ->
                states.put(id, marks.state(id).after(page.fetched(), byWatch.getOrDefault(id, List.of()), now)));

        Projection.Outcome outcome = page.projection()
                .apply(transaction, fresh.stream().map(PageEvent::decoded).toList());
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        List<Query> statements = new ArrayList<>();
        if (outcome instanceof Projection.Applied applied) {
            fresh.stream()
                    .map(event -> FailedEventTable.Failure.of(
                            event.decoded(), applied.unapplied().get(event.raw()), 1, now))
                    .filter(Objects::nonNull)
                    .forEach(failures::add);
            long first = marks.lastSeq() - page.events().size() + 1;
            List<StoredEvent> rows = IntStream.range(0, stored.size())
                    .mapToObj(i -> stored.get(i).row().at(first + i))
                    .toList();
            Dialect dialect = transaction.dialect();
            statements.add(EventTable.insert(dialect, rows, fresh.size() == rows.size()));
            statements.addAll(applied.writes());
            statements.add(FailedEventTable.record(dialect, failures, now));
            // Only new events fail here, so each is a new row.
            statements.add(FailedEventTable.counted(failures.stream()
                    .collect(Collectors.groupingBy(failure -> failure.event().contractId(), Collectors.counting()))));
            statements.add(OutboxTable.enqueue(dialect, mail.messages(), now));
            statements.add(WatchTable.save(dialect, List.copyOf(states.values())));
            statements.removeIf(Query::isNothing);
        }
        boolean displaced = current.size() < page.poll().members().size();
        return new CommitPlan(page, statements, outcome, stored, fresh, mail, failures, states, displaced);
    }
}
