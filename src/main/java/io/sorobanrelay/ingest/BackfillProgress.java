package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Host;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Progress;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.source.PageSizer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows how far each run of full pages has come: a bar on a terminal, an occasional log line elsewhere. */
final class BackfillProgress {
    private static final Logger LOG = LoggerFactory.getLogger(BackfillProgress.class);

    private final ServiceClock clock;
    private final Map<String, Run> runs = new HashMap<>();

    private record Run(long fromLedger, Moment began, Progress progress, AtomicLong events) {}

    BackfillProgress(ServiceClock clock) {
        this.clock = clock;
    }

    /** Says whether the page was part of a backfill. */
    synchronized boolean advanced(Page page) {
        String label = page.poll.label();
        long ledger = requireNonNullElse(page.fetched.next().knownLedger(), 0L);
        Run run = runs.get(label);
        if (run == null && !page.fetched.full()) {
            return false;
        }
        if (run == null) {
            run = new Run(
                    requireNonNullElse(page.poll.from().knownLedger(), ledger),
                    page.poll.plannedAt(),
                    new Progress(
                            "events",
                            clock,
                            Host.isTerminal() ? System.err : null,
                            line -> LOG.info("{}: backfilling, {}", label, line)),
                    new AtomicLong());
            runs.put(label, run);
        }
        long events = run.events().addAndGet(page.fresh.size());
        if (!page.fetched.reachedTip()) {
            run.progress()
                    .update(
                            events,
                            (double) (ledger - run.fromLedger())
                                    / (double) Math.max(1, page.fetched.latestLedger() - run.fromLedger()));
            return true;
        }
        run.progress().clear();
        runs.remove(label);
        if (events > 2L * PageSizer.LARGEST) {
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(Host::giveMemoryBack);
        }
        LOG.atInfo()
                .addKeyValue("newEvents", events)
                .addKeyValue("ledger", ledger)
                .log(
                        "{}: caught up at ledger {}, with {} in {}",
                        label,
                        ledger,
                        Text.count(events, "event"),
                        Text.span(clock.moment().since(run.began())));
        return true;
    }
}
