package io.sorobanrelay.ingest.history;

import io.sorobanrelay.coverage.StretchTable;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.StoreException;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps of a pass, for the service's route and for {@code relay backfill}.
 *
 * @param turn this process's passes commit one at a time, so that a page at the tip waits for one batch at most
 * @param sharesSqlite whether another process writes to the same SQLite file. That polls for the lock, so it must be left some gaps
 */
public record PassSteps(
        HistorySchedule history, Database database, BooleanSupplier open, Lock turn, boolean sharesSqlite, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(PassSteps.class);

    public PassSteps(HistorySchedule history, Database database, BooleanSupplier open, boolean sharesSqlite, Ops ops) {
        this(history, database, open, new ReentrantLock(true), sharesSqlite, ops);
    }

    public boolean hasMore(@ExchangeProperty("pass") Pass pass) {
        return pass.hasMore() && open.getAsBoolean();
    }

    public Pass.Batch read(@ExchangeProperty("pass") Pass pass) {
        return pass.read(ops);
    }

    public void commit(@ExchangeProperty("pass") Pass pass, @Body Pass.Batch batch) {
        HistoryCommit commit = new HistoryCommit(pass, batch);
        if (open.getAsBoolean() && inTurn(sql -> commit.write(sql, ops.now()))) {
            pass.ledgersStored.addAndGet(batch.ledgers().size());
            ops.count(Metric.HISTORY_LEDGERS, batch.ledgers().size());
            ops.count(Metric.HISTORY_EVENTS, batch.events().size());
        } else {
            pass.stop();
        }
    }

    public void failed(@ExchangeProperty("pass") Pass pass, Exception thrown) {
        pass.failed("a batch was not stored: " + ops.describe(thrown), Duration.ZERO);
    }

    /** However the pass went. */
    public void release(@ExchangeProperty("pass") Pass pass) {
        String error = open.getAsBoolean() ? pass.errorInAll() : null;
        if (error != null) {
            ops.warnSampled(LOG, "history", "some history stays missing: " + error);
        }
        try {
            inTurn(sql -> {
                ControlTable.lock(sql);
                if (error == null && pass.wasCutShort()) {
                    sql.write(StretchTable.giveUp(pass.claim));
                } else {
                    StretchTable.finish(sql, pass.claim, error, pass.outage == null || pass.afterOutages, ops.now());
                }
                return true;
            });
        } catch (StoreException e) {
            LOG.debug("the claim is left to run out", e);
        } finally {
            history.ended(pass);
        }
    }

    /** All of the steps, as the route takes them. */
    public void run(Pass pass) {
        try {
            while (hasMore(pass)) {
                commit(pass, read(pass));
            }
        } catch (RuntimeException e) {
            failed(pass, e);
        } finally {
            release(pass);
        }
    }

    private boolean inTurn(Function<Sql, Boolean> work) {
        turn.lock();
        try {
            long began = System.nanoTime();
            boolean done = database.transaction(work);
            LockSupport.parkNanos(sharesSqlite ? System.nanoTime() - began : 0);
            return done;
        } finally {
            turn.unlock();
        }
    }
}
