package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ingest.schedule.CursorHealth;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Fault;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.ops.Logs;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamFold;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Counts, logs and audits how each page went. */
public final class PageReport {
    private static final Logger LOG = LoggerFactory.getLogger(PageReport.class);

    /** A page of nothing but bad events must not become ten thousand log lines. */
    private static final int MAX_SKIP_LINES = 20;

    private static final Set<Integer> STREAKS = Set.of(5, 10, 25, 50, 100);

    private final Announcer announcer;
    private final BackfillProgress backfills;
    private final Ops ops;

    public PageReport(Announcer announcer, Ops ops) {
        this.announcer = announcer;
        this.backfills = new BackfillProgress(ops.clock());
        this.ops = ops;
    }

    /** @param wait until the next try */
    void failed(Poll poll, String reason, Exception cause, Schedule.Blame blame, Duration wait, int failures) {
        boolean storage = !(cause instanceof RpcException);
        MDC.put(Logs.CORRELATION_ID, poll.correlationId());
        try {
            ops.count(Metric.POLLS, 1);
            ops.polls().failed(poll.correlationId(), new Incident(ops.now(), poll.label() + ": " + reason));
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
                LOG.atWarn()
                        .addKeyValue("consecutiveFailures", failures)
                        .log(
                                "{}: {} polls in a row have failed; the cursor is intact. Last error: {}",
                                poll.label(),
                                failures,
                                reason);
            }
        } finally {
            MDC.remove(Logs.CORRELATION_ID);
        }
    }

    /** @param failures how many polls had failed in a row before this page */
    void committed(Page page, boolean ended, int failures, List<WatchStatus> contracts) {
        MDC.put(Logs.CORRELATION_ID, page.poll.correlationId());
        try {
            ops.count(Metric.POLLS, ended ? 1 : 0);
            ops.polls().committed(page.poll.correlationId(), page.fetched);
            ops.tip().saw(page.fetched);
            ops.faults().clear(Fault.PAGES);
            if (failures > 0) {
                LOG.info("{}: polling works again after {}", page.poll.label(), Text.count(failures, "failure"));
                ops.audit()
                        .record(
                                AuditKind.CYCLE_RECOVERED,
                                page.poll.label(),
                                "after " + Text.count(failures, "failure"));
            }
            contracts.stream()
                    .filter(contract -> contract.cursor().pollsWithoutAdvance() == CursorHealth.STALL_POLLS)
                    .forEach(contract -> LOG.warn(
                            "{}: CURSOR STALLED: the RPC answers, but has not moved it for {} polls although the tip is ahead. It is unchanged; try another RPC",
                            contract.source(),
                            CursorHealth.STALL_POLLS));
            reportEvents(page);
        } finally {
            MDC.remove(Logs.CORRELATION_ID);
        }
    }

    private void reportEvents(Page page) {
        ops.count(Metric.PAGES, 1);
        ops.count(Metric.EMPTY_PAGES, page.fetched.events().isEmpty() ? 1 : 0);
        ops.count(Metric.EVENTS_STORED, page.fresh.size());
        ops.count(Metric.EVENTS_DEDUPLICATED, page.repeats());
        reportSkipped(page);
        reportStreams(page);
        boolean backfilling = backfills.advanced(page);
        (page.fresh.isEmpty() || backfilling ? LOG.atDebug() : LOG.atInfo())
                .addKeyValue("newEvents", page.fresh.size())
                .addKeyValue(
                        "lastLedger",
                        page.states.values().stream()
                                .map(WatchState::lastEventLedger)
                                .filter(Objects::nonNull)
                                .reduce(0L, Math::max))
                .addKeyValue("ledger", page.fetched.next().knownLedger())
                .log(
                        "{}: stored {}, queued {}, through ledger {} of {}",
                        page.poll.label(),
                        Text.count(page.fresh.size(), "event"),
                        Text.count(page.messages.size(), "message"),
                        Objects.toString(page.fetched.next().knownLedger(), "?"),
                        page.fetched.latestLedger());
    }

    private void reportStreams(Page page) {
        page.streamResults().stream()
                .collect(Collectors.groupingBy(
                        result -> String.valueOf(result.event().decoded().name()),
                        Collectors.groupingBy(StreamFold.Result::outcome, Collectors.counting())))
                .forEach((kind, outcomes) -> outcomes.forEach((outcome, count) ->
                        ops.meters().streamEvents(kind, outcome.name().toLowerCase(Locale.ROOT), count)));
        for (FailedEventTable.Failure failure : page.failures(ops.now())) {
            PageEvent arrival = requireNonNull(page.kept.get(RecentEvents.key(
                    failure.event().contractId(), failure.event().key())));
            ops.count(Metric.EVENTS_FAILED, 1);
            if (arrival.contract().role() == Watch.Role.STREAM) {
                String name = arrival.decoded().label();
                ops.meters().streamFailures(StreamEvent.KINDS.contains(name) ? name : "unknown", 1);
            }
            if (failure.retryAt() != null) {
                ops.warnSampled(
                        LOG,
                        "apply",
                        "event " + arrival.raw.key() + " is kept and will be tried again: " + failure.reason());
            }
        }
    }

    private void reportSkipped(Page page) {
        int lines = 0;
        int capped = page.capped;
        ops.count(Metric.EVENTS_SKIPPED, capped);
        for (PageEvent arrival : page.fresh) {
            boolean malformed = arrival.decoded().reading() instanceof DecodedEvent.Malformed;
            boolean mimir = arrival.contract().role() == Watch.Role.MIMIR;
            boolean skipped = arrival.isNews()
                    && arrival.messages.isEmpty()
                    && (mimir || !arrival.contract().destinations().isEmpty());
            ops.count(Metric.EVENTS_SKIPPED, skipped ? 1 : 0);
            // Another contract's filter may pass over nearly everything, which is no news.
            if (((skipped && mimir) || malformed) && ++lines <= MAX_SKIP_LINES) {
                logSkipped(arrival, malformed);
            }
        }
        if (lines > MAX_SKIP_LINES) {
            LOG.info(
                    "{}: {} more events of this page were stored and not announced",
                    page.poll.label(),
                    lines - MAX_SKIP_LINES);
        }
        if (capped > 0) {
            ops.audit()
                    .record(AuditKind.CAP_REACHED, page.poll.label(), Text.count(capped, "event") + " not announced");
            LOG.warn(
                    "{}: {} beyond MAX_NOTIFICATIONS_PER_CYCLE stored and not announced, as NOTIFY_OVERFLOW=skip asks",
                    page.poll.label(),
                    Text.count(capped, "event"));
        }
    }

    private void logSkipped(PageEvent arrival, boolean malformed) {
        String reason = requireNonNullElse(
                announcer.reasonToSkip(arrival.contract(), arrival.decoded()), "announcing is switched off");
        ops.audit()
                .record(
                        AuditKind.EVENT_SKIPPED,
                        arrival.contract().source(),
                        arrival.decoded().label() + " in ledger " + arrival.raw.ledger() + ": " + reason);
        (malformed ? LOG.atWarn() : LOG.atInfo())
                .addKeyValue("eventId", arrival.raw.key())
                .addKeyValue("ledger", arrival.raw.ledger())
                .log(
                        "{}: {} in ledger {} is stored, not announced: {}",
                        arrival.contract().source(),
                        arrival.decoded().label(),
                        arrival.raw.ledger(),
                        reason);
    }
}
