package io.sorobanrelay.sim;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.support.World;

/** All that the simulations know of the relay's own tables. Everything else is judged through what its users can see. */
record Internals(World world) {
    /** The migration takes one. */
    private static final long FIRST_EPOCH = 2;

    /** How often the leader has changed. */
    long handovers() {
        return world.rows("select epoch from control").get(0).number("epoch") - FIRST_EPOCH;
    }

    boolean hasLookedAtEveryRow() {
        return world.count("changed_rows")
                        + world.count("alert_states where waiting is not null and kept_until is null")
                == 0;
    }

    boolean hasNoMail() {
        return world.count("outbox") == 0;
    }

    /** On PostgreSQL, keeps every commit of the relay waiting inside its transaction for as long as the action takes. */
    void whileCommitsWait(Runnable action) {
        world.database().transaction(sql -> {
            sql.write(Query.of("lock table control in exclusive mode"));
            action.run();
            return true;
        });
    }

    /** @param application the {@code application_name} of the process's connections */
    boolean waitsToCommit(String application) {
        return world.count("pg_locks join pg_stat_activity using (pid) where not granted"
                        + " and relation = 'control'::regclass and application_name = '" + application + "'")
                > 0;
    }
}
