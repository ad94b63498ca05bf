package io.sorobanrelay.table.view;

import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Sql;

/** Tells work that follows the tables when to look at them: soon after any commit, and otherwise once a beat, since time passes too. */
public final class Commits {
    private final Sql sql;
    private final ServiceClock clock;
    private long stamp;
    private long lookedAtNanos;

    public Commits(Sql sql, ServiceClock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    public boolean isWorthALook() {
        long now = ControlTable.stamp(sql);
        if (now == stamp && System.nanoTime() - lookedAtNanos < clock.beat().toNanos()) {
            return false;
        }
        stamp = now;
        lookedAtNanos = System.nanoTime();
        return true;
    }
}
