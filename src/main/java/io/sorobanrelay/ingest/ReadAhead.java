package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.source.RpcSource;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Fetches and decodes the page after a full one while that one is being committed. A page that is not asked for is dropped. */
public final class ReadAhead {
    /** It holds a whole page, decoded. */
    private static final int MAX_PAGES = 1;

    private static final Duration KEPT = Duration.ofSeconds(30);

    private final RpcSource rpc;
    private final Executor workers;
    private final ServiceClock clock;
    private final Map<EventQuery, Pending> pending = new ConcurrentHashMap<>();

    /** @param decoded by the event's place in the page; empty when that is left to the route */
    record Fetched(EventPage page, List<Decoding> decoded) {}

    private record Pending(CompletableFuture<Fetched> page, Moment until) {}

    public ReadAhead(RpcSource rpc, Executor workers, ServiceClock clock) {
        this.rpc = rpc;
        this.workers = workers;
        this.clock = clock;
    }

    void begin(EventQuery query, Map<String, Poll.Member> members) {
        if (pending.size() < MAX_PAGES) {
            pending.computeIfAbsent(
                    query,
                    any -> new Pending(
                            CompletableFuture.supplyAsync(() -> decode(rpc.events(query), members), workers),
                            clock.moment().plus(KEPT)));
        }
    }

    private static Fetched decode(EventPage page, Map<String, Poll.Member> members) {
        boolean asked = page.events().stream().allMatch(raw -> members.containsKey(raw.contractId()));
        return new Fetched(
                page,
                asked
                        ? page.events().stream()
                                .map(raw -> Decoding.of(
                                        requireNonNull(members.get(raw.contractId()))
                                                .contract(),
                                        raw))
                                .toList()
                        : List.of());
    }

    Fetched fetch(EventQuery query) {
        Pending ready = pending.remove(query);
        pending.entrySet()
                .removeIf(other -> other.getValue().until().isBefore(clock.moment())
                        || !Collections.disjoint(other.getKey().contractIds(), query.contractIds()));
        try {
            return ready == null
                    ? new Fetched(rpc.events(query), List.of())
                    : ready.page().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RpcException failure ? failure : e;
        }
    }
}
