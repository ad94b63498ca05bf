package io.sorobanrelay.platform.ops;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A fault outside any one contract or destination, which makes the service degraded while it lasts. */
public enum Fault {
    PAGES,
    OUTBOX,
    LEASE,
    READS,
    TOKEN,
    START,
    PROJECTION,
    /** Some is missing, and its source fails. */
    HISTORY,
    /** The network's is newer than this release. That is only a warning, and degrades nothing. */
    PROTOCOL,
    /** Tables or views are being built from stored events. That is only a warning too. */
    BUILDING,
    /** Events wait for a token's decimals or for kept fields. Anyone can make a token that never answers, so that is only a warning. */
    FACTS,
    /** Alerts on rows wait for their tables, which is only a warning as well. */
    ROWS_WAIT,
    /** So is a backlog of balances or of getters. */
    LATE_BALANCES,
    LATE_GETTERS,

    ENTRIES,
    GETTERS("a getter keeps failing"),
    BALANCES("some balances cannot be read"),
    LIFETIMES("some contracts' lifetimes cannot be read"),
    QUERIES("a table's query fails"),
    ROW_ALERTS("an alert on rows cannot run"),
    SINKS("a sink is stuck, or cannot keep up"),
    TABLES("a table cannot be rebuilt"),
    VIEWS("a SQL view cannot be brought in step with its definition"),
    DEFINITIONS("the definitions in force are not those of the folder"),
    PLACEMENT("an edit of the definitions has to wait"),
    REPLICAS("this instance's definitions differ from the leader's"),
    UPKEEP("some work in the background keeps failing");

    private final @Nullable String summary;

    Fault() {
        this.summary = null;
    }

    Fault(String summary) {
        this.summary = summary;
    }

    /** What anyone but the operator is told, for a fault whose reason can name a definition or a destination. */
    public Optional<String> summary() {
        return Optional.ofNullable(summary);
    }

    boolean isWarning() {
        return this == PROTOCOL
                || this == BUILDING
                || this == FACTS
                || this == ROWS_WAIT
                || this == LATE_BALANCES
                || this == LATE_GETTERS;
    }

    boolean isStorage() {
        return this == PAGES || this == OUTBOX || this == LEASE || this == READS;
    }
}
