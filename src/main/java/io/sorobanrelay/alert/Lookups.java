package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.stellar.sdk.xdr.SCVal;

/**
 * Finds the facts that templates show about their events' subjects: in batches, remembered for a while, and under one
 * deadline. What cannot be found is left out of the message.
 */
public final class Lookups {
    private static final Logger LOG = LoggerFactory.getLogger(Lookups.class);
    private static final Duration DEADLINE = Duration.ofMillis(1900);
    private static final Duration KEPT = Duration.ofMinutes(10);
    /** Limits the cache, and separately limits the results for one page's messages. */
    private static final int MAX_BYTES = RpcTransport.MAX_REPLY_BYTES;

    private static final int OPENINGS_AT_ONCE = 50;

    private final ContractReader chain;
    private final Openings stored;
    private final Function<Set<String>, Map<String, Token>> tokens;
    private final Ops ops;
    private final Cache<Key, Map<String, ScVal>> known;

    /** A query can outlive the deadline, and delivery reads through the same pool. */
    private final Lock querying = new ReentrantLock();

    /** With the whole look-up, since two definitions can give one name different meanings, and so can an edit. */
    private record Key(String contractId, Lookup lookup, String subject) {}

    /** @param tokens gives those that are known, or that answer at once */
    public Lookups(ContractReader chain, Openings stored, Function<Set<String>, Map<String, Token>> tokens, Ops ops) {
        this.tokens = tokens;
        this.chain = chain;
        this.stored = stored;
        this.ops = ops;
        this.known = Caffeine.newBuilder()
                .ticker(() -> ops.moment().nanos())
                .executor(Runnable::run)
                .expireAfterWrite(KEPT)
                .maximumWeight(MAX_BYTES)
                .<Key, Map<String, ScVal>>weigher((key, facts) -> bytes(facts))
                .build();
    }

    private static int bytes(Map<String, ScVal> facts) {
        return 300
                + facts.values().stream()
                        .mapToInt(value -> 2 * ScJson.text(value).length())
                        .sum();
    }

    /** What each of one contract's events may show. The opening events are sought among {@code nearby} first. */
    public Function<DecodedEvent, Map<String, ScVal>> find(
            Alerting alerting, List<DecodedEvent> events, List<DecodedEvent> nearby, long startedNanos) {
        Map<Key, Map<String, ScVal>> found = new ConcurrentHashMap<>();
        Map<Lookup, Map<String, ScVal>> missing = new HashMap<>();
        for (DecodedEvent event : events) {
            for (Lookup lookup : lookups(alerting, event)) {
                Key key = key(lookup, event);
                Map<String, ScVal> cached = known.getIfPresent(key);
                if (cached != null) {
                    found.put(key, cached);
                } else {
                    missing.computeIfAbsent(lookup, any -> new LinkedHashMap<>())
                            .put(key.subject(), event.subjectValue());
                }
            }
        }
        if (!missing.isEmpty()) {
            Search search = new Search(events.get(0).raw().contractId(), alerting, nearby, found);
            withinDeadline(startedNanos, () -> missing.forEach((lookup, subjects) -> fetch(search, lookup, subjects)));
        }
        Function<DecodedEvent, Map<String, ScVal>> lookedUp = event -> {
            Map<String, ScVal> facts = new HashMap<>();
            lookups(alerting, event).forEach(lookup -> facts.putAll(found.getOrDefault(key(lookup, event), Map.of())));
            return facts;
        };
        Map<String, Token> units = tokens.apply(events.stream()
                .flatMap(event -> ShownTokens.of(event, lookedUp.apply(event)).values().stream())
                .collect(Collectors.toSet()));
        return units.isEmpty() ? lookedUp : event -> ShownTokens.added(event, lookedUp.apply(event), units);
    }

    private static List<Lookup> lookups(Alerting alerting, DecodedEvent event) {
        return event.subject() == null ? List.of() : alerting.lookups(event);
    }

    private static Key key(Lookup lookup, DecodedEvent event) {
        return new Key(event.raw().contractId(), lookup, String.valueOf(event.subject()));
    }

    private void withinDeadline(long startedNanos, Runnable work) {
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        Host.daemons("look-up").newThread(task).start();
        try {
            task.get(DEADLINE.toNanos() - (System.nanoTime() - startedNanos), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            String why = e instanceof TimeoutException ? "no answer within two seconds" : ops.describe(e);
            ops.warnSampled(LOG, "lookup", "messages go without their look-ups: " + why);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            task.cancel(true);
        }
    }

    private record Search(
            String contractId, Alerting alerting, List<DecodedEvent> nearby, Map<Key, Map<String, ScVal>> found) {}

    private void fetch(Search search, Lookup lookup, Map<String, ScVal> subjects) {
        String contractId = search.contractId();
        AtomicLong room = new AtomicLong(MAX_BYTES);
        BiConsumer<String, Map<String, ScVal>> keep = (subject, facts) -> {
            Key key = new Key(contractId, lookup, subject);
            if (subjects.containsKey(subject) && search.found().putIfAbsent(key, facts) == null) {
                known.put(key, facts);
                if (room.addAndGet(-bytes(facts)) < 0) {
                    throw new IllegalStateException("one page's are over " + MAX_BYTES + " bytes");
                }
            }
        };
        List<String> all = List.copyOf(subjects.keySet());
        int atOnce = lookup.origin() instanceof Lookup.StorageEntry ? ContractReader.MAX_KEYS : OPENINGS_AT_ONCE;
        for (List<String> batch : Lists.batches(all, atOnce)) {
            if (lookup.origin() instanceof Lookup.StorageEntry storage) {
                Map<String, SCVal> keys = new LinkedHashMap<>();
                batch.forEach(
                        one -> storage.keyFor(requireNonNull(subjects.get(one))).ifPresent(key -> keys.put(one, key)));
                readEntries(contractId, keys)
                        .forEach((subject, xdr) -> keep.accept(subject, facts(lookup, storage, xdr)));
            } else if (lookup.origin() instanceof Lookup.OpeningEvent opening) {
                Alerting alerting = search.alerting();
                takeOpenings(
                        lookup,
                        inTurn(() -> stored.first(
                                alerting.schema(), alerting.watchKey(), contractId, opening.event(), batch)),
                        keep);
            }
        }
        takeOpenings(lookup, search.nearby(), keep);
    }

    private List<DecodedEvent> inTurn(Supplier<List<DecodedEvent>> query) {
        try {
            querying.lockInterruptibly();
        } catch (InterruptedException pastTheDeadline) {
            throw new CancellationException();
        }
        try {
            return query.get();
        } finally {
            querying.unlock();
        }
    }

    private static void takeOpenings(
            Lookup lookup, List<DecodedEvent> events, BiConsumer<String, Map<String, ScVal>> keep) {
        for (DecodedEvent event : events) {
            if (lookup.origin() instanceof Lookup.OpeningEvent opening
                    && opening.event().equals(event.name())
                    && !event.isUndone()
                    && event.reading() instanceof DecodedEvent.Matched matched) {
                keep.accept(String.valueOf(event.subject()), lookup.pick(matched.fields()::get));
            }
        }
    }

    /** By subject, those that the contract has. */
    private Map<String, String> readEntries(String contractId, Map<String, SCVal> keys) {
        List<String> asked = List.copyOf(keys.keySet());
        Map<String, String> entries = new HashMap<>();
        if (!asked.isEmpty()) {
            Map<Integer, String> found =
                    chain.entries(contractId, List.copyOf(keys.values())).found();
            found.forEach((index, xdr) -> entries.put(asked.get(index), xdr));
        }
        return entries;
    }

    private static Map<String, ScVal> facts(Lookup lookup, Lookup.StorageEntry storage, String xdr) {
        try {
            ScVal entry = XdrReader.readContractData(xdr);
            return storage.mayShow(entry)
                    ? lookup.pick(name -> entry instanceof ScMap map ? map.get(name) : entry)
                    : Map.of();
        } catch (XdrException e) {
            return Map.of();
        }
    }
}
