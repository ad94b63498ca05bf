package io.sorobanrelay.sim;

import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What happens on the chain in one run, and the definitions that follow it. */
final class Traffic implements AutoCloseable {
    static final List<String> QUIET =
            IntStream.range(0, 196).mapToObj(n -> Vals.contract("quiet" + n)).toList();

    private static final String BACKFILLED = Vals.contract("backfilled");
    static final Duration PACE = Duration.ofMillis(700);

    /** The events that the definitions which are never edited must have. */
    final List<Placed> emitted = new CopyOnWriteArrayList<>();

    final StreamHistory streams;
    final Payments payments;
    final Purse purse;
    final Vault vault;
    final Factory factory;
    final Safe safe;
    final Customers customers;
    final List<Edited> edited;

    private final Stage stage;
    private final MockChain chain;
    private final Random random;
    private final ScheduledExecutorService ledgers = Executors.newSingleThreadScheduledExecutor();
    /** Whose each event of the ledger that is closing is, if it is an edited definition's. */
    private final IdentityHashMap<MockEvent, Edited> owners = new IdentityHashMap<>();

    private Future<?> closing;
    private long claims;
    private volatile boolean quiet;

    Traffic(Stage stage, long seed) {
        this.stage = stage;
        chain = stage.world().chain;
        // The RPC's times then agree with those of the live events, and a day reaches back past the whole history.
        chain.pace(PACE);
        random = new Random(seed * 104_729);
        streams = new StreamHistory(chain, seed);
        payments = new Payments(stage);
        safe = new Safe(stage);
        customers = new Customers(stage);
        purse = new Purse(stage, seed);
        vault = new Vault(stage, seed);
        factory = new Factory(stage, seed);
        edited = List.of(purse, vault, factory, new Pools(stage, seed, factory));
        edited.forEach(Edited::write);
        stage.folder().write("backfilled.yaml", "id: " + BACKFILLED + "\nstartLedger: " + World.START);

        Instant longAgo = Instant.now().minus(Duration.ofDays(2));
        for (long ledger = World.START + 45; ledger <= Simulation.OLD; ledger += 45) {
            keep(chain.closeAt(ledger, longAgo, ofEdited(true).toList()));
        }
        for (long ledger = World.START + 1000; ledger <= World.START + 12_000; ledger += 1000) {
            keep(chain.close(
                    ledger, Stream.generate(() -> ping(BACKFILLED)).limit(1000).toList()));
        }
        for (long ledger = World.START + 13_000; ledger < World.START + 13_010; ledger++) {
            keep(chain.close(ledger, ofEdited(false).toList()));
        }
        chain.close(Simulation.LIVE, List.of());
    }

    boolean isEdited(String name) {
        return edited.stream().anyMatch(definition -> definition.answersTo(name));
    }

    private MockEvent ping(String contract) {
        return MockEvent.of(contract, "ping", List.of(), Vals.u64(random.nextInt(1_000_000)));
    }

    private Stream<MockEvent> ofEdited(boolean old) {
        List<MockEvent> events = new ArrayList<>();
        for (Edited definition : edited) {
            for (MockEvent event : definition.next(random, old)) {
                owners.put(event, definition);
                events.add(event);
            }
        }
        return events.stream();
    }

    private void keep(List<Placed> ledger) {
        List<Placed> others = new ArrayList<>();
        for (Placed one : ledger) {
            Edited owner = owners.remove(one.event());
            if (owner != null) {
                owner.emitted.add(one);
            }
            if ((owner == null && !Customers.owns(one))
                    || (purse.equals(owner) && one.id().ledger() > Simulation.LIVE)) {
                others.add(one);
            }
        }
        emitted.addAll(others);
    }

    void begin() {
        closing = ledgers.scheduleWithFixedDelay(this::closeLedger, 0, PACE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void closeLedger() {
        int burst = random.nextInt(25) == 0 ? 30 : 3;
        boolean empty = quiet;
        synchronized (chain) {
            keep(chain.run(time -> empty
                    ? List.of()
                    : join(Stream.of(
                            Stream.generate(this::claim).limit(random.nextInt(burst)),
                            streams.calls(random.nextInt(4), time).stream(),
                            payments.at(time, random),
                            safe.payment(random),
                            customers.deposits(chain.window().latest() + 1, random),
                            Stream.generate(() -> ping(QUIET.get(random.nextInt(QUIET.size()))))
                                    .limit(random.nextInt(3)),
                            ofEdited(false)))));
            if (!empty) {
                safe.call(random);
            }
        }
    }

    private MockEvent claim() {
        return World.MIMIR.claimCreated(++claims, "crypto");
    }

    private static List<MockEvent> join(Stream<Stream<MockEvent>> parts) {
        return parts.flatMap(Function.identity()).toList();
    }

    /** Closes empty ledgers until every alert that waits for time to pass is due, and then no more. */
    void end() throws ExecutionException, InterruptedException {
        quiet = true;
        ledgers.submit(() -> {}).get();
        stage.instances().until("the last alert is due", () -> payments.areAllAlertsDue(Instant.now()));
        stage.instances().untilLedgersPass(0);
        closing.cancel(false);
        ledgers.submit(() -> {}).get();
    }

    /** After the end, closes a ledger with something for every model. */
    void closeOneMore() {
        synchronized (chain) {
            keep(chain.run(time -> join(Stream.of(
                    Stream.of(claim(), streams.contract.create(StreamHistory.entry(9, 0, 0, 9), true)),
                    Stream.of(payments.pay(time, 0, 100)),
                    ofEdited(false)))));
            safe.call(random);
        }
    }

    @Override
    public void close() {
        customers.close();
        ledgers.shutdownNow();
    }
}
