package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.EventQuery;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.mock.state.MockTransaction;
import io.sorobanrelay.platform.common.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;

/** The ledgers behind a mock RPC. It starts empty, and closes a ledger only when told to. */
public final class MockChain {
    public static final int RETENTION_LEDGERS = 120_960;

    private static final int MAX_TRANSACTION = (1 << 20) - 2;

    private final Network network;
    private final Clock clock;
    private final NavigableMap<EventId, Placed> events = new TreeMap<>();
    private final MockStorage storage = new MockStorage();
    private final Map<Long, List<MockTransaction>> calls = new HashMap<>();
    private final Map<Long, Long> closeTimes = new HashMap<>();
    private boolean hasDiagnostics = true;
    private long tip = 1;
    private int retention = RETENTION_LEDGERS;
    private Instant tipClosedAt;
    private boolean tipLooksFresh;
    private int protocol = Network.PROTOCOL;
    private Duration pace = Duration.ofSeconds(5);

    /** Makes its ledgers' hashes differ from those of any other chain, and of itself before a reset. */
    private UUID genesis = UUID.randomUUID();

    /** An event in a ledger. */
    public record Placed(EventId id, Instant closedAt, MockEvent event) {
        public String txHash() {
            return event.txHash() != null ? event.txHash() : DigestUtils.sha256Hex(Long.toString(id.operation()));
        }
    }

    /** What one getEvents call finds, all as of one moment. */
    record Scan(List<Placed> events, EventId cursor, ObjectNode window) {}

    public MockChain(Network network, Clock clock) {
        this.network = network;
        this.clock = clock;
        this.tipClosedAt = clock.instant();
    }

    public MockStorage storage() {
        return storage;
    }

    public Network network() {
        return network;
    }

    public synchronized LedgerWindow window() {
        return new LedgerWindow(Math.max(1, tip - retention), tip);
    }

    public synchronized int size() {
        return events.size();
    }

    synchronized Optional<Long> ledgerOf(String txHash) {
        return events.values().stream()
                .filter(event -> event.txHash().equalsIgnoreCase(txHash))
                .map(event -> event.id().ledger())
                .findFirst()
                .or(() -> calls.keySet().stream()
                        .filter(ledger -> callsIn(ledger).stream()
                                .anyMatch(call -> call.hash().equalsIgnoreCase(txHash)))
                        .findFirst());
    }

    synchronized List<MockTransaction> callsIn(long ledger) {
        return calls.getOrDefault(ledger, List.of());
    }

    /** In seconds. A ledger that was passed over has no time of its own. */
    synchronized long closedAt(long ledger) {
        return closeTimes.getOrDefault(ledger, 0L);
    }

    synchronized boolean hasDiagnostics() {
        return hasDiagnostics;
    }

    /** Whether its ledgers are served with the diagnostics that show nested calls. */
    public synchronized void diagnose(boolean on) {
        hasDiagnostics = on;
    }

    /** Closes the next ledger, with one transaction for each event and then one for each call. */
    public synchronized List<MockTransaction> call(String source, List<MockCall> made, List<MockEvent> emitted) {
        return call(tip + 1, source, made, emitted);
    }

    /** The same for a later ledger. */
    public synchronized List<MockTransaction> call(
            long ledger, String source, List<MockCall> made, List<MockEvent> emitted) {
        close(ledger, emitted);
        return alsoCall(source, made);
    }

    /** Gives these calls to the ledger that has just closed. Hold the chain's lock over both, so that nobody reads it without them. */
    public synchronized List<MockTransaction> alsoCall(String source, List<MockCall> made) {
        List<MockTransaction> run = new ArrayList<>();
        for (MockCall call : made) {
            storage.deployEmpty(call.contractId());
            run.add(MockTransaction.run(source, call, network, storage.entries(), tip, run.size()));
        }
        calls.put(tip, run);
        return run;
    }

    synchronized List<Placed> eventsIn(long ledger) {
        return events.subMap(EventId.endOf(ledger - 1), EventId.endOf(ledger)).values().stream()
                .filter(this::isServed)
                .toList();
    }

    /** An RPC that cannot mark the events of a failed call gives none of them but its fee. */
    private boolean isServed(Placed placed) {
        return placed.event().inSuccessfulCall() || placed.event().isFeeOfAFailure() || marksFailedCalls();
    }

    synchronized boolean marksFailedCalls() {
        return protocol < 30;
    }

    synchronized int protocol() {
        return protocol;
    }

    /** Has its ledgers and its RPC speak this protocol from now on. */
    public synchronized void speak(int version) {
        protocol = version;
    }

    /** How far apart the RPC says that its ledgers closed. */
    public synchronized void pace(Duration eachLedger) {
        pace = eachLedger;
    }

    /** In seconds, counted back from the tip. */
    synchronized long closeTime(long ledger) {
        return (tipLooksFresh ? clock.instant() : tipClosedAt)
                .minus(pace.multipliedBy(tip - ledger))
                .getEpochSecond();
    }

    /** Adds the ledgers that it holds and their times, as several of the RPC's methods give them. */
    synchronized ObjectNode withWindow(ObjectNode result) {
        return result.put("latestLedger", tip)
                .put("latestLedgerCloseTime", Long.toString(closeTime(tip)))
                .put("oldestLedger", window().oldest())
                .put("oldestLedgerCloseTime", Long.toString(closeTime(window().oldest())));
    }

    synchronized byte[] hash(long ledger) {
        return DigestUtils.sha256(genesis + " " + ledger);
    }

    /** How many ledgers behind the tip can still be read. */
    public synchronized void retain(int ledgers) {
        retention = ledgers;
    }

    /** Makes the tip always read as just closed, so that a chain which stands still on purpose is not taken for a frozen node. */
    public synchronized void keepTipFresh(boolean fresh) {
        tipLooksFresh = fresh;
    }

    /** Closes the next ledger, with one transaction for each event. */
    public synchronized List<Placed> close(List<MockEvent> emitted) {
        return close(tip + 1, emitted);
    }

    /** Closes a later ledger; those in between are empty. */
    public synchronized List<Placed> close(long ledger, List<MockEvent> emitted) {
        return run(ledger, time -> emitted);
    }

    /** Closes the next ledger with calls that change contract state, so that no read sees the state without the ledger. */
    public synchronized List<Placed> run(LongFunction<List<MockEvent>> callsAtTime) {
        return run(tip + 1, callsAtTime);
    }

    public synchronized List<Placed> run(long ledger, LongFunction<List<MockEvent>> callsAtTime) {
        long time = clock.instant().getEpochSecond();
        return close(ledger, time, callsAtTime.apply(time));
    }

    /** Closes a later ledger at another time than the clock's. */
    public synchronized List<Placed> closeAt(long ledger, Instant time, List<MockEvent> emitted) {
        return close(ledger, time.getEpochSecond(), emitted);
    }

    /** The same for the next ledger. */
    public synchronized List<Placed> closeAt(Instant time, List<MockEvent> emitted) {
        return close(tip + 1, time.getEpochSecond(), emitted);
    }

    private List<Placed> close(long ledger, long time, List<MockEvent> emitted) {
        if (ledger <= tip || emitted.size() > MAX_TRANSACTION) {
            throw new IllegalArgumentException(
                    "ledger " + ledger + " cannot follow " + tip + " with " + emitted.size() + " events");
        }
        tip = ledger;
        tipClosedAt = Instant.ofEpochSecond(time);
        closeTimes.put(ledger, time);
        List<Placed> placed = new ArrayList<>();
        for (MockEvent event : emitted) {
            int operation = event.isFeeOfAFailure() ? EventId.AFTER_THE_OPERATIONS : 0;
            placed.add(new Placed(EventId.of(ledger, placed.size() + 1, operation, 0), tipClosedAt, event));
        }
        placed.forEach(event -> events.put(event.id(), event));
        emitted.forEach(event -> storage.deployEmpty(event.contractId()));
        return placed;
    }

    /** Gives the ledger that has just closed a transaction's fee, which comes before every transaction. */
    public synchronized void alsoCharge(MockEvent fee) {
        EventId id = EventId.of(tip, 0, 0, 0);
        events.put(id, new Placed(id, tipClosedAt, fee));
    }

    /** Forgets everything and starts again from the first ledger, as Testnet does a few times a year. */
    public synchronized void reset() {
        events.clear();
        calls.clear();
        closeTimes.clear();
        genesis = UUID.randomUUID();
        tip = 1;
    }

    /** Empty when the first ledger is outside the window. */
    synchronized Optional<Scan> scan(
            long firstLedger, EventId after, long lastLedger, Predicate<MockEvent> filter, int limit) {
        if (!window().contains(firstLedger)) {
            return Optional.empty();
        }
        EventId end = EventId.endOf(Math.min(Math.min(lastLedger, tip), firstLedger + EventQuery.LEDGERS_PER_SCAN - 1));
        List<Placed> found = new ArrayList<>();
        for (Placed event : events.tailMap(after, false).values()) {
            if (found.size() == limit || event.id().isAfter(end)) {
                break;
            }
            if (isServed(event) && filter.test(event.event())) {
                found.add(event);
            }
        }
        return Optional.of(
                new Scan(found, found.size() == limit ? found.get(limit - 1).id() : end, withWindow(Json.object())));
    }
}
