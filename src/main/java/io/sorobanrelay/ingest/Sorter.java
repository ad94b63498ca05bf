package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.delivery.Destination;
import java.util.Collection;
import java.util.List;
import org.apache.camel.ExchangeProperty;

/** The decode route's steps. */
public record Sorter(Lookups lookups) {
    public void decode(Arrival arrival) {
        arrival.decode();
    }

    public String key(Arrival arrival) {
        return arrival.key();
    }

    public void keep(Arrival arrival) {
        arrival.page.kept.putIfAbsent(arrival.key(), arrival);
    }

    public void select(Arrival arrival) {
        arrival.page.selected.add(arrival);
    }

    /** Looks up what the selected events' messages show, all under one deadline, and gives those events. */
    public List<Arrival> lookUp(@ExchangeProperty("page") Page page) {
        long started = System.nanoTime();
        for (Poll.Member member : page.poll.members().values()) {
            Followed contract = member.contract();
            if (!page.selected.isEmpty() && contract.destinations().stream().anyMatch(Destination::isChat)) {
                page.facts.put(
                        contract.id(),
                        lookups.find(contract, of(contract, page.selected), of(contract, page.kept.values()), started));
            }
        }
        return page.selected;
    }

    private static List<DecodedEvent> of(Followed contract, Collection<Arrival> arrivals) {
        return arrivals.stream()
                .filter(arrival -> arrival.raw.contractId().equals(contract.id()))
                .map(Arrival::decoded)
                .toList();
    }
}
