package io.sorobanrelay.ingest.poll;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.schedule.CursorHealth;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Incident;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Counts, logs and audits how each page went. */
public record PageReport(PollHistory history, BackfillProgress backfills, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(PageReport.class);

    /** A page of nothing but bad events must not become ten thousand log lines. */
    private static final int MAX_SKIP_LINES = 20;

    private static final Set<Integer> STREAKS = Set.of(5, 10, 25, 50, 100);

    public PageReport(PollHistory history, Database database, Ops ops) {
        this(history, new BackfillProgress(database, ops.clock()), ops);
    }

    /** @param wait until the next try */
    void failed(Poll poll, String reason, Exception cause, Schedule.Blame blame, Duration wait, int failures) {
        boolean storage = !(cause instanceof RpcException);
        MDC.put(Logs.CORRELATION_ID, poll.correlationId());
        try {
            ops.count(Metric.POLLS, 1);
            history.failed(poll.correlationId(), new Incident(ops.now(), poll.label() + ": " + reason));
            ops.audit()
                    .record(storage ? AuditKind.CURSOR_PERSIST_FAILED : AuditKind.CYCLE_FAILED, poll.label(), reason);
            if (storage) {
                ops.faults().raise(Fault.PAGES, reason);
            }
            // What fails every request has one allowance of lines, however many contracts there are.
            ops.warnSampled(
                    LOG,
                    storage || blame == Schedule.Blame.RPC ? "scan" + storage : "scan:" + poll.label(),
                    poll.label() + ": " + reason + ". The cursor is unchanged; next try in " + Text.span(wait),
                    cause);
            if (STREAKS.contains(failures)) {
                String line = "{}: {} polls in a row have failed; the cursor is intact. Last error: {}";
                LOG.atWarn().addKeyValue("consecutiveFailures", failures).log(line, poll.label(), failures, reason);
            }
        } finally {
            MDC.remove(Logs.CORRELATION_ID);
        }
    }

    /** @param failures how many polls had failed in a row before this page */
    void committed(Commit commit, boolean ended, int failures, List<WatchStatus> watches) {
        Page page = Page.of(commit.batch());
        Poll poll = page.poll;
        MDC.put(Logs.CORRELATION_ID, poll.correlationId());
        try {
            ops.count(Metric.POLLS, ended ? 1 : 0);
            history.committed(poll.correlationId(), page.fetched);
            ops.faults().clear(Fault.PAGES);
            if (failures > 0) {
                String after = "after " + Text.count(failures, "failure");
                LOG.info("{}: polling works again {}", poll.label(), after);
                ops.audit().record(AuditKind.CYCLE_RECOVERED, poll.label(), after);
            }
            watches.stream()
                    .filter(watch -> watch.cursor().pollsWithoutAdvance() == CursorHealth.STALL_POLLS)
                    .forEach(watch -> LOG.warn(
                            "{}: CURSOR STALLED: the RPC answers, but has not moved it for {} polls although the tip is ahead. It is unchanged; try another RPC",
                            watch.source(),
                            CursorHealth.STALL_POLLS));
            List<Entry> fresh = commit.fresh();
            reportSkipped(fresh, commit.announcements().capped(), poll);
            reportEvents(commit, page, fresh.size());
        } finally {
            MDC.remove(Logs.CORRELATION_ID);
        }
    }

    private void reportEvents(Commit commit, Page origin, int fresh) {
        Poll poll = origin.poll;
        EventPage page = origin.fetched;
        // A shared request can return events that one watch has already read. Those are not the RPC's duplicates.
        long offered = commit.batch().offered().stream()
                .filter(entry -> poll.from().covers(entry.raw()) || !origin.hasRead(entry))
                .count();

        ops.count(Metric.PAGES, 1);
        ops.count(Metric.EMPTY_PAGES, page.events().isEmpty() ? 1 : 0);
        ops.count(Metric.EVENTS_STORED, fresh);
        ops.count(Metric.EVENTS_DEDUPLICATED, origin.displaced ? 0 : offered - fresh);
        ops.count(Metric.EVENTS_FAILED, commit.failures().size());

        commit.applied().committed().run();
        commit.failures().stream()
                .filter(failure -> failure.retryAt() != null)
                .forEach(failure -> ops.warnSampled(
                        LOG,
                        "apply",
                        "an event of ledger " + failure.ledger() + " is kept and will be tried again: "
                                + failure.reason()));

        long lastLedger = origin.states.values().stream()
                .map(WatchState::lastEventLedger)
                .filter(Objects::nonNull)
                .reduce(0L, Math::max);
        Long ledger = page.next().knownLedger();
        String did = "stored " + Text.count(fresh, "event") + ", queued "
                + Text.count(commit.announcements().messages().size(), "message");
        String through = Objects.toString(ledger, "?") + " of " + page.latestLedger();
        (backfills.advanced(poll, page, fresh) || fresh == 0 ? LOG.atDebug() : LOG.atInfo())
                .addKeyValue("newEvents", fresh)
                .addKeyValue("lastLedger", lastLedger)
                .addKeyValue("ledger", ledger)
                .log("{}: {}, through ledger {}", poll.label(), did, through);
    }

    private void reportSkipped(List<Entry> fresh, int capped, Poll poll) {
        int lines = 0;
        int skips = capped;
        for (Entry event : fresh) {
            Alerting alerting = event.track().alerting();
            boolean malformed = event.isMalformed();
            boolean skipped = (alerting.explainsSkips()
                            || !alerting.destinations().isEmpty()
                            || !alerting.alerts().isEmpty())
                    && event.isNews()
                    && !event.isAnnounced();
            skips += skipped ? 1 : 0;
            if (((skipped && alerting.explainsSkips()) || malformed) && ++lines <= MAX_SKIP_LINES) {
                logSkipped(event.track().watch().source(), alerting, event.decoded(), malformed);
            }
        }
        ops.count(Metric.EVENTS_SKIPPED, skips);
        if (lines > MAX_SKIP_LINES) {
            LOG.info(
                    "{}: {} more events of this page were stored and not announced",
                    poll.label(),
                    lines - MAX_SKIP_LINES);
        }
    }

    private void logSkipped(String source, Alerting alerting, DecodedEvent event, boolean malformed) {
        String reason = requireNonNullElse(alerting.reasonToSkipChats(event), "announcing is switched off");
        String which = event.label() + " in ledger " + event.raw().ledger();
        ops.audit().record(AuditKind.EVENT_SKIPPED, source, which + ": " + reason);
        (malformed ? LOG.atWarn() : LOG.atInfo())
                .addKeyValue("eventId", event.raw().key())
                .addKeyValue("ledger", event.raw().ledger())
                .log("{}: {} is stored, not announced: {}", source, which, reason);
    }
}
