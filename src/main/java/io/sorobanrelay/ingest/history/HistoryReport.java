package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.lake.Lake;
import io.sorobanrelay.ingest.missing.HistoryPace;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log and health how history is going, and leaves in the database what other replicas and tools cannot see for themselves. */
final class HistoryReport {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryReport.class);
    private static final Duration PROGRESS_EVERY = Duration.ofMinutes(1);
    /** More than this many new ledgers are a new read, and not more of the one that is under way. */
    private static final int NEW_READ = 10_000;

    private final Database database;
    private final boolean forService;
    private final Ops ops;

    private long left;
    private long belowTheFloor;
    private Moment toldAt = Moment.LONG_AGO;

    HistoryReport(Database database, boolean forService, Ops ops) {
        this.database = database;
        this.forService = forService;
        this.ops = ops;
    }

    /**
     * @param floor 0 while it is not known
     * @param laneFault why a source keeps failing as a whole
     * @param lateFault the same, for late news
     */
    void saw(Ranges wanted, long floor, Sources sources, Optional<String> laneFault, Optional<String> lateFault) {
        if (!forService) {
            return;
        }
        Ranges old = wanted.below(floor);
        String problem = sources.lakeProblem();
        boolean changed =
                !wanted.isEmpty() && HistoryPace.noteLakeProblem(database, old.isEmpty() ? null : problem, floor);
        if (!old.isEmpty() && problem == null && (belowTheFloor == 0 || old.size() > belowTheFloor + NEW_READ)) {
            LOG.info("reading history from HISTORY_URL: {}", Lake.volume(old.size()));
            toldAt = ops.moment();
        } else if (!old.isEmpty() && problem != null && (changed || left == 0)) {
            ops.warnSampled(LOG, "missing", "ledgers " + old + " are missing: " + problem);
        }
        belowTheFloor = problem == null ? old.size() : 0;
        progress(wanted.size(), problem == null || old.size() < wanted.size());
        health(
                lateFault,
                sources.lakeFault(!old.isEmpty()),
                wanted.isEmpty()
                        ? Optional.empty()
                        : laneFault
                                .or(() -> StretchTable.errors(database, StretchTable.TRIES, 1).stream()
                                        .findFirst())
                                .or(() -> sources.newer.among(wanted)));
    }

    private void progress(long now, boolean readable) {
        if (now == 0 && left > 0) {
            LOG.info("no history is missing any more");
        } else if (readable && now < left && ops.moment().since(toldAt).compareTo(PROGRESS_EVERY) >= 0) {
            LOG.info("reading history: {} left", Text.count(now, "ledger"));
            toldAt = ops.moment();
        }
        left = now;
    }

    private void health(Optional<String> lateFault, @Nullable String lakeFault, Optional<String> error) {
        List<String> faults = Stream.of(
                        lateFault.map("recent events of newly listed addresses cannot be read: "::concat),
                        Optional.ofNullable(lakeFault),
                        error.map("some history cannot be read: "::concat))
                .flatMap(Optional::stream)
                .toList();
        ops.faults().set(Fault.HISTORY, faults);
        if (lakeFault != null) {
            ops.warnSampled(LOG, "lake", lakeFault);
        }
    }
}
