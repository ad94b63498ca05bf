package io.sorobanrelay.ingest.poll;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.watch.Discoveries;
import io.sorobanrelay.ingest.watch.MemberTable;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Locked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** One page of events, read once for all the watches that share its request. */
public final class Page implements Origin {
    final Poll poll;
    final EventPage fetched;
    private final Schedule schedule;
    private final List<Track> tracks;

    /** By watch id, as they are once the page has committed. */
    final Map<Long, WatchState> states = new HashMap<>();

    /** Whether some watch goes on from elsewhere than the page's end: it has changed meanwhile, or has stopped short. */
    boolean displaced;

    /** Whether some watch has members that the page did not ask for. */
    boolean lacksMembers;

    /** How much of the poller's room it holds. A page of whole ledgers can be full and yet have no event. */
    int room;

    boolean admitted;

    Page(Poll poll, EventPage fetched, Schedule schedule) {
        this.poll = poll;
        this.fetched = fetched;
        this.schedule = schedule;
        this.tracks =
                poll.tracks().stream().sorted(Comparator.comparing(Track::key)).toList();
    }

    /** A request for many contracts or wallets gives much that no watch wants. */
    Batch batch() {
        List<Entry> wanted = new ArrayList<>();
        Members.share(
                fetched.events(), tracks, Track::members, (event, track) -> wanted.add(Entry.of(track, event, true)));
        return new Batch(this, wanted);
    }

    static Page of(Batch batch) {
        return (Page) batch.origin();
    }

    @Override
    public Kind kind() {
        return Kind.LIVE;
    }

    @Override
    public List<Track> tracks() {
        return tracks;
    }

    /** A shared request begins at the lowest cursor, so a watch that is further on gets what it has already read. */
    @Override
    public boolean hasRead(Entry entry) {
        return poll.state(entry.track().id()).position().covers(entry.raw());
    }

    @Override
    public int announced() {
        return schedule.announced(poll);
    }

    /** A row that is not the one that the page was fetched for comes of an edit, or of a commit whose answer was lost. */
    @Override
    public boolean admit(Commit commit, Share share) {
        Position from = share.row().state().position();
        if (!share.isCurrent() || !poll.isFor(share.row().id(), share.row().state())) {
            return false;
        }
        Position end = share.track().factories().isEmpty() || from.readThrough() == null
                ? fetched.next()
                : from.advanceTo(limit(commit, share));
        boolean stopsShort = end.isBefore(fetched.next());
        if (stopsShort) {
            share.keepOnly(end::covers);
        }
        share.cover(new Share.Span(
                from, stopsShort ? fetched.through(new Position.After(requireNonNull(end.readThrough()))) : fetched));
        return true;
    }

    /**
     * A watch never passes its factory. It also stops before the ledger that names a contract which the page did not ask for, and reads
     * on from there with that contract. So its alerts and its destinations get all its contracts' events in one order.
     */
    private Position limit(Commit commit, Share share) {
        Locked sql = commit.sql();
        StoredWatch group = share.row();
        long factoryId = share.track().factories().get(0);
        Optional<Share> factory = commit.share(factoryId);
        List<Position> limits = new ArrayList<>();
        limits.add(factory.map(Page::end)
                .orElseGet(() -> WatchTable.get(sql, factoryId).state().position()));
        // What the factory stored while this watch's definition was away may name contracts too.
        Readers.serving(sql, group.id(), Reader.Kind.DISCOVERY).stream()
                .filter(reader -> reader.watchId() == factoryId && !reader.isLive())
                .flatMap(reader -> EventLog.after(sql, factoryId, reader.seq(), 1, 1).events().stream())
                .map(event -> event.raw().ledger())
                .filter(ledger -> ledger >= group.state().position().firstUnread())
                .forEach(ledger -> limits.add(new Position.FromLedger(ledger)));
        long cohort = share.track().stored().cohort();
        if (group.cohort() != cohort) {
            MemberTable.firstOfNewer(
                            sql, group.id(), cohort, group.state().position().firstUnread())
                    .ifPresent(ledger -> limits.add(new Position.FromLedger(ledger)));
        }
        factory.ifPresent(its -> Discoveries.named(
                share.track().watch(), its.naming(share.track().watch()), named -> {
                    Collection<Long> ledgers =
                            Discoveries.unknown(sql, group, named).values();
                    ledgers.stream()
                            .min(Long::compare)
                            .ifPresent(ledger -> limits.add(new Position.FromLedger(ledger)));
                    return ledgers.isEmpty();
                }));
        return limits.stream().reduce(fetched.next(), (least, next) -> next.isBefore(least) ? next : least);
    }

    private static Position end(Share share) {
        Share.Span span = requireNonNull(share.span());
        return span.from().advanceTo(span.page().next());
    }

    @Override
    public void advance(Commit commit) {
        Map<Long, WatchState> moved = new HashMap<>();
        displaced = !commit.isWhole();
        lacksMembers = !commit.grown().isEmpty();
        for (Share share : commit.shares()) {
            EventPage part = requireNonNull(share.span()).page();
            List<RawEvent> fresh = share.fresh().stream().map(Entry::raw).toList();
            moved.put(share.row().id(), share.row().state().after(part, fresh, commit.now()));
            commit.sql().write(share.untraced(part.untraced()));
            displaced |= !part.next().equals(fetched.next());
            if (share.row().cohort() != share.track().stored().cohort()
                    || commit.grown().contains(share.row().id())) {
                lacksMembers = true;
                passOver(commit.sql(), share);
            }
        }
        commit.sql().write(WatchTable.save(commit.sql().dialect(), moved));
        commit.rows().forEach((id, row) -> states.put(id, moved.getOrDefault(id, row.state())));
    }

    /** The members that joined after the page was asked for lack its ledgers. So a list can change faster than pages come. */
    private static void passOver(Locked sql, Share share) {
        long id = share.row().id();
        long asked = share.track().stored().cohort();
        EventId from = share.row().readThrough();
        EventId through = end(share).readThrough();
        OptionalLong wanted = MemberTable.firstOfNewer(sql, id, asked, 0);
        if (through != null && through.isAfter(from) && wanted.isPresent()) {
            Ranges ledgers = Ranges.of(new Position.After(from).firstUnread(), through.ledger())
                    .from(wanted.getAsLong());
            Need.Cohorts newer =
                    new Need.Cohorts(asked + 1, WatchTable.get(sql, id).cohort());
            MissingTable.add(sql, Need.of(id, Need.Purpose.LATE, newer, ledgers));
        }
    }
}
