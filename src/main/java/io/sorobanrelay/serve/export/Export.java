package io.sorobanrelay.serve.export;

import org.jspecify.annotations.Nullable;

/** A whole selection as text, a page at a time, so that it takes the same memory however long it is. */
public interface Export extends AutoCloseable {
    int ROWS_IN_A_PAGE = 1000;

    enum Format {
        CSV,
        JSONL
    }

    /** The next piece, of which the first has any header. Null at the end. */
    @Nullable
    String next();

    long rows();

    /** From 0 to 1, roughly. */
    double progress();

    @Override
    default void close() {}
}
