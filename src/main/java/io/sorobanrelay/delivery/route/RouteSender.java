package io.sorobanrelay.delivery.route;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.ops.Redactor;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.ValidationException;
import org.jspecify.annotations.Nullable;

/** Hands one event to an operator's own route. It is found by its id, so no stored text becomes an endpoint URI. */
public final class RouteSender implements Sender {
    private final Map<String, Endpoint> entrances = new ConcurrentHashMap<>();
    private volatile @Nullable ProducerTemplate producer;
    private volatile Map<String, Endpoint> loaded = Map.of();

    @Override
    public String scheme() {
        return "route";
    }

    @Override
    public List<String> keys() {
        return List.of("route");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return List.of(new Destination(
                this,
                entry.get("route").as(Parsers.matching(Parsers.NAME, "must be the id of a route in ROUTES_DIR"))));
    }

    /** Once the routes have started, with those that can take mail. */
    void open(CamelContext camel, Collection<String> routeIds) {
        loaded = routeIds.stream()
                .collect(Collectors.toMap(id -> id, id -> camel.getRoute(id).getEndpoint()));
        producer = camel.createProducerTemplate();
    }

    /** Before the routes have started, {@link UserRoutes} is what refuses. */
    @Override
    public List<String> problems(List<Destination> used) {
        return used.stream()
                .filter(one -> producer != null && !loaded.containsKey(one.address()))
                .map(one -> "there is no route " + one.address()
                        + " with a direct: endpoint as its start; ROUTES_DIR is read only at start-up")
                .toList();
    }

    @Override
    public void use(List<Destination> used) {
        used.forEach(one -> entrances.compute(one.address(), (id, old) -> loaded.get(id)));
    }

    @Override
    public boolean reaches(String address) {
        return entrances.containsKey(address);
    }

    @Override
    public void send(Parcel parcel) {
        OutboxMessage message = parcel.first().message();
        Exception failure = requireNonNull(producer)
                .send(entrances.get(parcel.address()), exchange -> {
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
                            : SendFailure.DestinationFault.passing(
                                    Redactor.withoutAddresses(Causes.describe(failure))));
        }
    }
}
