package io.sorobanrelay.serve.http;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.ServiceClock;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumMap;
import java.util.Map;

/** Decides when a request gets a thread. Each kind of traffic has its share. */
final class Admission {

    private static final String TURN = "turn";

    private final Map<Traffic, Turns> shares = new EnumMap<>(Traffic.class);

    /** @param connections how many the API's pool has */
    Admission(int connections, ServiceClock clock) {
        for (Traffic kind : Traffic.values()) {
            shares.put(kind, new Turns(kind.share(connections), clock));
        }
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
                ? Reply.databaseDown()
                : new HttpError(503, "too many requests are waiting; try again")
                        .toReply(RequestFilter.requestId(request.request()));
    }
}
