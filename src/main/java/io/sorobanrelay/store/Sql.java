package io.sorobanrelay.store;

import java.util.List;

/** Runs queries: on the database directly, or within one of its transactions. */
public interface Sql {
    Dialect dialect();

    List<Row> read(Query query);

    /** Gives the rows of a RETURNING clause, if any. */
    List<Row> write(Query query);
}
