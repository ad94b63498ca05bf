package io.sorobanrelay.platform.config;

/** A way of behaving that some settings ask of the whole service, so that it can stand in for another. */
public enum Trait {
    /**
     * The API is what it is run for. It listens on every address, serves without the RPC, and /health answers 200 for as
     * long as the process does.
     */
    PUBLIC_API,
    /** /health is a 503 while degraded, even with a public API. */
    STRICT_HEALTH,
    /** The lock file is held on PostgreSQL too, to keep out another program that goes by it. */
    HOLDS_LOCK_FILE
}
