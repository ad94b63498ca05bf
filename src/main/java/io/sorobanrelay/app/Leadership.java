package io.sorobanrelay.app;

import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.delivery.outbox.Lanes;
import io.sorobanrelay.delivery.sink.Sinks;
import io.sorobanrelay.ingest.batch.RecentEvents;
import io.sorobanrelay.ingest.placement.LeaderStartup;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.DatabaseIdentity;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.status.ServiceSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this instance is the one that polls, delivers and answers commands: it claims the lease, and acts on the answer. */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);
    private static final Duration TRY_EVERY = Duration.ofMillis(250);

    private static final List<Fault> LEADERS_FAULTS = List.of(
            Fault.PAGES,
            Fault.OUTBOX,
            Fault.TOKEN,
            Fault.PROJECTION,
            Fault.PLACEMENT,
            Fault.SINKS,
            Fault.TABLES,
            Fault.HISTORY,
            Fault.VIEWS,
            Fault.FACTS,
            Fault.QUERIES,
            Fault.ROWS_WAIT,
            Fault.ROW_ALERTS,
            Fault.LATE_BALANCES,
            Fault.LATE_GETTERS,
            Fault.ENTRIES,
            Fault.GETTERS,
            Fault.BALANCES,
            Fault.LIFETIMES);

    final Work work;

    private final Lease lease;
    private final LeaderStartup startup;
    private final boolean servesOnly;
    private final Ops ops;
    private final CountDownLatch retired = new CountDownLatch(1);
    private volatile ServiceSnapshot.Phase phase = ServiceSnapshot.Phase.STARTING;
    private final InstanceLock lock;

    private final DatabaseIdentity identity;
    private volatile @Nullable Moment leadingSince;
    private long preparedTerm;
    private boolean hasLed;
    private String lastSaid = "";

    /** What only the leader runs. */
    record Work(
            Schedule schedule, RecentEvents recent, Lanes lanes, Sinks sinks, LeaderRoutePolicy routes, Pause pause) {}

    Leadership(Lease lease, InstanceLock lock, LeaderStartup startup, Work work) {
        this.lease = lease;
        this.lock = lock;
        this.startup = startup;
        this.work = work;
        this.ops = startup.ops();
        this.servesOnly = OpsSettings.servesOnly(startup.config());
        this.identity = new DatabaseIdentity(startup.database());
    }

    /** Runs until {@link #retire}. Throws what the service cannot go on after. */
    void run() throws InterruptedException {
        if (servesOnly) {
            began("serving the API only");
        } else {
            startup.chain().await();
        }
        do {
            if (servesOnly) {
                watchDatabase();
            } else {
                tend();
            }
        } while (!retired.await(
                (servesOnly || lease.isFresh() ? RENEW_EVERY : TRY_EVERY).toMillis(), TimeUnit.MILLISECONDS));
    }

    private void tend() {
        try {
            identity.requireSame();
            if (lease.claim()) {
                lock.renew();
                lead();
            } else {
                standBy("another instance holds the lease");
                began("standing by: another instance leads");
                // Work that outlasted the term can raise one, and nothing here would look at it again.
                LEADERS_FAULTS.forEach(ops.faults()::clear);
            }
            ops.faults().clear(Fault.LEASE);
            ops.faults().clear(Fault.START);
        } catch (RpcException e) {
            String reason = "waiting for the RPC, to place a new contract: " + ops.describe(e);
            ops.faults().raise(Fault.START, reason);
            ops.warnSampled(LOG, "startup", reason, e);
        } catch (StoreException | IllegalStateException e) {
            String reason = "cannot write to the database: " + ops.describe(e);
            ops.faults().raise(Fault.LEASE, reason);
            ops.warnSampled(LOG, "lease", reason, e);
            if (!lease.isFresh()) {
                standBy("its lease ran out");
            }
            began("waiting for the database");
        }
    }

    private void watchDatabase() {
        try {
            identity.requireSame();
        } catch (StoreException e) {
            LOG.debug("the database does not answer, which its readers report", e);
        }
    }

    private synchronized void lead() {
        long epoch = lease.epoch();
        long term = lease.terms();
        if (isEnding() || (leadingSince != null && term == preparedTerm)) {
            return;
        }
        // Within one term nobody else has written, so what is in memory still holds.
        if (term != preparedTerm) {
            startup.prepare(lease);
            work.recent().clear();
            preparedTerm = term;
        }
        work.pause().follow();
        if (phase == ServiceSnapshot.Phase.RUNNING) {
            ops.audit().record(AuditKind.LEADERSHIP, null, "leading, with epoch " + epoch);
        }
        leadingSince = ops.moment();
        hasLed = true;
        phase = ServiceSnapshot.Phase.RUNNING;
        setOpen(true);
        work.routes().lead();
        LOG.info(
                "following {}; the RPC holds ledgers {}",
                Text.count(startup.catalogs().get().watches().size(), "definition"),
                startup.chain().last());
    }

    private synchronized void standBy(String why) {
        if (leadingSince != null && !isEnding()) {
            leadingSince = null;
            setOpen(false);
            work.routes().standBy();
            LEADERS_FAULTS.forEach(ops.faults()::clear);
            LOG.warn("this instance no longer leads: {}", why);
            ops.audit().record(AuditKind.LEADERSHIP, null, "standing by: " + why);
        }
    }

    /** Says what an instance that has never led is doing, whenever that changes. */
    private synchronized void began(String how) {
        if (!hasLed && !isEnding() && !how.equals(lastSaid)) {
            lastSaid = how;
            LOG.info(how);
        }
        if (phase == ServiceSnapshot.Phase.STARTING) {
            phase = ServiceSnapshot.Phase.RUNNING;
        }
    }

    private void setOpen(boolean open) {
        work.schedule().setOpen(open);
        work.lanes().setOpen(open);
    }

    private boolean isEnding() {
        return phase.compareTo(ServiceSnapshot.Phase.STOPPING) >= 0;
    }

    /** Starts nothing new, waits for the page and the sends in hand, and hands the lease on. */
    void retire(Duration limit) {
        synchronized (this) {
            phase = ServiceSnapshot.Phase.STOPPING;
            setOpen(false);
        }
        Wakeup.awaitUntil(
                () -> work.schedule().isIdle()
                        && work.lanes().isIdle()
                        && work.sinks().isIdle(),
                limit);
        retired.countDown();
        work.routes().standBy();
        try {
            lease.release();
        } catch (StoreException e) {
            LOG.debug("the lease is left to run out", e);
        }
        phase = ServiceSnapshot.Phase.STOPPED;
    }

    /** Empty unless this instance leads, and its lease cannot have run out unnoticed. */
    Optional<Instant> leadingSince() {
        return Optional.ofNullable(leadingSince)
                .filter(since -> lease.isFresh() && !isEnding())
                // By the clock as it is now, which may have been corrected since.
                .map(since -> ops.now().minus(ops.moment().since(since)));
    }

    ServiceSnapshot.Phase phase() {
        return phase;
    }

    ServiceSnapshot.Role role() {
        return servesOnly
                ? ServiceSnapshot.Role.API
                : leadingSince == null ? ServiceSnapshot.Role.STANDBY : ServiceSnapshot.Role.LEADER;
    }
}
