package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.common.ServiceClock;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a write passes before its route: the operator's token, the rate limit, and only then the reading of its body. */
final class WriteGate {
    static final String BODY = "body";

    private static final int WRITES_IN_A_SECOND = 100;
    private static final Duration BODY_DEADLINE = Duration.ofSeconds(10);

    private final Access access;
    private final RateLimit rate;

    WriteGate(Access access, ServiceClock clock) {
        this.access = access;
        this.rate = new RateLimit(WRITES_IN_A_SECOND, Duration.ofSeconds(1), List.of(), clock);
    }

    void admit(RoutingContext context) {
        HttpServerRequest request = context.request();
        try {
            access.requireToken(new Request(request, "", RequestFilter.arrivedNanos(context)));
        } catch (HttpError refusal) {
            RequestFilter.refuseAndClose(request, refusal);
            return;
        }
        Optional<Duration> wait = rate.count("");
        if (wait.isPresent()) {
            HttpError error = new HttpError(
                    429,
                    "an instance takes " + WRITES_IN_A_SECOND + " writes a second; send many addresses in one POST");
            RequestFilter.send(
                    request.response(),
                    error.toReply(RequestFilter.requestId(request)).retryAfter(wait.get()));
            return;
        }
        long timer = context.vertx().setTimer(BODY_DEADLINE.toMillis(), late -> Connections.cut(request.connection()));
        request.body(body -> {
            context.vertx().cancelTimer(timer);
            if (body.succeeded()) {
                context.put(BODY, body.result().getBytes()).next();
            }
        });
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            request.response().writeContinue();
        }
        request.resume();
    }
}
