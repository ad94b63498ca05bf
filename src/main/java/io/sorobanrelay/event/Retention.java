package io.sorobanrelay.event;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.StorageSettings;
import io.sorobanrelay.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes events past EVENT_RETENTION_DAYS. The high-water marks and the mirror stay, so nothing is announced again. */
public final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final int BATCH = 5000;
    private static final Duration EVERY = Duration.ofMinutes(10);

    /** A failed event's XDR is kept until it is dealt with, and an event with no id is its own duplicate guard. */
    private static final String PRUNABLE = """
closed_at < ? and event_id not like 'v2:%' and not exists
(select 1 from failed_events f where f.contract_id = events.contract_id and f.event_id = events.event_id)""";

    private final int days;
    private final Database database;
    private final LongSupplier epoch;
    private final Ops ops;
    private Moment notBefore = Moment.LONG_AGO;

    /** Where the pass under way ends; 0 between passes. */
    private long belowLedger;

    public Retention(Config config, Database database, LongSupplier epoch, Ops ops) {
        this.days = config.get(StorageSettings.RETENTION_DAYS);
        this.database = database;
        this.epoch = epoch;
        this.ops = ops;
    }

    /** One batch, so that a page never waits long for the lock. */
    public void prune() {
        if (days == 0 || ops.moment().isBefore(notBefore)) {
            return;
        }
        Instant cutOff = ops.now().minus(Duration.ofDays(days));
        try {
            // Ledger order is time order, so a pass ends at the first event that is young enough.
            if (belowLedger == 0) {
                belowLedger = database
                        .read(Query.of(
                                "select ledger from events where closed_at >= ? order by ledger limit 1", cutOff))
                        .stream()
                        .mapToLong(row -> row.number("ledger"))
                        .findFirst()
                        .orElse(Long.MAX_VALUE);
            }
            List<Row> old = database.read(Query.of(
                    "select " + PrunedEvents.COLUMNS + " from events where ledger < ? and " + PRUNABLE
                            + " order by ledger limit ?",
                    belowLedger,
                    cutOff,
                    BATCH));
            if (!old.isEmpty()) {
                database.transaction(sql -> {
                    ControlTable.lockAsLeader(sql, epoch.getAsLong());
                    return PrunedEvents.delete(sql, old);
                });
            }
            if (old.size() < BATCH) {
                notBefore = ops.moment().plus(EVERY);
                belowLedger = 0;
            }
        } catch (StoreException | IllegalStateException e) {
            ops.warnSampled(
                    LOG, "retention", "cannot prune events: " + ops.redactor().describe(e));
        }
    }
}
