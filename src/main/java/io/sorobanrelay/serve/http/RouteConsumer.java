package io.sorobanrelay.serve.http;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.vertx.HttpMessage;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpConsumer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpRouter;
import org.apache.camel.support.DefaultMessage;

/** Runs a route within its request's turn, starting with a {@link Request} and nothing else that the caller chose. */
public final class RouteConsumer extends VertxPlatformHttpConsumer {
    private static final String TURN = "turn";
    private static final String ARRIVED = "arrived";

    /** @param entrance the handlers that a request passes first, which end with {@link Admission#admit} */
    RouteConsumer(PlatformHttpEndpoint endpoint, Processor route, List<Handler<RoutingContext>> entrance) {
        super(
                endpoint,
                exchange -> run(route, exchange),
                entrance,
                VertxPlatformHttpRouter.PLATFORM_HTTP_ROUTER_NAME_ZERO);
    }

    @Override
    protected Future<Void> processHttpRequest(Exchange exchange, RoutingContext context) {
        exchange.setProperty(TURN, Admission.turn(context));
        exchange.setProperty(ARRIVED, RequestFilter.arrivedNanos(context));
        exchange.setProperty(WriteGate.BODY, context.get(WriteGate.BODY, new byte[0]));
        return super.processHttpRequest(exchange, context);
    }

    private static void run(Processor route, Exchange exchange) throws Exception {
        Turns.Turn turn = exchange.getProperty(TURN, Turns.Turn.class);
        HttpMessage given = exchange.getMessage(HttpMessage.class);
        Stream<Object> named = Stream.of("id", "address", "file").map(given::getHeader);
        Object pathValue = named.filter(Objects::nonNull).findFirst().orElse("");
        Request request =
                new Request(given.getRequest(), pathValue.toString(), exchange.getProperty(ARRIVED, Long.class));
        request.body = exchange.getProperty(WriteGate.BODY, byte[].class);
        exchange.setMessage(new DefaultMessage(exchange));
        exchange.removeProperty(Exchange.CHARSET_NAME);
        if (!turn.begin()) {
            return;
        }
        try {
            exchange.setProperty("request", request);
            exchange.getMessage().setBody(request);
            route.process(exchange);
        } finally {
            turn.end();
        }
    }

    /** For an exchange that is about to wait in another bounded queue, and should not hold up this one meanwhile. */
    public static void giveUpTurn(Exchange exchange) {
        exchange.getProperty(TURN, Turns.Turn.class).end();
    }
}
