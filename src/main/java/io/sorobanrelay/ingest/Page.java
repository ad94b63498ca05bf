package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.plugin.tricklepay.mirror.Snapshot;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamFold;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.watch.WatchState;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One fetched page, from decoding to commit. It lives on one thread, and is thrown away if anything fails. */
public final class Page {
    final Poll poll;
    final EventPage fetched;

    /** The events that passed the idempotent consumer, by key, in chain order. */
    final Map<String, PageEvent> kept = new LinkedHashMap<>();

    /** Streams that a try of the transaction found it needed, as the chain then gave them. */
    final Map<BigInteger, Snapshot> snapshots = new HashMap<>();

    /** The kept events that passed the filter, and by contract what their look-ups found. */
    final List<PageEvent> selected = new ArrayList<>();

    final Map<String, Function<DecodedEvent, Map<String, ScVal>>> facts = new HashMap<>();

    // Set inside the transaction.
    @Nullable
    StreamFold fold;

    long lastSeq;
    boolean displaced;
    Map<String, WatchState> states = Map.of();
    /** By contract, the last event that its chats heard of from the Mimir bot. */
    final Map<String, EventId> toldThrough = new HashMap<>();

    List<PageEvent> toStore = List.of();
    List<PageEvent> fresh = List.of();
    List<OutboxMessage> messages = List.of();

    /** The new events that chats hear of, and those that NOTIFY_OVERFLOW=skip keeps from them. */
    int announced;

    int capped;

    private final List<Decoding> decodedAhead;

    Page(Poll poll, ReadAhead.Fetched fetched) {
        this.poll = poll;
        this.fetched = fetched.page();
        this.decodedAhead = fetched.decoded();
    }

    /** The request began at the lowest cursor, so a contract further on leaves out what it has already read. */
    public List<PageEvent> arrivals() {
        List<PageEvent> arrivals = new ArrayList<>(fetched.events().size());
        for (int i = 0; i < fetched.events().size(); i++) {
            RawEvent event = fetched.events().get(i);
            Poll.Member member = poll.members().get(event.contractId());
            if (member != null && !member.state().position().covers(event)) {
                arrivals.add(new PageEvent(this, member, event, decodedAhead.isEmpty() ? null : decodedAhead.get(i)));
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

    public Map<String, ScVal> facts(PageEvent arrival) {
        return facts.getOrDefault(arrival.raw.contractId(), event -> Map.of()).apply(arrival.decoded());
    }

    List<StreamFold.Result> streamResults() {
        return fold == null ? List.of() : fold.results();
    }

    /** The new events that could not be decoded or applied. */
    List<FailedEventTable.Failure> failures(Instant now) {
        Map<RawEvent, FailedEventTable.Failure> failures = new LinkedHashMap<>();
        for (StreamFold.Result result : streamResults()) {
            if (result.outcome() == StreamFold.Outcome.MISSING) {
                RawEvent raw = result.event().decoded().raw();
                failures.put(
                        raw,
                        new FailedEventTable.Failure(
                                raw, result.reason(), now.plus(FailedEventReplay.BACKOFF.first()), true));
            }
        }
        for (PageEvent arrival : fresh) {
            if (arrival.decoded().reading() instanceof DecodedEvent.Malformed malformed) {
                // Its stream may still have to be read from the chain.
                FailedEventTable.Failure unapplied = failures.get(arrival.raw);
                failures.put(
                        arrival.raw,
                        new FailedEventTable.Failure(
                                arrival.raw,
                                malformed.reason(),
                                unapplied == null ? null : unapplied.retryAt(),
                                false));
            }
        }
        return List.copyOf(failures.values());
    }
}
