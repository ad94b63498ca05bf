package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.FailedEventTable;
import io.sorobanrelay.stream.Fold;
import io.sorobanrelay.stream.StreamEvent;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs what a committed page held. */
public final class PageReport {
    private static final Logger LOG = LoggerFactory.getLogger(PageReport.class);

    /** A page of nothing but bad events must not become ten thousand log lines. */
    private static final int MAX_SKIP_LINES = 20;

    private final Announcer announcer;
    private final Ops ops;

    public PageReport(Announcer announcer, Ops ops) {
        this.announcer = announcer;
        this.ops = ops;
    }

    void committed(Page page) {
        ops.count(Tally.PAGES, 1);
        ops.count(Tally.EMPTY_PAGES, page.fetched.events().isEmpty() ? 1 : 0);
        ops.count(Tally.EVENTS_STORED, page.fresh.size());
        ops.count(Tally.EVENTS_DEDUPLICATED, page.repeats());
        reportSkipped(page);
        reportStreams(page);
        (page.fresh.isEmpty() ? LOG.atDebug() : LOG.atInfo())
                .addKeyValue("newEvents", page.fresh.size())
                .addKeyValue(
                        "lastLedger",
                        page.states.values().stream()
                                .map(ContractState::lastEventLedger)
                                .filter(Objects::nonNull)
                                .reduce(0L, Math::max))
                .addKeyValue("ledger", page.fetched.next().knownLedger())
                .log(
                        "{}: stored {}, {} to announce, through ledger {} of {}",
                        page.poll.label(),
                        Text.count(page.fresh.size(), "event"),
                        page.announced.size(),
                        Objects.toString(page.fetched.next().knownLedger(), "?"),
                        page.fetched.latestLedger());
    }

    private void reportStreams(Page page) {
        page.streamResults().stream()
                .collect(Collectors.groupingBy(
                        result -> String.valueOf(result.event().decoded().name()),
                        Collectors.groupingBy(Fold.Result::outcome, Collectors.counting())))
                .forEach((kind, outcomes) -> outcomes.forEach((outcome, count) ->
                        ops.meters().streamEvents(kind, outcome.name().toLowerCase(Locale.ROOT), count)));
        for (FailedEventTable.Failure failure : page.failures(ops.now())) {
            Arrival arrival = requireNonNull(page.kept.get(RecentEvents.key(
                    failure.event().contractId(), failure.event().key())));
            ops.count(Tally.EVENTS_FAILED, 1);
            if (arrival.contract().role() == Followed.Role.STREAM) {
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
        Set<Arrival> announced = new HashSet<>(page.announced);
        int lines = 0;
        int capped = 0;
        for (Arrival arrival : page.fresh) {
            boolean malformed = arrival.decoded().reading() instanceof DecodedEvent.Malformed;
            boolean expected = arrival.isNews()
                    && !announced.contains(arrival)
                    && (arrival.contract().role() == Followed.Role.MIMIR
                            || !arrival.contract().destinations().isEmpty());

            ops.count(Tally.EVENTS_SKIPPED, expected ? 1 : 0);
            if (expected && !arrival.letters.isEmpty()) {
                capped++;
            } else if ((expected || malformed) && ++lines <= MAX_SKIP_LINES) {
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
            LOG.warn(
                    "{}: {} beyond MAX_NOTIFICATIONS_PER_CYCLE stored and not announced, as NOTIFY_OVERFLOW=skip asks",
                    page.poll.label(),
                    Text.count(capped, "event"));
        }
    }

    private void logSkipped(Arrival arrival, boolean malformed) {
        String reason = requireNonNullElse(
                announcer.reasonToSkip(arrival.contract(), arrival.decoded()), "announcing is switched off");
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
