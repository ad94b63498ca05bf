package io.sorobanrelay.serve.http;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.platform.http.PlatformHttpComponent;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.spi.HeaderFilterStrategy;

/**
 * platform-http, set up once for every route: GET and HEAD unless it is a write, and no header or query parameter becomes a message
 * header. By default they all do, and are echoed back, so a caller could steer the steps that read headers.
 */
final class StrictHttpComponent extends PlatformHttpComponent {
    final Map<PlatformHttpEndpoint, Traffic> traffic = Collections.synchronizedMap(new IdentityHashMap<>());

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        Traffic kind = getAndRemoveParameter(parameters, "traffic", Traffic.class, Traffic.OTHER);
        PlatformHttpEndpoint endpoint = (PlatformHttpEndpoint) super.createEndpoint(uri, remaining, parameters);
        traffic.put(endpoint, kind);
        if (kind != Traffic.WRITE) {
            endpoint.setHttpMethodRestrict("GET,HEAD");
        }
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
}
