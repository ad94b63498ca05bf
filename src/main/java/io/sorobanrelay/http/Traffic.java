package io.sorobanrelay.http;

import java.util.regex.Pattern;

/** The kinds of route. Each has its own share of threads and connections, so that a flood of one leaves the others theirs. */
enum Traffic {
    /** Answered from memory. */
    PROBE("/(health|healthz|health/live|health/diag|livez|metrics)"),
    READINESS("/ready"),
    /** The replies that take megabytes to build. */
    EVENT_PAGE("/events"),
    /** A long one takes several times more. */
    HISTORY("/streams/\\{id}/events"),
    QUERY("/(events|streams|accounts|contracts|status)(/.*)?"),
    /** The documents, the dashboard and the operator's own routes. */
    OTHER(".*");

    private final Pattern paths;

    Traffic(String paths) {
        this.paths = Pattern.compile(paths);
    }

    /** @param path as a route declares it */
    static Traffic of(String path) {
        for (Traffic kind : values()) {
            if (kind.paths.matcher(path).matches()) {
                return kind;
            }
        }
        return OTHER;
    }

    boolean isProbe() {
        return this == PROBE || this == READINESS;
    }
}
