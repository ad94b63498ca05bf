package io.sorobanrelay.ingest;
import java.time.Clock;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.time.Duration;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import java.util.concurrent.Executor;
import java.time.Instant;
import java.util.Map;
import io.sorobanrelay.stellar.RpcException;
import io.sorobanrelay.stellar.StellarRpc;

/** Fetches and parses the page after a full one while that one is being committed. A page that is not asked for is dropped. */
public final class ReadAhead {
/** Each holds a page of up to 16 MB. */
private static final int MAX_PAGES = 2;

private static final Duration KEPT = Duration.ofSeconds(30);

private final StellarRpc rpc;
private final Executor workers;
private final Clock clock;
private final Map<EventQuery, Pending> pending = new ConcurrentHashMap<>();

private record Pending(CompletableFuture<EventPage> page, Instant until) {}

public ReadAhead(StellarRpc rpc, Executor workers, Clock clock) { this.rpc = rpc; this.workers = workers; this.clock = clock; }

void begin(EventQuery query) {
if (pending.size() < MAX_PAGES) { pending.computeIfAbsent(query, any -> new Pending(CompletableFuture.supplyAsync(() -> rpc.events(query), workers), clock.instant().plus(KEPT))); }
}

EventPage fetch(EventQuery query) {
Pending ready = pending.remove(query);
pending.entrySet().removeIf(other -> other.getValue().until().isBefore(clock.instant()) || !Collections.disjoint(other.getKey().contractIds(), query.contractIds()));
try { return ready == null ? rpc.events(query) : ready.page().join(); }
catch (CompletionException e) { throw e.getCause() instanceof RpcException failure ? failure : e; }
}
}
