package io.sorobanrelay.bench;

import io.sorobanrelay.support.World;
import java.util.List;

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

    /** Whether a service of any release says that it has all of it, in its tables and searchable. */
    boolean isServed(World world, String url);

    /** The requests that are timed on it. */
    List<Reads.Kind> reads();

    /** Holds answers of each of those kinds against the model. */
    void checkReads(World world, String url);
}
