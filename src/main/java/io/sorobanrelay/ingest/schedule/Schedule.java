package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Incident;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Decides which contracts are polled when, and which of them share a request. */
public final class Schedule {
    /** A request that fails is split into this many, until the contract at fault is alone. */
    private static final int PARTS = 5;

    /** What a failed poll is put down to. */
    public enum Blame {
        /** It fails whatever is asked. */
        RPC,
        /** The RPC answers others, or the database refuses some value, so one of the request's contracts may be the cause. */
        REQUEST,
        /** The database, or a node's range. */
        ELSEWHERE
    }

    private final Map<Long, ScheduledWatch> watches = new LinkedHashMap<>();

    private final Claims claims = new Claims();
    private final Holds holds;
    private final Wakeup wakeup = new Wakeup();
    private final ServiceClock clock;
    private final Duration interval;
    private final Backoff backoff;
    private final int maxPages;
    private final boolean followsLedgers;
    private boolean open;
    private long tip;
    private long quarantines;
    private RpcOutage outage = RpcOutage.NONE;

    public Schedule(Config config, ServiceClock clock) {
        this.clock = clock;
        this.holds = new Holds(watches, clock);
        this.interval = config.get(PollSettings.POLL_INTERVAL);
        this.backoff = PollSettings.backoff(config);
        this.followsLedgers = !config.isSet(PollSettings.POLL_INTERVAL);
        this.maxPages = config.get(PollSettings.MAX_PAGES_PER_POLL);
    }

    /** Forgets all that was known, as a new leader must. */
    public synchronized void begin(long latestLedger) {
        tip = latestLedger;
        outage = RpcOutage.NONE;
        watches.values().forEach(scheduled -> scheduled.ended = true);
    }

    /** Follows these and no others. One that is followed already goes on from where it is known to be, back-off and all. */
    public synchronized void follow(Collection<Track> all) {
        Set<Long> gone = new HashSet<>(watches.keySet());
        for (Track track : all) {
            WatchState state = track.stored().state();
            ScheduledWatch scheduled = watches.get(track.id());
            if (scheduled == null || scheduled.ended) {
                watches.put(track.id(), new ScheduledWatch(track, state, clock.moment()));
            } else {
                scheduled.track = track;
            }
            gone.remove(track.id());
            tip = Math.max(tip, requireNonNullElse(state.chainLedger(), 0L));
        }
        gone.forEach(id -> requireNonNull(watches.get(id)).ended = true);
        wakeup.signal();
    }

    /** These watches have late news, and no others. */
    public synchronized void awaitLateNews(Set<Long> watchIds) {
        holds.awaitLateNews(watchIds);
    }

    public synchronized void setOpen(boolean open) {
        this.open = open;
        claims.abandonReadAhead();
        notifyAll();
    }

    /** Waits briefly for a change, and then claims what is due. */
    public List<Poll> awaitDue() throws InterruptedException {
        wakeup.awaitBriefly();
        return claimDue();
    }

    /** The requests to make now. The caller must release each. */
    synchronized List<Poll> claimDue() {
        List<Poll> polls = new ArrayList<>();
        Moment now = clock.moment();
        if (!open || now.isBefore(outage.until())) {
            return polls;
        }
        Set<Long> claimed = claims.watchIds();
        watches.values().removeIf(one -> one.ended && !claimed.contains(one.track.id()));
        List<ScheduledWatch> free = holds.free(claimed, tip, now);
        Set<RequestKind> crowded = EnumSet.noneOf(RequestKind.class);
        for (RequestKind kind : RequestKind.values()) {
            for (List<ScheduledWatch> group : kind.dueGroups(free, tip, now)) {
                if (outage.rounds() > 0 ? claims.isEmpty() : claims.hasPlace(kind)) {
                    polls.add(claim(group, kind));
                } else {
                    crowded.add(kind);
                }
            }
        }
        claims.readAhead(crowded).ifPresent(polls::add);
        return polls;
    }

    private Poll claim(List<ScheduledWatch> group, RequestKind kind) {
        String id = group.get(0).pagesThisPoll > 0
                ? group.get(0).correlationId
                : UUID.randomUUID().toString();
        Map<Long, Tracks.Placed> members = new LinkedHashMap<>();
        for (ScheduledWatch scheduled : group) {
            scheduled.correlationId = id;
            members.put(scheduled.track.id(), new Tracks.Placed(scheduled.track, scheduled.state));
        }
        Poll poll = new Poll(members, group.get(0).state.position(), id, clock.moment());
        claims.add(poll, kind);
        return poll;
    }

    /** After a full page, lets the next page be read while the full page is being committed. */
    public synchronized void fetched(Poll poll, EventPage page) {
        if (page.full() && !ends(poll, page)) {
            claims.offer(poll, poll.after(page, clock.moment()));
            wakeup.signal();
        }
    }

    /** Whether nothing comes before the poll's page. One that was read ahead has its turn once the page before has committed. */
    public synchronized boolean hasTurn(Poll poll) {
        return claims.holds(poll);
    }

    /** False for a page that was read ahead in vain. */
    public synchronized boolean awaitTurn(Poll poll) throws InterruptedException {
        while (claims.isAhead(poll)) {
            wait();
        }
        return hasTurn(poll);
    }

    public synchronized void release(Poll poll) {
        claims.release(poll, next -> watches(next).stream().allMatch(one -> one.standsAs(next)));
        notifyAll();
        wakeup.signal();
    }

    /** How many events earlier pages of the same poll announced. */
    public synchronized int announced(Poll poll) {
        return watches(poll).stream()
                .mapToInt(one -> one.announcedThisPoll)
                .max()
                .orElse(0);
    }

    private boolean ends(Poll poll, EventPage page) {
        return page.isLast(poll.from()) || watches(poll).stream().anyMatch(one -> one.pagesThisPoll + 1 >= maxPages);
    }

    /**
     * Takes in a committed page, and says whether it ended the poll. While it did not, the next page is due at once.
     *
     * @param displaced whether the page was left alone for some track, which must then be read again
     */
    public synchronized boolean advanced(
            Poll poll, EventPage page, Map<Long, WatchState> states, int announced, boolean displaced) {
        Moment now = clock.moment();
        tip = page.latestLedger();
        outage = outage.answered();
        boolean ended = ends(poll, page) && !displaced;
        int announcedInAll = announced(poll) + announced;
        LedgerCadence cadence = watches(poll).get(0).cadence.saw(page.latestLedger(), poll.plannedAt());
        Moment nextPoll = followsLedgers && page.reachedTip() ? cadence.nextPoll(poll.plannedAt()) : now.plus(interval);
        // A watch that is ahead of the others in its request stands still until they catch up, which is no stall.
        boolean progressed = watches(poll).stream()
                .anyMatch(one -> !states.getOrDefault(one.track.id(), one.state)
                        .position()
                        .equals(one.state.position()));
        for (ScheduledWatch scheduled : watches(poll)) {
            WatchState state = states.getOrDefault(scheduled.track.id(), scheduled.state);
            scheduled.cursor = scheduled.cursor.polled(
                    displaced || progressed,
                    page.latestLedger() - requireNonNullElse(state.position().knownLedger(), page.latestLedger()));
            scheduled.state = state;
            scheduled.failures = 0;
            scheduled.quarantine = 0;
            scheduled.lastError = null;
            scheduled.lastSuccessAt = clock.instant();
            scheduled.soundAt = now;
            scheduled.pagesThisPoll++;
            scheduled.announcedThisPoll = announcedInAll;
            scheduled.dueAt = now;
            if (ended) {
                scheduled.cadence = cadence;
                scheduled.endPoll(nextPoll);
            }
        }
        return ended;
    }

    /** Backs off whatever is to blame, and gives the wait. */
    public synchronized Duration failed(Poll poll, Incident error, Blame blame, Duration asked) {
        Moment now = clock.moment();
        List<ScheduledWatch> group = watches(poll);
        if (blame == Blame.RPC) {
            outage = outage.failed(error, now, backoff, asked);
            group.forEach(scheduled -> scheduled.endPoll(now));
            return outage.until().since(now);
        }
        outage = outage.answered();
        // Contracts that failed together try again at once in smaller groups, so the innocent ones lose little.
        Duration wait = blame == Blame.REQUEST && group.size() > 1 ? Duration.ZERO : backoff.after(failures(poll) + 1);
        for (int i = 0; i < group.size(); i++) {
            ScheduledWatch scheduled = group.get(i);
            scheduled.failures++;
            scheduled.lastError = error;
            scheduled.endPoll(now.plus(wait));
            if (blame == Blame.REQUEST) {
                scheduled.quarantine = quarantines + 1 + i % PARTS;
            }
        }
        quarantines += PARTS;
        return wait;
    }

    /** Asks again shortly, after a refusal that another node behind the same address may not repeat. */
    public synchronized void retry(Poll poll, Incident error, Duration wait) {
        outage = outage.answered();
        for (ScheduledWatch scheduled : watches(poll)) {
            scheduled.lastError = error;
            scheduled.dueAt = clock.moment().plus(wait);
        }
    }

    /** Makes every contract due, whatever its back-off. */
    public synchronized void hurry() {
        watches.values().forEach(scheduled -> scheduled.dueAt = clock.moment());
        outage = new RpcOutage(outage.rounds(), Moment.LONG_AGO, outage.error());
        wakeup.signal();
    }

    /** The RPC refuses the poll's position, and waiting may not mend that. */
    public synchronized void refused(Poll poll, String why) {
        watches(poll).forEach(scheduled -> scheduled.cursor = scheduled.cursor.refused(why));
    }

    /** Goes on at once from the states that are now stored. */
    public synchronized void moved(Poll poll, Map<Long, WatchState> states, String why) {
        for (ScheduledWatch scheduled : watches(poll)) {
            scheduled.state = states.getOrDefault(scheduled.track.id(), scheduled.state);
            scheduled.cursor = scheduled.state.rewound() ? scheduled.cursor.rewound(why) : scheduled.cursor;
            scheduled.dueAt = clock.moment();
        }
    }

    public synchronized List<WatchStatus> status(Poll poll) {
        return status(watches(poll));
    }

    public synchronized int failures(Poll poll) {
        return outage.rounds()
                + watches(poll).stream().mapToInt(one -> one.failures).reduce(0, Math::max);
    }

    public synchronized long tip() {
        return tip;
    }

    public synchronized boolean isIdle() {
        return claims.isEmpty();
    }

    /** One for each watch. */
    public synchronized List<WatchStatus> status() {
        return status(watches.values().stream().filter(one -> !one.ended).toList());
    }

    private List<WatchStatus> status(Collection<ScheduledWatch> of) {
        Moment now = clock.moment();
        return of.stream().map(scheduled -> scheduled.status(outage, now)).toList();
    }

    private List<ScheduledWatch> watches(Poll poll) {
        return poll.members().keySet().stream()
                .map(id -> requireNonNull(watches.get(id)))
                .toList();
    }
}
