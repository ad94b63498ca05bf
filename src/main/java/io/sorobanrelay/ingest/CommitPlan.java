package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a page's transaction writes, and what that amounts to.
 *
 * @param stored the events of the tracks that the page is still current for
 * @param fresh those of them that are new to their watch, which alone are applied and announced
 * @param states as they are once it has committed
 * @param displaced whether a track's row is not the one that the page was fetched for, as after an edit, or a commit whose answer
 *     was lost. The page is then left alone for that track, which goes on from what is stored. So does one that stopped short
 * @param fired each firing's definition and alert, by their names
 * @param changesTracks whether members join or catch up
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
        boolean displaced,
        List<List<String>> fired,
        boolean changesTracks) {
    /**
     * What the transaction read once it had the lock.
     *
     * @param lastSeq the last of the numbers reserved for the page's events
     * @param states by track, like {@code revisions}. A catch-up that has ended is in neither
     * @param taken the keys of those of the events that {@link #hasNoMark} and that their watch has
     */
    record Marks(long lastSeq, Map<String, WatchState> states, Map<String, Long> revisions, Set<String> taken) {
        /** An event with no id cannot be compared with a mark, and a catch-up reads below it. */
        static boolean hasNoMark(PageEvent event) {
            return event.raw().id() == null || event.track().isCatchUp();
        }

        WatchState state(String id) {
            return requireNonNull(states.get(id), "the watch's row is gone");
        }

        boolean isCurrent(Track track, Poll poll) {
            return (!track.isCatchUp() || states.containsKey(track.id()))
                    && poll.isFor(state(track.id()))
                    && Objects.equals(revisions.get(track.id()), track.revision());
        }

        boolean isNew(PageEvent event) {
            EventId mark = state(event.track().id()).highWater();
            return hasNoMark(event)
                    ? !taken.contains(event.key())
                    : mark == null || requireNonNull(event.raw().id()).isAfter(mark);
        }
    }

    /** @param announced how many events chats hear of, and {@code capped} how many the allowance keeps from them */
    record Mail(List<OutboxMessage> messages, int announced, int capped) {
        static Mail of(List<PageEvent> fresh, int allowance) {
            List<OutboxMessage> messages = new ArrayList<>();
            int due = 0;
            for (PageEvent event : fresh) {
                if (!event.mail().forChats().isEmpty() && ++due <= allowance) {
                    messages.addAll(event.mail().forChats());
                }
                messages.addAll(event.mail().forPrograms());
            }
            return new Mail(messages, Math.min(due, allowance), Math.max(0, due - allowance));
        }
    }

    /** @param transaction which is only read */
    static CommitPlan of(DecodedPage page, Marks marks, MessageRenderer renderer, Sql transaction, Instant now) {
        Map<String, Track> current = page.poll().tracks().stream()
                .filter(track -> marks.isCurrent(track, page.poll()))
                .collect(Collectors.toMap(Track::id, track -> track));
        Map<String, Long> stops = PageAlerts.stops(page, current);
        Map<String, EventPage> read = new HashMap<>();
        current.keySet()
                .forEach(id ->
                        read.put(id, stops.containsKey(id) ? page.fetched().before(stops.get(id)) : page.fetched()));
        Set<String> inPage = new HashSet<>();
        List<PageEvent> stored = page.events().stream()
                .filter(event -> current.containsKey(event.track().id()))
                .filter(event ->
                        event.raw().ledger() < stops.getOrDefault(event.track().id(), Long.MAX_VALUE))
                .filter(event -> !event.track().watch().isGroup()
                        || inPage.add(event.watchId() + event.raw().globalKey()))
                .toList();
        List<PageEvent> fresh = stored.stream().filter(marks::isNew).toList();
        Mail mail = Mail.of(fresh, page.allowance());

        Map<String, List<RawEvent>> byTrack = fresh.stream()
                .collect(Collectors.groupingBy(
                        event -> event.track().id(), Collectors.mapping(PageEvent::raw, Collectors.toList())));
        Map<String, WatchState> states = new HashMap<>(marks.states());
        read.forEach((id, part) ->
                states.put(id, marks.state(id).after(part, byTrack.getOrDefault(id, List.of()), now)));

        Projection.Outcome outcome = page.projection()
                .apply(
                        transaction,
                        fresh.stream()
                                .map(PageEvent::input)
                                .filter(Objects::nonNull)
                                .toList());
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        List<Query> statements = new ArrayList<>();
        List<Query> membership = List.of();
        List<List<String>> fired = List.of();
        if (outcome instanceof Projection.Applied applied) {
            for (PageEvent event : fresh) {
                String unapplied = event.input() == null || applied.unapplied().isEmpty()
                        ? null
                        : applied.unapplied().get(event.raw());
                if (unapplied != null || event.isMalformed()) {
                    FailedEventTable.Failure failure = requireNonNull(
                            FailedEventTable.Failure.of(event.watchId(), event.decoded(), unapplied, 1, now));
                    failures.add(PageDraft.isNews(page.poll(), event) ? failure : failure.asHistory());
                }
            }
            long first = marks.lastSeq() - page.events().size() + 1;
            List<StoredEvent> rows = StoredEvent.numbered(stored, PageEvent::row, first);
            Dialect dialect = transaction.dialect();
            statements.add(EventTable.insert(transaction, rows));
            statements.add(TakenEvents.insert(dialect, rows));
            statements.addAll(applied.writes());
            statements.add(FailedEventTable.record(dialect, failures, now));
            // Only new events fail here, so each is a new row.
            statements.add(FailedEventTable.counted(failures.stream()
                    .collect(Collectors.groupingBy(FailedEventTable.Failure::watchId, Collectors.counting()))));
            PageAlerts alerts = PageAlerts.of(page, current.values(), read, fresh, renderer, transaction);
            fired = alerts.fired();
            mail.messages().addAll(alerts.messages());
            statements.addAll(alerts.writes());
            statements.add(OutboxTable.enqueue(dialect, mail.messages(), now));
            fresh.forEach(event -> statements.addAll(event.mail().forFollowers()));
            statements.add(WatchTable.save(dialect, List.copyOf(states.values())));
            statements.addAll(Membership.marks(current.values(), states));
            membership = Membership.changes(transaction, current.values(), stored, states);
            statements.addAll(membership);
            statements.removeIf(Query::isNothing);
        }
        boolean displaced = current.size() < page.poll().members().size() || !stops.isEmpty();
        return new CommitPlan(
                page,
                statements,
                outcome,
                stored,
                fresh,
                mail,
                failures,
                states,
                displaced,
                fired,
                !membership.isEmpty());
    }
}
