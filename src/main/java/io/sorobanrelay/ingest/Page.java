package io.sorobanrelay.ingest;

import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ContractState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One fetched page, from decoding to commit. It lives on one thread, and is thrown away if anything fails. */
public final class Page {
    final Poll poll;
    final EventPage fetched;

    /** The events that passed the idempotent consumer, by key, in chain order. */
    final Map<String, Arrival> kept = new LinkedHashMap<>();

    // Set inside the transaction.
    long lastSeq;
    Map<String, ContractState> states = Map.of();
    List<Arrival> toStore = List.of();
    List<Arrival> fresh = List.of();
    List<Arrival> announced = List.of();

    Page(Poll poll, EventPage fetched) {
        this.poll = poll;
        this.fetched = fetched;
    }

    /** The request began at the lowest cursor, so a contract further on leaves out what it has already read. */
    public List<Arrival> arrivals() {
        List<Arrival> arrivals = new ArrayList<>(fetched.events().size());
        for (RawEvent event : fetched.events()) {
            Poll.Member member = poll.members().get(event.contractId());
            if (member != null && !member.state().position().covers(event)) {
                arrivals.add(new Arrival(this, member, event));
            }
        }
        return arrivals;
    }

    /** How many events the RPC gave although they had been read before, leaving out those that sharing explains. */
    long repeats() {
        long shared = fetched.events().stream()
                .filter(event -> {
                    Poll.Member member = poll.members().get(event.contractId());
                    return member == null
                            || (member.state().position().covers(event)
                                    && !poll.from().covers(event));
                })
                .count();
        return fetched.events().size() - shared - fresh.size();
    }
}
