package io.sorobanrelay.ingest.history;

import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.processor.DelegateProcessor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps of a pass, for the service and for {@code relay backfill}. As a policy, it has this process's passes commit one at a
 * time, so that a page at the tip waits for one batch at most.
 *
 * @param sharesSqlite whether another process writes to the same SQLite file. That polls for the lock, so it must be left some gaps
 */
public record PassSteps(
        HistorySchedule history,
        Database database,
        BooleanSupplier open,
        Lock turn,
        BooleanSupplier sharesSqlite,
        Ops ops)
        implements Policy {
    private static final Logger LOG = LoggerFactory.getLogger(PassSteps.class);

    public PassSteps(
            HistorySchedule history, Database database, BooleanSupplier open, BooleanSupplier sharesSqlite, Ops ops) {
        this(history, database, open, new ReentrantLock(true), sharesSqlite, ops);
    }

    public boolean hasMore(@ExchangeProperty("pass") Pass pass) {
        return pass.hasMore() && open.getAsBoolean();
    }

    public Batch read(@ExchangeProperty("pass") Pass pass) {
        return pass.read(ops);
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        return new DelegateProcessor(steps) {
            @Override
            public void process(Exchange exchange) throws Exception {
                turn.lock();
                try {
                    long began = System.nanoTime();
                    if (open.getAsBoolean()) {
                        steps.process(exchange);
                    } else {
                        exchange.getProperty("pass", Pass.class).stop();
                    }
                    LockSupport.parkNanos(sharesSqlite.getAsBoolean() ? System.nanoTime() - began : 0);
                } finally {
                    turn.unlock();
                }
            }
        };
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}

    public void failed(@ExchangeProperty("pass") Pass pass, Exception thrown) {
        pass.failed("a batch was not stored: " + ops.describe(thrown), Duration.ZERO);
    }

    /** However the pass went. */
    public void release(@ExchangeProperty("pass") Pass pass) {
        String error = open.getAsBoolean() ? pass.errorInAll() : null;
        if (error != null) {
            ops.warnSampled(LOG, "history", "some history stays missing: " + error);
        }
        StretchTable.Claim claim = pass.claim;
        try {
            if (claim != null && error == null && pass.wasCutShort()) {
                database.write(StretchTable.giveUp(claim));
            } else if (claim != null) {
                new Writer(database, null)
                        .run(sql -> StretchTable.finish(
                                sql, claim, error, pass.outage == null || pass.afterOutages, ops.now()));
            }
        } catch (StoreException e) {
            LOG.debug("the claim is left to run out", e);
        } finally {
            history.ended(pass);
        }
    }
}
