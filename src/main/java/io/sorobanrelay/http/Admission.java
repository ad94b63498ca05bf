package io.sorobanrelay.http;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.http.ops.StatusApi;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;

/** Decides when a request gets one of the server's threads. The shares add up to fewer than there are. */
final class Admission {
    static final int THREADS = 64;

    private static final int MAX_PROBES = 8;
    private static final int MAX_EVENT_PAGES = 3;
    private static final int MAX_QUERIES = 16;
    private static final int MAX_OTHERS = 8;
    private static final String TURN = "turn";

    private final Map<Traffic, Turns> shares;

    /** @param connections how many the API's pool has */
    Admission(int connections, ServiceClock clock) {
        shares = Map.of(
                Traffic.PROBE,
                new Turns(MAX_PROBES, clock),
                // It reads from the pool that delivery uses.
                Traffic.READINESS,
                new Turns(1, clock),
                // Their filters can be slow, so they leave a connection to the other queries.
                Traffic.EVENT_PAGE,
                new Turns(Math.max(1, Math.min(connections - 1, MAX_EVENT_PAGES)), clock),
                Traffic.HISTORY,
                new Turns(1, clock),
                Traffic.QUERY,
                new Turns(Math.min(connections, MAX_QUERIES), clock),
                Traffic.OTHER,
                new Turns(MAX_OTHERS, clock));
    }

    void admit(Traffic kind, RoutingContext request) {
        Context loop = Vertx.currentContext();
        Turns.Turn turn = requireNonNull(shares.get(kind))
                .join(
                        () -> loop.runOnContext(given -> request.next()),
                        () -> loop.runOnContext(
                                refused -> RequestFilter.send(request.response(), busy(kind, request))));
        request.put(TURN, turn).addEndHandler(ended -> turn.abandon());
    }

    static Turns.Turn turn(RoutingContext request) {
        return request.get(TURN);
    }

    void refuseOverdue() {
        shares.values().forEach(Turns::refuseOverdue);
    }

    private static Reply busy(Traffic kind, RoutingContext request) {
        return kind == Traffic.READINESS
                ? StatusApi.databaseDown()
                : new HttpError(503, "too many requests are waiting; try again")
                        .toReply(RequestFilter.requestId(request.request()));
    }
}
