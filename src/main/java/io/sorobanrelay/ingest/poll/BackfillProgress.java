package io.sorobanrelay.ingest.poll;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.rpc.Pager;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Database;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows how far each run of full pages has come: a bar on a terminal, an occasional log line elsewhere. */
final class BackfillProgress {
    private static final Logger LOG = LoggerFactory.getLogger(BackfillProgress.class);

    private final Database database;
    private final ServiceClock clock;
    private final Map<String, Run> runs = new HashMap<>();

    private record Run(long fromLedger, Moment began, Progress progress, AtomicLong events) {}

    BackfillProgress(Database database, ServiceClock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Says whether the page was part of a backfill. */
    synchronized boolean advanced(Poll poll, EventPage page, int fresh) {
        String label = poll.label();
        long ledger = requireNonNullElse(page.next().knownLedger(), 0L);
        Run run = runs.get(label);
        if (run == null && !page.full()) {
            return false;
        }
        if (run == null) {
            Consumer<String> lines = line -> LOG.info("{}: backfilling, {}", label, line);
            Progress bar = new Progress("events", clock, Host.isTerminal() ? System.err : null, lines);
            run = new Run(
                    requireNonNullElse(poll.from().knownLedger(), ledger), poll.plannedAt(), bar, new AtomicLong());
            runs.put(label, run);
        }
        long events = run.events().addAndGet(fresh);
        if (!page.reachedTip()) {
            long all = Math.max(1, page.latestLedger() - run.fromLedger());
            run.progress().update(events, (double) (ledger - run.fromLedger()) / (double) all);
            return true;
        }
        run.progress().clear();
        runs.remove(label);
        if (events > 2L * Pager.LARGEST) {
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(() -> {
                database.releaseWriters();
                Host.giveMemoryBack();
            });
        }
        String took = Text.span(clock.moment().since(run.began()));
        LOG.atInfo()
                .addKeyValue("newEvents", events)
                .addKeyValue("ledger", ledger)
                .log("{}: caught up at ledger {}, with {} in {}", label, ledger, Text.count(events, "event"), took);
        return true;
    }
}
