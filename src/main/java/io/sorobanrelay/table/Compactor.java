package io.sorobanrelay.table;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.StoreException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites a table on PostgreSQL after a burst of updates. Autovacuum comes at most once a minute and never shrinks an index, and in that
 * minute a backfill can leave ten old versions of every row.
 */
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

    /** Autovacuum keeps up with fewer between two looks. */
    private static final long BURST = 2000;

    private static final long LEAST_UPDATES = 20_000;

    /** The table is locked meanwhile, for about a second at this size. A larger one wastes a smaller share. */
    private static final long MOST_ROWS = 250_000;

    private final Database database;
    private final ServiceClock clock;
    private Map<String, Updates> seen = Map.of();
    private Moment nextLook = Moment.LONG_AGO;

    /** @param inBursts how many of them came in bursts since the table was last rewritten */
    private record Updates(long total, long inBursts) {}

    public Compactor(Database database, ServiceClock clock) {
        this.database = database;
        this.clock = clock;
    }

    public void compact() {
        if (database.dialect() != Dialect.POSTGRESQL || clock.moment().isBefore(nextLook)) {
            return;
        }
        Map<String, Updates> now = new HashMap<>();
        for (Row row : database.read(Query.of("""
                select relation, pg_stat_get_tuples_updated(to_regclass(relation)) as updates,
                  pg_stat_get_live_tuples(to_regclass(relation)) as live
                from table_versions t join readers r on r.id = t.id where kind = 'TABLE' and to_regclass(relation) is not null"""))) {
            String name = row.text("relation");
            long total = row.number("updates");
            Updates before = seen.getOrDefault(name, new Updates(total, 0));
            long burst = total - before.total() >= BURST ? total - before.total() : 0;
            long live = row.number("live");
            boolean rewritten = burst == 0
                    && before.inBursts() >= Math.max(LEAST_UPDATES, live)
                    && live <= MOST_ROWS
                    && rewrite(name);
            now.put(name, new Updates(total, rewritten ? 0 : before.inBursts() + burst));
        }
        seen = now;
        nextLook = clock.moment().plus(BETWEEN_LOOKS);
    }

    private boolean rewrite(String name) {
        try {
            return database.transaction(sql -> {
                // It takes no place in the lock's queue, where it would hold up commits behind someone's long query.
                sql.write(Query.of("lock table " + name + " nowait"));
                sql.read(Query.of("select set_config('statement_timeout', '3000', true)"));
                sql.write(Query.of("cluster " + name + " using " + name + "_pkey"));
                return true;
            });
        } catch (StoreException e) {
            LOG.debug("{} was not rewritten", name, e);
            // One that takes too long is left as it is, and one that is in use is tried again.
            return StoreException.ranOutOfTime(e);
        }
    }
}
