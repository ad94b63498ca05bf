package io.sorobanrelay.bench;

import io.sorobanrelay.support.World;

/** What a backfill reads, and what must come of it. */
interface History {
    String name();

    int events();

    Pages pages();

    Baseline baseline();

    /** Has the world follow it from its first ledger. */
    void setUp(World world);

    /** Holds what the service has made of it against the model. */
    void check(World world, String url);
}
