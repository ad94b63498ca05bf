package io.sorobanrelay.table.query;

/** A table's query gave no result that can be stored. The message goes on from "the table NAME". */
public final class QueryFailure extends Exception {
    private static final long serialVersionUID = 1L;

    QueryFailure(String message) {
        super(message, null, false, false);
    }
}
