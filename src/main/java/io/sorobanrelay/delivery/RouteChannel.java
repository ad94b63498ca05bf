package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.UrlMask;
import io.sorobanrelay.store.Letter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.ValidationException;
import org.jspecify.annotations.Nullable;

/** Hands one event to an operator's own route. It is found by its id, so no stored text becomes an endpoint URI. */
public final class RouteChannel implements Channel {
    private final Map<String, Endpoint> entrances = new ConcurrentHashMap<>();
    private volatile @Nullable ProducerTemplate producer;

    public void open(CamelContext camel, Map<String, Endpoint> byRouteId) {
        producer = camel.createProducerTemplate();
        entrances.putAll(byRouteId);
    }

    @Override
    public boolean reaches(Destination destination) {
        return entrances.containsKey(destination.address());
    }

    public void feed(Shipment shipment) {
        Letter letter = shipment.first().letter();
        Exception failure = requireNonNull(producer)
                .send(entrances.get(shipment.address()), exchange -> {
                    exchange.getMessage().setBody(letter.body());
                    exchange.getMessage()
                            .setHeaders(new HashMap<>(
                                    Map.of("RelayMessageId", letter.messageId(), "RelayLedger", letter.ledger())));
                })
                .getException();
        if (failure != null) {
            boolean refused = Causes.find(failure, ValidationException.class).isPresent();
            throw new SendException(
                    refused
                            ? new SendFailure.MessageFault("the route's validate step refused it")
                            : SendFailure.DestinationFault.passing(UrlMask.hide(Causes.describe(failure))));
        }
    }
}
