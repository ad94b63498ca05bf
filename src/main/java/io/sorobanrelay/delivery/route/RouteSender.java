package io.sorobanrelay.delivery.route;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.delivery.Batch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.ops.UrlMask;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.ValidationException;
import org.jspecify.annotations.Nullable;

/** Hands one event to an operator's own route. It is found by its id, so no stored text becomes an endpoint URI. */
public final class RouteSender implements Sender {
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

    public void feed(Batch batch) {
        OutboxMessage message = batch.first().message();
        Exception failure = requireNonNull(producer)
                .send(entrances.get(batch.address()), exchange -> {
                    exchange.getMessage().setBody(message.body());
                    exchange.getMessage()
                            .setHeaders(new HashMap<>(
                                    Map.of("RelayMessageId", message.messageId(), "RelayLedger", message.ledger())));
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
