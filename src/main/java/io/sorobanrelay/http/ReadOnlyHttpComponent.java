package io.sorobanrelay.http;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.platform.http.PlatformHttpComponent;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.vertx.HttpMessage;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.camel.support.DefaultMessage;

/**
 * platform-http, set up once for every route: GET and HEAD only, and no header or query parameter becomes a message
 * header. By default they all do, and are echoed back, so a caller could steer the steps that read headers.
 */
final class ReadOnlyHttpComponent extends PlatformHttpComponent {
    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        PlatformHttpEndpoint endpoint = (PlatformHttpEndpoint) super.createEndpoint(uri, remaining, parameters);
        endpoint.setHttpMethodRestrict("GET,HEAD");
        endpoint.setUseBodyHandler(false);
        endpoint.setMuteException(true);
        endpoint.setHeaderFilterStrategy(new HeaderFilterStrategy() {
            @Override
            public boolean applyFilterToCamelHeaders(String name, Object value, Exchange exchange) {
                return true;
            }

            @Override
            public boolean applyFilterToExternalHeaders(String name, Object value, Exchange exchange) {
                return true;
            }
        });
        return endpoint;
    }

    /** Starts each exchange with a {@link Request} and nothing else that the caller chose. */
    static Processor entering(Processor route) {
        return exchange -> {
            HttpMessage given = exchange.getMessage(HttpMessage.class);
            Object pathValue = Stream.of("id", "address", "file")
                    .map(given::getHeader)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse("");
            Request request = new Request(given.getRequest(), pathValue.toString());
            exchange.setMessage(new DefaultMessage(exchange));
            exchange.removeProperty(Exchange.CHARSET_NAME);
            exchange.setProperty("request", request);
            exchange.getMessage().setBody(request);
            route.process(exchange);
        };
    }
}
