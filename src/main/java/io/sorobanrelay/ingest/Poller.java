package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.delivery.Lanes;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.RpcException;
import io.sorobanrelay.store.Letter;
import java.time.Duration;
import org.apache.camel.ExchangeProperty;

/** The two ends of a page's journey: fetching it, and taking in how it went. */
public final class Poller {

    private final ReadAhead pages;
    private final Schedule schedule;
    private final RecentEvents recent;
    private final PageReport report;
    private final Lanes lanes;
    private final Recovery recovery;
    private final Ops ops;
    private final PageSizer sizer = new PageSizer();

    public Poller(
            ReadAhead pages,
            Schedule schedule,
            RecentEvents recent,
            PageReport report,
            Lanes lanes,
            Recovery recovery,
            Ops ops) {
        this.recovery = recovery;
        this.pages = pages;
        this.schedule = schedule;
        this.recent = recent;
        this.report = report;
        this.lanes = lanes;
        this.ops = ops;
    }

    public Page fetch(Poll poll) {
        while (true) {
            EventQuery query = poll.query(sizer.limit(poll.members().keySet()));
            try {
                ReadAhead.Fetched fetched = pages.fetch(query);
                EventPage page = fetched.page();
                Long from = poll.from().knownLedger();
                if (from != null && page.oldestLedger() != null && from + 1 < page.oldestLedger()) {
                    throw RpcException.belowFloor(new LedgerWindow(page.oldestLedger(), page.latestLedger()));
                }
                sizer.succeeded(query, page);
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
                if (e.kind() == RpcException.Kind.TOO_HEAVY) {
                    sizer.shrink(query);
                }
                throw e;
            }
        }
    }

    /** Says whether the page ended its poll. */
    public boolean committed(@ExchangeProperty("page") Page page) {
        int failures = schedule.failures(page.poll);
        // A database that went back in time no longer has the events that the window remembers.
        if (page.displaced) {
            recent.clear();
        }
        recent.learn(page.toStore, page.poll.members().size());
        page.letters.stream().map(Letter::destination).distinct().forEach(lanes::wake);
        boolean ended = schedule.advanced(page.poll, page.fetched, page.states, page.announced);
        report.committed(page, ended, failures, schedule.status(page.poll));
        return ended;
    }

    public void failed(@ExchangeProperty("poll") Poll poll, Exception thrown) {
        RpcException rpcFailure = Causes.find(thrown, RpcException.class).orElse(null);
        String reason = (rpcFailure == null ? "the page was not stored: " : "")
                + ops.redactor().describe(thrown);
        boolean suspect = rpcFailure != null && rpcFailure.kind() != RpcException.Kind.UNAVAILABLE;
        Duration wait = schedule.failed(
                poll,
                new Incident(ops.now(), reason),
                suspect,
                rpcFailure == null ? Duration.ZERO : rpcFailure.retryAfter());
        boolean moved = false;
        // Contracts that were refused together now try alone, and each is judged then.
        if (rpcFailure != null
                && rpcFailure.window().isPresent()
                && poll.members().size() == 1) {
            Recovery.Finding finding = recovery.diagnose(
                    poll.members().values().iterator().next(),
                    schedule.status(poll).get(0),
                    rpcFailure.window().get());
            schedule.diagnosed(poll, finding);
            reason = finding.explanation();
            moved = finding.moved() != null;
        }
        report.failed(poll, reason, rpcFailure == null, moved ? null : wait, schedule.failures(poll));
    }
}
