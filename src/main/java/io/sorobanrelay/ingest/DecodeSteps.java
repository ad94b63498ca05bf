package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.watch.Watch;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.support.ExpressionAdapter;

/** The decode route's steps. */
public record DecodeSteps(Lookups lookups, Announcer announcer) {

    /** Those that run for every event, by the names that the route uses. A bean call would cost more than the step. */
    public Map<String, Object> eventSteps() {
        return Map.of(
                "decodeEvent",
                step(PageEvent::decode),
                "eventKey",
                value(arrival -> arrival.key),
                "keepEvent",
                step(arrival -> arrival.page.kept.putIfAbsent(arrival.key, arrival)),
                "isAnnounced",
                value(announcer::wants),
                "selectEvent",
                step(arrival -> arrival.page.selected.add(arrival)));
    }

    private static Processor step(Consumer<PageEvent> step) {
        return exchange -> step.accept((PageEvent) exchange.getIn().getBody());
    }

    private static Expression value(Function<PageEvent, Object> value) {
        return new ExpressionAdapter() {
            @Override
            public Object evaluate(Exchange exchange) {
                return value.apply((PageEvent) exchange.getIn().getBody());
            }
        };
    }

    /** Looks up what the selected events' messages show, all under one deadline, and gives those events. */
    public List<PageEvent> lookUp(@ExchangeProperty("page") Page page) {
        long started = System.nanoTime();
        for (Poll.Member member : page.poll.members().values()) {
            Watch contract = member.contract();
            if (!page.selected.isEmpty() && contract.destinations().stream().anyMatch(Destination::isChat)) {
                page.facts.put(
                        contract.id(),
                        lookups.find(contract, of(contract, page.selected), of(contract, page.kept.values()), started));
            }
        }
        return page.selected;
    }

    private static List<DecodedEvent> of(Watch contract, Collection<PageEvent> arrivals) {
        return arrivals.stream()
                .filter(arrival -> arrival.raw.contractId().equals(contract.id()))
                .map(PageEvent::decoded)
                .toList();
    }
}
