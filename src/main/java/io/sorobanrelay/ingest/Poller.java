package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.Lanes;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.PageSizer;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.source.RpcTransport;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.StrKeys;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ends of a page's journey: fetching it, and taking in how it went. */
public final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

    /** No contract has this id, so a request for its events can fail only through the RPC. */
    private static final String NOBODY = StrKeys.contract(new byte[32]);

    private final ReadAhead pages;
    private final Schedule schedule;
    private final RecentEvents recent;
    private final PageReport report;
    private final Lanes lanes;
    private final CursorRecovery recovery;
    private final Ops ops;
    private final PageSizer sizer = new PageSizer();

    /** In bytes as fetched. Decoding makes a page many times larger, so however many are fetched, only so much goes on. */
    private final Semaphore room = new Semaphore(RpcTransport.MAX_REPLY_BYTES, true);

    public Poller(
            ReadAhead pages,
            Schedule schedule,
            RecentEvents recent,
            PageReport report,
            Lanes lanes,
            CursorRecovery recovery,
            Ops ops) {
        this.recovery = recovery;
        this.pages = pages;
        this.schedule = schedule;
        this.recent = recent;
        this.report = report;
        this.lanes = lanes;
        this.ops = ops;
    }

    /** The caller must pass the page to {@link #finished}. */
    public Page fetch(Poll poll) throws InterruptedException {
        while (true) {
            EventQuery query = poll.query(sizer.limit(poll.members().keySet()));
            try {
                ReadAhead.Fetched fetched = pages.fetch(query);
                EventPage page = fetched.page();
                Long from = poll.from().knownLedger();
                if (from != null) {
                    if (page.oldestLedger() != null && from + 1 < page.oldestLedger()) {
                        throw RpcException.belowFloor(new LedgerWindow(page.oldestLedger(), page.latestLedger()));
                    }
                    recovery.served(from);
                }
                sizer.succeeded(query, page);
                room.acquire(size(page));
                if (page.full() && !page.next().equals(poll.from())) {
                    pages.begin(
                            new EventQuery(query.contractIds(), page.next(), sizer.limit(query.contractIds())),
                            poll.members());
                }
                return new Page(poll, fetched);
            } catch (RpcException e) {
                if (e.pageCeiling().isPresent()
                        && sizer.cap(query, e.pageCeiling().get())) {
                    continue;
                }
                if (e.kind() == RpcException.Kind.TOO_HEAVY || e.kind() == RpcException.Kind.TOO_LARGE) {
                    sizer.shrink(query);
                }
                if (e.kind() != RpcException.Kind.TOO_LARGE || query.limit() == 1) {
                    throw e;
                }
            }
        }
    }

    private static int size(EventPage page) {
        long bytes = page.events().stream()
                .mapToLong(event -> 300
                        + event.value().length()
                        + event.topics().stream().mapToInt(String::length).sum())
                .sum();
        return (int) Math.min(bytes, RpcTransport.MAX_REPLY_BYTES);
    }

    /** However the poll went. */
    public void finished(@ExchangeProperty("poll") Poll poll, @ExchangeProperty("page") @Nullable Page page) {
        room.release(page == null ? 0 : size(page.fetched));
        schedule.release(poll);
    }

    /** Says whether the page ended its poll. */
    public boolean committed(@ExchangeProperty("page") Page page) {
        int failures = schedule.failures(page.poll);
        // A database that went back in time no longer has the events that the window remembers.
        if (page.displaced) {
            recent.clear();
        }
        recent.learn(page.toStore, page.poll.members().size());
        page.messages.stream().map(OutboxMessage::destination).distinct().forEach(lanes::wake);
        boolean ended = schedule.advanced(page.poll, page.fetched, page.states, page.announced);
        report.committed(page, ended, failures, schedule.status(page.poll));
        return ended;
    }

    public void failed(@ExchangeProperty("poll") Poll poll, Exception thrown) {
        RpcException failure = Causes.find(thrown, RpcException.class).orElse(null);
        if (failure == null) {
            // A page that the database did not finish in time would not be finished the next time either.
            if (Causes.find(thrown, SocketTimeoutException.class).isPresent()) {
                sizer.shrink(poll.query(sizer.limit(poll.members().keySet())));
            }
            backOff(
                    poll,
                    "the page was not stored: " + ops.redactor().describe(thrown),
                    thrown,
                    Schedule.Blame.ELSEWHERE,
                    Duration.ZERO);
        } else if (failure.window().isEmpty()) {
            backOff(poll, ops.redactor().describe(failure), failure, blame(failure), failure.retryAfter());
        } else {
            refused(
                    poll,
                    failure,
                    recovery.diagnose(
                            poll, schedule.status(poll).get(0), failure.window().get()));
        }
    }

    private void refused(Poll poll, RpcException failure, CursorRecovery.Finding finding) {
        if (finding instanceof CursorRecovery.Unconfirmed) {
            LOG.debug("{}: {}", poll.label(), finding.why());
            schedule.retry(poll, new Incident(ops.now(), finding.why()), FloorEvidence.BETWEEN_TRIES);
        } else if (finding instanceof CursorRecovery.Moved moved) {
            schedule.moved(poll, moved.states(), moved.why());
            ops.polls().failed(poll.correlationId(), new Incident(ops.now(), poll.label() + ": " + moved.why()));
        } else {
            if (finding instanceof CursorRecovery.Stale) {
                schedule.refused(poll, finding.why());
            }
            backOff(poll, finding.why(), failure, Schedule.Blame.ELSEWHERE, Duration.ZERO);
        }
    }

    private void backOff(Poll poll, String reason, Exception cause, Schedule.Blame blame, Duration asked) {
        Duration wait = schedule.failed(poll, new Incident(ops.now(), reason), blame, asked);
        report.failed(poll, reason, cause, blame, wait, schedule.failures(poll));
    }

    /** The same error can come from one request's contracts or ledgers, or from the RPC. A request for nothing tells which. */
    private Schedule.Blame blame(RpcException failure) {
        if (failure.kind() == RpcException.Kind.THROTTLED
                || !failure.retryAfter().isZero()) {
            return Schedule.Blame.RPC;
        }
        try {
            pages.fetch(new EventQuery(List.of(NOBODY), new Position.FromLedger(schedule.tip()), 1));
            return Schedule.Blame.REQUEST;
        } catch (RpcException e) {
            return e.window().isPresent() ? Schedule.Blame.REQUEST : Schedule.Blame.RPC;
        }
    }
}
