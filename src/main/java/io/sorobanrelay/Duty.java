package io.sorobanrelay;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.ingest.ChainCheck;
import io.sorobanrelay.ingest.Takeover;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Trouble;
import io.sorobanrelay.ops.Vitals;
import io.sorobanrelay.stellar.RpcException;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.DatabaseIdentity;
import io.sorobanrelay.store.InstanceLock;
import io.sorobanrelay.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this instance is the one that polls, delivers and answers commands: it claims the lease, and acts on the answer. */
final class Duty {
    private static final Logger LOG = LoggerFactory.getLogger(Duty.class);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);
    private static final Duration TRY_EVERY = Duration.ofMillis(250);

    private final Parts parts;
    private final Ops ops;
    private final CountDownLatch retired = new CountDownLatch(1);
    private volatile Vitals.Phase phase = Vitals.Phase.STARTING;
    private final InstanceLock lock;
    private final ChainCheck chain;
    private final DatabaseIdentity identity;
    private volatile @Nullable Moment leadingSince;
    private long preparedTerm;

    Duty(Parts parts, InstanceLock lock) {
        this.lock = lock;
        this.parts = parts;
        this.ops = parts.ops;
        this.chain = new ChainCheck(parts.config, parts.rpc, ops);
        this.identity = new DatabaseIdentity(parts.database);
    }

    /** Runs until {@link #retire}. Throws what the service cannot go on after. */
    void run() throws InterruptedException {
        boolean servesOnly = OpsSettings.servesOnly(parts.config);
        if (servesOnly) {
            began("serving the API only");
        } else {
            ops.polls().sawFloor(chain.await().oldest());
        }
        do {
            if (servesOnly) {
                watchDatabase();
            } else {
                tend();
            }
        } while (!retired.await(
                (servesOnly || parts.lease.isFresh() ? RENEW_EVERY : TRY_EVERY).toMillis(), TimeUnit.MILLISECONDS));
    }

    private void tend() {
        try {
            identity.requireSame();
            if (parts.lease.claim()) {
                lock.renew();
                lead();
            } else {
                standBy("another instance holds the lease");
                began("standing by: another instance leads");
            }
            ops.troubles().clear(Trouble.LEASE);
            ops.troubles().clear(Trouble.START);
        } catch (RpcException e) {
            String reason = "waiting for the RPC, to place a new contract: "
                    + ops.redactor().describe(e);
            ops.troubles().raise(Trouble.START, reason);
            ops.warnSampled(LOG, "startup", reason, e);
        } catch (StoreException | IllegalStateException e) {
            String reason = "cannot write to the database: " + ops.redactor().describe(e);
            ops.troubles().raise(Trouble.LEASE, reason);
            ops.warnSampled(LOG, "lease", reason, e);
            if (!parts.lease.isFresh()) {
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
        long epoch = parts.lease.epoch();
        long term = parts.lease.terms();
        if (isEnding() || (leadingSince != null && term == preparedTerm)) {
            return;
        }
        // Within one term nobody else has written, so what is in memory still holds.
        if (term != preparedTerm) {
            Map<String, ContractState> states =
                    new Takeover(parts.config, parts.watchlist, ops).prepare(parts.database, parts.lease, chain);
            parts.schedule.follow(
                    parts.watchlist.contracts(), states, chain.last().latest());
            parts.recent.clear();
            preparedTerm = term;
        }
        if (phase == Vitals.Phase.RUNNING) {
            ops.audit().record(AuditKind.LEADERSHIP, null, "leading, with epoch " + epoch);
        }
        leadingSince = ops.moment();
        phase = Vitals.Phase.RUNNING;
        setOpen(true);
        parts.leaderOnly.lead();
        LOG.info(
                "following {}; the RPC holds ledgers {}",
                Text.count(parts.watchlist.contracts().size(), "contract"),
                chain.last());
    }

    private synchronized void standBy(String why) {
        if (leadingSince != null && !isEnding()) {
            leadingSince = null;
            setOpen(false);
            parts.leaderOnly.standBy();
            List.of(Trouble.PAGES, Trouble.OUTBOX, Trouble.TOKEN, Trouble.MIRROR)
                    .forEach(ops.troubles()::clear);
            LOG.warn("this instance no longer leads: {}", why);
            ops.audit().record(AuditKind.LEADERSHIP, null, "standing by: " + why);
        }
    }

    private synchronized void began(String how) {
        if (phase == Vitals.Phase.STARTING) {
            phase = Vitals.Phase.RUNNING;
            LOG.info(how);
        }
    }

    private void setOpen(boolean open) {
        parts.schedule.setOpen(open);
        parts.lanes.setOpen(open);
    }

    private boolean isEnding() {
        return phase.compareTo(Vitals.Phase.STOPPING) >= 0;
    }

    /** Starts nothing new, waits for the page and the sends in hand, and hands the lease on. */
    void retire(Duration limit) {
        synchronized (this) {
            phase = Vitals.Phase.STOPPING;
            setOpen(false);
        }
        Wakeup.awaitUntil(() -> parts.schedule.isIdle() && parts.lanes.isIdle(), limit);
        retired.countDown();
        parts.leaderOnly.standBy();
        try {
            parts.lease.release();
        } catch (StoreException e) {
            LOG.debug("the lease is left to run out", e);
        }
        phase = Vitals.Phase.STOPPED;
    }

    /** Empty unless this instance leads, and its lease cannot have run out unnoticed. */
    Optional<Instant> leadingSince() {
        return Optional.ofNullable(leadingSince)
                .filter(since -> parts.lease.isFresh() && !isEnding())
                // By the clock as it is now, which may have been corrected since.
                .map(since -> ops.now().minus(ops.moment().since(since)));
    }

    Vitals.Phase phase() {
        return phase;
    }

    Vitals.Role role() {
        return OpsSettings.servesOnly(parts.config)
                ? Vitals.Role.API
                : leadingSince == null ? Vitals.Role.STANDBY : Vitals.Role.LEADER;
    }
}
