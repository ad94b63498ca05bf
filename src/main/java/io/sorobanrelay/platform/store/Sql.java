package io.sorobanrelay.platform.store;

import java.util.List;

/** Runs queries: on the database directly, or within one of its transactions. */
public interface Sql {
    Dialect dialect();

    List<Row> read(Query query);

    /** Gives the rows of a RETURNING clause, if any. */
    List<Row> write(Query query);

    /** For a statement that may take minutes. A service otherwise gives up a connection that is silent for some seconds. */
    default void writeAtLength(Query query) {
        write(query);
    }

    /**
     * For a small query that many callers ask alike. The answer may be that of another caller's read, but only of one that began
     * after this caller had come.
     */
    default List<Row> readShared(Query query) {
        return read(query);
    }

    /** For a query that always gives a row. */
    default Row one(Query query) {
        return read(query).get(0);
    }

    default boolean exists(Query query) {
        return !read(query).isEmpty();
    }
}
