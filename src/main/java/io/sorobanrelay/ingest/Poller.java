package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.Lanes;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.RpcException;
import io.sorobanrelay.stellar.StellarRpc;
import io.sorobanrelay.store.Letter;
import java.time.Duration;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ends of a page's journey: fetching it, and taking in how it went. */
public final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

    private final StellarRpc rpc;
    private final Schedule schedule;
    private final RecentEvents recent;
    private final PageReport report;
    private final Lanes lanes;
    private final Ops ops;
    private final PageSizer sizer = new PageSizer();

    public Poller(StellarRpc rpc, Schedule schedule, RecentEvents recent, PageReport report, Lanes lanes, Ops ops) {
        this.rpc = rpc;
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
                EventPage page = rpc.events(query);
                sizer.succeeded(query, page);
                return new Page(poll, page);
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
        recent.learn(page.toStore);
        page.announced.stream()
                .flatMap(arrival -> arrival.letters.stream())
                .map(Letter::destination)
                .distinct()
                .forEach(lanes::wake);
        boolean ended = schedule.advanced(page.poll, page.fetched, page.states, page.announced.size());
        ops.count(Tally.POLLS, ended ? 1 : 0);
        if (failures > 0) {
            LOG.info("{}: polling works again after {}", page.poll.label(), Text.count(failures, "failure"));
        }
        report.committed(page);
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
        ops.count(Tally.POLLS, 1);
        ops.warnSampled(
                LOG,
                "scan:" + poll.label(),
                poll.label() + ": " + reason + ". The cursor is unchanged; next try in " + Text.span(wait));
    }
}
