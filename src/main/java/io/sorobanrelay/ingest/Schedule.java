package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.store.ContractState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.camel.ExchangeProperty;

/** Decides which contracts are polled when, and which of them share a request. */
public final class Schedule {
    /** Contracts this close together share a request, and one further than this behind the tip is backfilling. */
    private static final int NEARBY_LEDGERS = 100;

    /** Each holds a page of up to 16 MB, and reads the next ahead. */
    private static final int MAX_BACKFILLS = 2;

    /** Keeps many failing contracts from flooding the RPC. They never take a healthy one's turn. */
    private static final int MAX_SUSPECTS = 8;

    private final Map<String, Follower> followers = new LinkedHashMap<>();
    private final Wakeup wakeup = new Wakeup();
    private final Clock clock;
    private final Duration interval;
    private final Backoff backoff;
    private final int maxPages;
    private final boolean followsLedgers;
    private boolean open;
    private long tip;

    public Schedule(Config config, Clock clock) {
        this.clock = clock;
        this.interval = config.get(ChainSettings.POLL_INTERVAL);
        this.backoff = new Backoff(interval, Collections.max(List.of(interval, config.get(ChainSettings.BACKOFF_MAX))));
        this.followsLedgers = !config.isSet(ChainSettings.POLL_INTERVAL);
        this.maxPages = config.get(ChainSettings.MAX_PAGES_PER_POLL);
    }

    /** Begins following, from the states given. */
    public synchronized void follow(List<Followed> contracts, Map<String, ContractState> states, long latestLedger) {
        contracts.forEach(contract ->
                followers.put(contract.id(), new Follower(contract, requireNonNull(states.get(contract.id())))));
        tip = latestLedger;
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
        if (!open) {
            return polls;
        }
        Instant now = clock.instant();
        Predicate<Follower> due = follower -> !follower.dueAt.isAfter(now);
        claimAlone(follower -> follower.suspect, due, MAX_SUSPECTS, polls);
        claimAlone(follower -> !follower.suspect && isBackfilling(follower), due, MAX_BACKFILLS, polls);
        // A healthy contract that is not due yet rides along, which brings stragglers back into one request.
        List<Follower> sharing = followers.values().stream()
                .filter(follower -> !follower.claimed && !follower.suspect && !isBackfilling(follower))
                .filter(follower -> due.test(follower) || follower.failures == 0)
                .sorted(Comparator.comparing(Schedule::readThrough))
                .toList();
        for (int start = 0, end; start < sharing.size(); start = end) {
            long lowest = readThrough(sharing.get(start)).ledger();
            end = start + 1;
            while (end < sharing.size()
                    && end - start < EventQuery.MAX_CONTRACTS
                    && readThrough(sharing.get(end)).ledger() - lowest <= NEARBY_LEDGERS) {
                end++;
            }
            if (sharing.subList(start, end).stream().anyMatch(due)) {
                polls.add(claim(sharing.subList(start, end)));
            }
        }
        return polls;
    }

    private void claimAlone(Predicate<Follower> kind, Predicate<Follower> due, int atOnce, List<Poll> polls) {
        long running = followers.values().stream()
                .filter(kind)
                .filter(follower -> follower.claimed)
                .count();
        followers.values().stream()
                .filter(kind.and(due).and(follower -> !follower.claimed))
                .sorted(Comparator.comparing(follower -> follower.dueAt))
                .limit(Math.max(0, atOnce - running))
                .forEach(follower -> polls.add(claim(List.of(follower))));
    }

    private boolean isBackfilling(Follower follower) {
        Long ledger = follower.state.position().knownLedger();
        return ledger == null || tip - ledger > NEARBY_LEDGERS;
    }

    private static EventId readThrough(Follower follower) {
        return requireNonNull(follower.state.position().readThrough());
    }

    private Poll claim(List<Follower> group) {
        String id = group.get(0).pagesThisPoll > 0
                ? group.get(0).correlationId
                : UUID.randomUUID().toString();
        Map<String, Poll.Member> members = new LinkedHashMap<>();
        for (Follower follower : group) {
            follower.correlationId = id;
            follower.claimed = true;
            members.put(follower.contract.id(), new Poll.Member(follower.contract, follower.state));
        }
        return new Poll(
                members,
                group.get(0).state.position(),
                group.stream()
                        .mapToInt(follower -> follower.announcedThisPoll)
                        .max()
                        .orElse(0),
                id,
                clock.instant());
    }

    public synchronized void release(@ExchangeProperty("poll") Poll poll) {
        followers(poll).forEach(follower -> follower.claimed = false);
        wakeup.signal();
    }

    /** Takes in a committed page, and says whether it ended the poll. While it did not, the next page is due at once. */
    synchronized boolean advanced(Poll poll, EventPage page, Map<String, ContractState> states, int announced) {
        Instant now = clock.instant();
        Instant fetchedAt = poll.plannedAt();
        tip = page.latestLedger();
        boolean moved = !poll.from().advanceTo(page.next()).equals(poll.from());
        boolean ended = page.reachedTip()
                || !moved
                || followers(poll).stream().anyMatch(follower -> follower.pagesThisPoll + 1 >= maxPages);
        Rhythm rhythm = followers(poll).get(0).rhythm.saw(page.latestLedger(), fetchedAt);
        Instant nextPoll = followsLedgers && page.reachedTip() ? rhythm.nextPoll(fetchedAt) : now.plus(interval);
        for (Follower follower : followers(poll)) {
            ContractState state = requireNonNull(states.get(follower.contract.id()));
            follower.cursor = follower.cursor.polled(
                    !state.position().equals(follower.state.position()),
                    page.latestLedger() - requireNonNullElse(state.position().knownLedger(), page.latestLedger()));
            follower.state = state;
            follower.failures = 0;
            follower.suspect = false;
            follower.lastError = null;
            follower.lastSuccessAt = now;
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

    /**
     * Backs the poll's contracts off, and gives the wait.
     *
     * @param suspect whether the request, rather than the RPC or the database, may be to blame
     */
    synchronized Duration failed(Poll poll, Incident error, boolean suspect, Duration atLeast) {
        // Contracts that failed together try alone at once, so the innocent ones lose only this call.
        boolean splitting = suspect && poll.members().size() > 1;
        Duration wait = Duration.ZERO;
        for (Follower follower : followers(poll)) {
            follower.failures++;
            follower.suspect |= suspect;
            follower.lastError = error;
            wait = Collections.max(
                    List.of(wait, atLeast, splitting ? Duration.ZERO : backoff.after(follower.failures)));
        }
        Instant next = error.at().plus(wait);
        followers(poll).forEach(follower -> follower.endPoll(next));
        return wait;
    }

    /** Makes every contract due, whatever its back-off. */
    public synchronized void hurry() {
        followers.values().forEach(follower -> follower.dueAt = clock.instant());
        wakeup.signal();
    }

    /** Takes in what a refusal of the one contract's position turned out to mean. */
    synchronized void diagnosed(Poll poll, Recovery.Finding finding) {
        Follower follower = followers(poll).get(0);
        follower.cursor = finding.cursor();
        if (finding.moved() != null) {
            follower.state = finding.moved();
            follower.dueAt = clock.instant();
        }
    }

    synchronized List<ContractStatus> status(Poll poll) {
        return followers(poll).stream().map(Follower::status).toList();
    }

    synchronized int failures(Poll poll) {
        return followers(poll).stream()
                .mapToInt(follower -> follower.failures)
                .max()
                .orElse(0);
    }

    public synchronized boolean isIdle() {
        return followers.values().stream().noneMatch(follower -> follower.claimed);
    }

    public synchronized List<ContractStatus> status() {
        return followers.values().stream().map(Follower::status).toList();
    }

    private List<Follower> followers(Poll poll) {
        return poll.members().keySet().stream()
                .map(id -> requireNonNull(followers.get(id)))
                .toList();
    }
}
