package io.sorobanrelay.app;

import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.StoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operator's pause, which is the poll route being stopped. On PostgreSQL it is also stored, so that it holds for every replica
 * and through a change of leader. SQLite has no replicas, and there it ends with the process.
 */
public final class Pause {
    static final String POLL_ROUTE = "poll-dispatch";

    private static final Logger LOG = LoggerFactory.getLogger(Pause.class);

    private final Database database;
    private final LeaderRoutePolicy routes;
    private final Schedule schedule;

    /** As last read or written. Only a change is acted on, so a route that was stopped through its own MBean stays stopped. */
    private boolean stored;

    /** What an operator asked for here, until the database has it. */
    private @Nullable Boolean unstored;

    Pause(Database database, LeaderRoutePolicy routes, Schedule schedule) {
        this.database = database;
        this.routes = routes;
        this.schedule = schedule;
    }

    /** Says whether that changed anything. It holds here at once, even if the database is down. */
    synchronized boolean set(boolean paused) {
        boolean changed = hold(paused);
        unstored = paused;
        try {
            follow();
        } catch (StoreException e) {
            LOG.warn("the other replicas will hear of it once the database answers");
        }
        return changed;
    }

    public synchronized void follow() {
        if (database.dialect() == Dialect.SQLITE) {
            return;
        }
        if (unstored != null) {
            database.write(ControlTable.setPaused(unstored));
            stored = unstored;
            unstored = null;
        } else if (ControlTable.isPaused(database) != stored) {
            stored = !stored;
            hold(stored);
            LOG.info(
                    stored
                            ? "polling is paused by an operator, until /resume or JMX ends that"
                            : "an operator has resumed polling");
        }
    }

    private boolean hold(boolean paused) {
        boolean changed = routes.hold(POLL_ROUTE, paused);
        if (!paused) {
            schedule.hurry();
        }
        return changed;
    }
}
