package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.ingest.watch.StartLedgers;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what history this process reads next. It has a lane for late news, one for the RPC, and one for each core for a lake. */
public final class HistorySchedule {
    private static final int MOST_LANES = 9;

    /** How often a source fails in a row before a command gives it up, which makes about half a minute. */
    static final int OUTAGES = 2 * StretchTable.TRIES;

    private static final Logger LOG = LoggerFactory.getLogger(HistorySchedule.class);

    private static final int RENEWALS_TO_AN_EVICTION = 5;
    /** What a lane can hold at once. */
    private static final long LANE_BYTES = 112 << 20;

    private final Config config;
    private final Supplier<Optional<Catalog>> inForce;
    private final Database database;
    private final boolean patient;
    private final Ops ops;
    private final Sources sources;
    private final HistoryReport report;
    private final HistoryLane lateLane = new HistoryLane();
    private final HistoryLane rpcLane = new HistoryLane();
    private final List<HistoryLane> lakeLanes;
    private final Wakeup wakeup = new Wakeup();
    private final AtomicBoolean changed = new AtomicBoolean(true);

    /** A look that outlasted its route can meet the first of the next term. Passes end under another lock, so as not to wait for one. */
    private final Object looking = new Object();

    private long lookedAtNanos;
    private @Nullable Backlog backlog;
    private volatile Runnable afterLateNews = () -> {};
    private boolean exhausted;
    private long renewals;
    private Moment answeredAt;

    /**
     * @param inForce empty while nothing is to be read
     * @param patient whether it tries for good, as the service does
     */
    public HistorySchedule(
            Config config,
            Supplier<Optional<Catalog>> inForce,
            Database database,
            RpcPool rpc,
            boolean patient,
            Ops ops) {
        this.config = config;
        this.inForce = inForce;
        this.database = database;
        this.patient = patient;
        this.ops = ops;
        this.answeredAt = ops.moment();
        this.sources = new Sources(config, rpc, ops);
        this.report = new HistoryReport(database, patient, ops);
        Runtime runtime = Runtime.getRuntime();
        long lanes =
                Math.min(Math.min(runtime.availableProcessors(), MOST_LANES - 1), runtime.maxMemory() / LANE_BYTES);
        this.lakeLanes =
                Stream.generate(HistoryLane::new).limit(Math.max(1, lanes)).toList();
    }

    /** Has this run whenever a pass over late news has ended. */
    public void afterLateNews(Runnable action) {
        afterLateNews = action;
    }

    /** Has it look at once, since an edit or a page may have left something missing. */
    public void wake() {
        changed.set(true);
        wakeup.signal();
    }

    /** Waits briefly for a lane to come free, and then claims what there is to read. The caller must release each. */
    public List<Pass> awaitDue() throws InterruptedException {
        wakeup.awaitBriefly();
        synchronized (looking) {
            return claimDue();
        }
    }

    private List<Pass> claimDue() {
        Catalog catalog = inForce.get().orElse(null);
        if (catalog == null
                || !(changed.getAndSet(false)
                        || System.nanoTime() - lookedAtNanos
                                >= ops.clock().beat().toNanos())) {
            return List.of();
        }
        lookedAtNanos = System.nanoTime();
        exhausted = false;
        if (backlog == null || !backlog.isOf(catalog)) {
            backlog = new Backlog(database, catalog);
        }
        List<Pass> due = new ArrayList<>();
        try {
            dispatch(backlog, due);
            answeredAt = ops.moment();
        } catch (StoreException e) {
            // Those that were claimed must still be run.
            if (due.isEmpty()) {
                throw e;
            }
        }
        return due;
    }

    private void dispatch(Backlog known, List<Pass> due) {
        // A pass that ends during the look may have added to what is wanted.
        boolean more = passes().findAny().isPresent();
        sources.openLake();
        Ranges wanted = known.look();
        if (wanted.isEmpty() && (!patient || known.late().isEmpty())) {
            sources.forgetFloor();
        } else if (sources.survey().stream().anyMatch(this::followRetention)) {
            wanted = known.look();
        }
        long floor = sources.floor().orElse(0);
        Ranges ofRpc = floor == 0 ? Ranges.NONE : wanted.from(floor);
        Ranges old = wanted.below(floor).minus(sources.newer.all());
        sources.compareLake(!old.isEmpty());
        Ranges ofLake = sources.lakeProblem() == null ? old : Ranges.NONE;
        report.saw(wanted, floor, sources, fault(), lateFault());
        if (patient && floor > 0) {
            serveLate(known, floor, due);
        }
        more |= serve(List.of(rpcLane), ofRpc, sources::ofRpc, known, due);
        more |= serve(lakeLanes, ofLake, sources::ofLake, known, due);
        // So may one of another process.
        exhausted = !patient
                && !more
                && due.isEmpty()
                && known.look().equals(wanted)
                && (wanted.isEmpty() || !sources.isPending() || sources.isHopeless());
    }

    private boolean followRetention(LedgerWindow held) {
        long horizon = Retention.horizon(config, held);
        return horizon > 0
                && new Writer(database, null).get(sql -> {
                    sql.write(StartLedgers.wantNoneBefore(horizon));
                    return true;
                });
    }

    /** Late news waits for no history and needs no claim, since only the leader announces. */
    private void serveLate(Backlog known, long floor, List<Pass> due) {
        List<Need> late = known.late();
        synchronized (this) {
            if (late.isEmpty()) {
                lateLane.rest();
            }
            if (late.isEmpty() || lateLane.pass != null || ops.moment().isBefore(lateLane.notBefore)) {
                return;
            }
        }
        if (Need.ledgers(late).first() < floor) {
            new Writer(database, null).run(sql -> MissingTable.expire(sql, late, floor));
            ops.warnSampled(
                    LOG,
                    "late",
                    "ledgers " + Need.ledgers(late).below(floor)
                            + " are older than the RPC keeps, so for new and returning members they are history, and are not announced");
            changed.set(true);
            return;
        }
        Pass pass = new Pass(null, sources.ofRpc(), known.wants(late), false, sources.newer);
        synchronized (this) {
            lateLane.pass = pass;
        }
        due.add(pass);
    }

    /** Gives each free lane a pass, and says whether a command has anything left to wait for. */
    private boolean serve(
            List<HistoryLane> lanes, Ranges ledgers, Supplier<LedgerSource> source, Backlog known, List<Pass> due) {
        if (ledgers.isEmpty() || known.watchIds().isEmpty()) {
            synchronized (this) {
                lanes.forEach(HistoryLane::rest);
            }
            return false;
        }
        StretchTable.Offer offer = new StretchTable.Offer(
                known.watchIds(),
                new Ranges.Range(ledgers.first(), ledgers.last()),
                patient ? Integer.MAX_VALUE : StretchTable.TRIES);
        List<HistoryLane> willing;
        List<HistoryLane> free;
        synchronized (this) {
            willing = lanes.stream().anyMatch(lane -> !patient && lane.outages >= OUTAGES) ? List.of() : lanes;
            free = willing.stream()
                    .filter(lane -> lane.pass == null && !ops.moment().isBefore(lane.notBefore))
                    .toList();
        }
        for (HistoryLane lane : free) {
            LedgerSource its = lane.source != null ? lane.source : source.get();
            lane.source = its;
            StretchTable.Claim claim = StretchTable.claim(database, offer, its.stretches(), ops.now())
                    .orElse(null);
            if (claim == null) {
                break;
            }
            // Since the last look, another reader may have done some of it.
            Pass pass = new Pass(
                    claim,
                    its,
                    known.within(claim.ledgers()
                            .within(ledgers.first(), ledgers.last())
                            .plus(claim.ledgers().within(sources.newer.all()))),
                    lane.fault != null,
                    sources.newer);
            synchronized (this) {
                lane.pass = pass;
            }
            due.add(pass);
        }
        return !patient && !willing.isEmpty() && StretchTable.hasAny(database, offer);
    }

    /** Whether the last look found nothing that this process could still read. */
    public boolean isExhausted() {
        return exhausted;
    }

    /** Null when the lake could be read at the last look. Call it on the thread that looks. */
    public @Nullable String lakeProblem() {
        return sources.lakeProblem();
    }

    /** When a look last succeeded. */
    public Moment answeredAt() {
        return answeredAt;
    }

    void ended(Pass pass) {
        synchronized (this) {
            lanes().filter(lane -> pass.equals(lane.pass)).forEach(lane -> lane.ended(pass, ops.moment(), patient));
        }
        wake();
        try {
            if (pass.claim == null) {
                afterLateNews.run();
            }
        } catch (StoreException e) {
            LOG.debug("the watch goes on once it has waited long enough", e);
        }
    }

    /** Renews this process's claims, and ends the transaction of any other reader that has frozen. Call it every second. */
    public void renew() {
        claims().forEach(claim -> StretchTable.renew(database, claim));
        if (renewals++ % RENEWALS_TO_AN_EVICTION == 0) {
            Lease.evictFrozen(database);
        }
    }

    /** Lets others have its claims at once, without waiting for its passes to end. */
    public void close() {
        try {
            claims().forEach(claim -> database.write(StretchTable.giveUp(claim)));
        } catch (StoreException e) {
            LOG.debug("the claims are left to run out", e);
        }
        synchronized (this) {
            lanes().forEach(HistoryLane::rest);
        }
    }

    private synchronized Optional<String> fault() {
        return lanes().filter(lane -> !lane.equals(lateLane))
                .filter(lane -> lane.pass == null || lane.pass.ledgersStored.get() == 0)
                .flatMap(lane -> Stream.ofNullable(lane.fault))
                .findFirst();
    }

    private synchronized Optional<String> lateFault() {
        return Optional.ofNullable(lateLane.fault);
    }

    private Stream<StretchTable.Claim> claims() {
        return passes().flatMap(pass -> Stream.ofNullable(pass.claim));
    }

    private Stream<HistoryLane> lanes() {
        return Stream.concat(Stream.of(lateLane, rpcLane), lakeLanes.stream());
    }

    private synchronized Stream<Pass> passes() {
        return lanes().flatMap(lane -> Stream.ofNullable(lane.pass)).toList().stream();
    }
}
