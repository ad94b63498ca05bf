package io.sorobanrelay.ops;

/** A fault outside any one contract or destination, which makes the service degraded while it lasts. */
public enum Fault {
    PAGES,
    OUTBOX,
    LEASE,
    READS,
    TOKEN,
    START,
    PROJECTION;

    boolean isStorage() {
        return this != TOKEN && this != START && this != PROJECTION;
    }
}
