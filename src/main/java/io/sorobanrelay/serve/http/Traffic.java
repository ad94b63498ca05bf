package io.sorobanrelay.serve.http;

/**
 * The kinds of route. Each has its own share of threads and connections, so that a flood of one leaves the others theirs.
 * A route names its kind in its endpoint's {@code traffic} option.
 */
enum Traffic {
    /** Answered from memory. */
    PROBE,
    /** It reads from the pool that delivery uses. */
    READINESS,
    /** The replies that take megabytes to build. */
    EVENT_PAGE,
    /** A long one takes several times more. */
    HISTORY,
    QUERY,
    /** It waits for the lock that pages take, and uses one of their connections. */
    WRITE,
    /** The dashboard's files, which are small, and so many that they would use up a client's rate limit. */
    FILE,
    /** The documents and the operator's own routes. */
    OTHER;

    /** How many run at once, given the connections in the API's pool. */
    int share(int connections) {
        return switch (this) {
            case PROBE, OTHER -> 8;
            case FILE -> 2;
            case READINESS, HISTORY, WRITE -> 1;
            // Their filters can be slow, so they leave a connection to the other queries.
            case EVENT_PAGE -> Math.max(1, Math.min(connections - 1, 3));
            case QUERY -> Math.min(connections, 16);
        };
    }

    boolean isRateLimited() {
        return this != PROBE && this != READINESS && this != FILE;
    }
}
