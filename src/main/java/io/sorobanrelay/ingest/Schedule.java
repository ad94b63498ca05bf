package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.store.ContractState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.camel.ExchangeProperty;

/** Decides which contracts are polled when, and which of them share a request. */
public final class Schedule {

    /** Two splits take a full request down to single contracts. */
    private static final int PARTS = 5;

    /** What a failed poll is put down to. */
    enum Blame {
        /** It fails whatever is asked. */
        RPC,
        /** The RPC answers others, so one of the request's contracts may be the cause. */
        REQUEST,
        /** The database, or a node's range. */
        ELSEWHERE
    }

    private final Map<String, Follower> followers = new LinkedHashMap<>();
    private final IdentityHashMap<Poll, RequestKind> running = new IdentityHashMap<>();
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
        this.interval = config.get(ChainSettings.POLL_INTERVAL);
        this.backoff = new Backoff(interval, Collections.max(List.of(interval, config.get(ChainSettings.BACKOFF_MAX))));
        this.followsLedgers = !config.isSet(ChainSettings.POLL_INTERVAL);
        this.maxPages = config.get(ChainSettings.MAX_PAGES_PER_POLL);
    }

    /** Begins following, from the states given. */
    public synchronized void follow(List<Followed> contracts, Map<String, ContractState> states, long latestLedger) {
        tip = latestLedger;
        outage = RpcOutage.NONE;
        for (Followed contract : contracts) {
            ContractState state = requireNonNull(states.get(contract.id()));
            followers.put(contract.id(), new Follower(contract, state, clock.moment()));
            tip = Math.max(tip, requireNonNullElse(state.chainLedger(), 0L));
        }
    }

    public synchronized void setOpen(boolean open) {
        this.open = open;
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
        for (RequestKind kind : RequestKind.values()) {
            for (List<Follower> group : kind.dueGroups(followers.values(), tip, now)) {
                if (outage.rounds() > 0
                        ? running.isEmpty()
                        : Collections.frequency(running.values(), kind) < kind.atOnce) {
                    polls.add(claim(group, kind));
                }
            }
        }
        return polls;
    }

    private Poll claim(List<Follower> group, RequestKind kind) {
        String id = group.get(0).pagesThisPoll > 0
                ? group.get(0).correlationId
                : UUID.randomUUID().toString();
        Map<String, Poll.Member> members = new LinkedHashMap<>();
        for (Follower follower : group) {
            follower.correlationId = id;
            follower.claimed = true;
            members.put(follower.contract.id(), new Poll.Member(follower.contract, follower.state));
        }
        Poll poll = new Poll(
                members,
                group.get(0).state.position(),
                group.stream()
                        .mapToInt(follower -> follower.announcedThisPoll)
                        .max()
                        .orElse(0),
                id,
                clock.moment());
        running.put(poll, kind);
        return poll;
    }

    public synchronized void release(@ExchangeProperty("poll") Poll poll) {
        running.remove(poll);
        followers(poll).forEach(follower -> follower.claimed = false);
        wakeup.signal();
    }

    /** Takes in a committed page, and says whether it ended the poll. While it did not, the next page is due at once. */
    synchronized boolean advanced(Poll poll, EventPage page, Map<String, ContractState> states, int announced) {
        Moment now = clock.moment();
        tip = page.latestLedger();
        outage = outage.answered();
        boolean moved = !poll.from().advanceTo(page.next()).equals(poll.from());
        boolean ended = page.reachedTip()
                || !moved
                || followers(poll).stream().anyMatch(follower -> follower.pagesThisPoll + 1 >= maxPages);
        Rhythm rhythm = followers(poll).get(0).rhythm.saw(page.latestLedger(), poll.plannedAt());
        Moment nextPoll = followsLedgers && page.reachedTip() ? rhythm.nextPoll(poll.plannedAt()) : now.plus(interval);
        for (Follower follower : followers(poll)) {
            ContractState state = requireNonNull(states.get(follower.contract.id()));
            follower.cursor = follower.cursor.polled(
                    !state.position().equals(follower.state.position()),
                    page.latestLedger() - requireNonNullElse(state.position().knownLedger(), page.latestLedger()));
            follower.state = state;
            follower.failures = 0;
            follower.quarantine = 0;
            follower.lastError = null;
            follower.lastSuccessAt = clock.instant();
            follower.soundAt = now;
            follower.pagesThisPoll++;
            follower.announcedThisPoll = poll.announced() + announced;
            follower.dueAt = now;
            if (ended) {
                follower.rhythm = rhythm;
                follower.endPoll(nextPoll);
            }
        }
        return ended;
    }

    /** Backs off whatever is to blame, and gives the wait. */
    synchronized Duration failed(Poll poll, Incident error, Blame blame, Duration asked) {
        Moment now = clock.moment();
        List<Follower> group = followers(poll);
        if (blame == Blame.RPC) {
            outage = outage.failed(error, now, backoff, asked);
            group.forEach(follower -> follower.endPoll(now));
            return outage.until().since(now);
        }
        outage = outage.answered();
        // Contracts that failed together try again at once in smaller groups, so the innocent ones lose little.
        Duration wait = blame == Blame.REQUEST && group.size() > 1 ? Duration.ZERO : backoff.after(failures(poll) + 1);
        for (int i = 0; i < group.size(); i++) {
            Follower follower = group.get(i);
            follower.failures++;
            follower.lastError = error;
            follower.endPoll(now.plus(wait));
            if (blame == Blame.REQUEST) {
                follower.quarantine = quarantines + 1 + i % PARTS;
            }
        }
        quarantines += PARTS;
        return wait;
    }

    /** Asks again shortly, after a refusal that another node behind the same address may not repeat. */
    synchronized void retry(Poll poll, Incident error, Duration wait) {
        outage = outage.answered();
        for (Follower follower : followers(poll)) {
            follower.lastError = error;
            follower.dueAt = clock.moment().plus(wait);
        }
    }

    /** Makes every contract due, whatever its back-off. */
    public synchronized void hurry() {
        followers.values().forEach(follower -> follower.dueAt = clock.moment());
        outage = new RpcOutage(outage.rounds(), Moment.LONG_AGO, outage.error());
        wakeup.signal();
    }

    /** The RPC refuses the poll's position, and waiting may not mend that. */
    synchronized void refused(Poll poll, String why) {
        followers(poll).forEach(follower -> follower.cursor = follower.cursor.refused(why));
    }

    /** Goes on at once from the states that are now stored. */
    synchronized void moved(Poll poll, Map<String, ContractState> states, String why) {
        for (Follower follower : followers(poll)) {
            follower.state = requireNonNull(states.get(follower.contract.id()));
            follower.cursor = follower.state.rewound() ? follower.cursor.rewound(why) : follower.cursor;
            follower.dueAt = clock.moment();
        }
    }

    synchronized List<ContractStatus> status(Poll poll) {
        return status(followers(poll));
    }

    synchronized int failures(Poll poll) {
        return outage.rounds()
                + followers(poll).stream()
                        .mapToInt(follower -> follower.failures)
                        .max()
                        .orElse(0);
    }

    synchronized long tip() {
        return tip;
    }

    public synchronized boolean isIdle() {
        return running.isEmpty();
    }

    public synchronized List<ContractStatus> status() {
        return status(followers.values());
    }

    private List<ContractStatus> status(Collection<Follower> of) {
        Moment now = clock.moment();
        return of.stream().map(follower -> follower.status(outage, now)).toList();
    }

    private List<Follower> followers(Poll poll) {
        return poll.members().keySet().stream()
                .map(id -> requireNonNull(followers.get(id)))
                .toList();
    }
}
