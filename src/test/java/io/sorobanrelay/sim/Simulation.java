package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed: the packaged jar follows 200 contracts, Mimir's and streams among them, and backfills one. It has two chats, a webhook, named alerts, a sink and a reader, and everything around it fails. */
final class Simulation implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final String BACKFILLED = Vals.contract("backfilled");
    private static final List<String> QUIET =
            IntStream.range(0, 196).mapToObj(n -> Vals.contract("quiet" + n)).toList();

    /** Where the history ends. Only what comes after it is announced. */
    static final long LIVE = World.START + 30_000;

    final Weather weather;
    final List<Duration> takeovers = new ArrayList<>();
    final World world;
    final Audience audience;

    private final Receiver receiver = new Receiver();
    private final List<JarProcess> instances = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService ledgers = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong claims = new AtomicLong();
    private final Random random;
    private final Random chainRandom;
    private final Layout layout;
    private final List<String> flags;
    private final SteppedClock clock;

    enum Layout {
        SQLITE,
        POSTGRESQL,
        REPLICAS
    }

    /** @param postgres a server that nothing else uses, since it is crashed */
    Simulation(Path dir, long seed, Supplier<EmbeddedPostgres> postgres, List<String> flags) {
        this.flags = flags;
        random = new Random(seed * 7919);
        chainRandom = new Random(seed * 104_729);
        layout = List.of(Layout.values()).get((int) (seed % 3));
        world = new World(dir, Dialect.SQLITE, Clock.systemUTC());
        world.set(
                "DATABASE_URL=" + (layout == Layout.SQLITE ? "" : TestPostgres.newDatabase(postgres.get())),
                "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                "TELEGRAM_STREAM_CHAT_ID=" + Audience.STREAM_CHAT,
                "WEBHOOK_URL=" + receiver.url(),
                "WEBHOOK_SECRET=" + Receiver.SECRET,
                "INDEXER_START_LEDGER=" + LIVE,
                "WATCH_CONTRACT_IDS=" + String.join(",", QUIET),
                "CONTRACTS_DIR="
                        + world.write(
                                        "contracts/backfilled.yaml",
                                        "id: " + BACKFILLED + "\nstartLedger: " + World.START)
                                .getParent(),
                "START_LOOKBACK_LEDGERS=5000",
                "INDEXER_BACKOFF_MAX_MS=1000",
                "STARTUP_HEALTH_RETRY_MS=100",
                "RPC_TIMEOUT_MS=3000",
                "TELEGRAM_SEND_TIMEOUT_MS=5000",
                "EVENT_DEDUP_WINDOW=" + (random.nextBoolean() ? 0 : 256));
        weather = new Weather(world, receiver, seed * 31);
        audience = new Audience(
                world,
                receiver,
                new StreamHistory(world.chain, seed),
                new CopyOnWriteArrayList<>(),
                new Payments(),
                new Onlooker(world),
                weather);
        world.write("contracts/payments.yaml", Payments.definition(receiver));
        clock = new SteppedClock(dir.resolve("clock"));
        for (long ledger = World.START + 1000; ledger <= World.START + 12_000; ledger += 1000) {
            audience.emitted()
                    .addAll(world.chain.close(
                            ledger,
                            Stream.generate(() -> ping(BACKFILLED)).limit(1000).toList()));
        }
        world.chain.close(LIVE, List.of());
    }

    private MockEvent ping(String contract) {
        return MockEvent.of(contract, "ping", List.of(), Vals.u64(chainRandom.nextInt(1_000_000)));
    }

    /** Gives the address of a live instance, once everything has been delivered. */
    String run(int kills) throws Exception {
        Future<?> closing = ledgers.scheduleWithFixedDelay(this::closeLedger, 0, 700, TimeUnit.MILLISECONDS);
        until("the first payment", audience.payments()::hasBegun);
        launch();
        if (layout == Layout.REPLICAS) {
            launch();
        }
        audience.onlooker()
                .follow(() -> instances.stream()
                        .filter(instance -> instance.out().contains("listening on"))
                        .map(JarProcess::url)
                        .toList());
        List<String> plan = new ArrayList<>(Collections.nCopies(kills, "kill"));
        if (kills > 0) {
            plan.addAll(List.of("database", "clock"));
            plan.addAll(layout == Layout.REPLICAS ? List.of("freeze", "slow commit") : List.of());
        }
        Collections.shuffle(plan, random);
        for (String blow : plan) {
            JarProcess leader = awaitLeader();
            awaitMoment(random.nextBoolean() ? weather.pageServed : weather.messageArrived);
            weather.dealt.merge(
                    switch (blow) {
                        case "kill" -> kill(leader);
                        case "freeze" -> freeze(leader);
                        case "clock" -> stepClock(leader);
                        case "slow commit" -> slowCommit();
                        default -> upsetDatabase();
                    },
                    1,
                    Integer::sum);
        }
        awaitLeader();
        awaitMoment(weather.messageArrived);
        closing.cancel(false);
        ledgers.submit(() -> {}).get();
        weather.calm = true;
        String tip = EventId.endOf(world.chain.window().latest()).toString();
        until(
                "everything is delivered",
                () -> world.count("contracts where rpc_cursor = '" + tip + "'") == QUIET.size() + 5
                        && world.count("stream_mirrors where walk_asked > 0") == 0
                        && audience.payments().isOver(world)
                        && audience.onlooker().isOver(audience.emitted())
                        && world.count("outbox") + world.count("failed_events") == 0);
        return awaitLeader().url();
    }

    private void closeLedger() {
        int burst = chainRandom.nextInt(25) == 0 ? 30 : 3;
        audience.emitted()
                .addAll(world.chain.run(time -> Stream.of(
                                Stream.generate(() -> World.MIMIR.claimCreated(claims.incrementAndGet(), "crypto"))
                                        .limit(chainRandom.nextInt(burst)),
                                audience.history().calls(chainRandom.nextInt(4), time).stream(),
                                audience.payments().at(time, chainRandom),
                                Stream.generate(() -> ping(QUIET.get(chainRandom.nextInt(QUIET.size()))))
                                        .limit(chainRandom.nextInt(3)))
                        .flatMap(events -> events)
                        .toList()));
    }

    private void launch() throws IOException {
        Map<String, String> env = new HashMap<>(world.env);
        env.putAll(clock.environment());
        if (layout == Layout.REPLICAS) {
            env.put("DATA_DIR", Files.createTempDirectory(world.dir, "data").toString());
        }
        List<String> all = new ArrayList<>(flags);
        // A killed process leaves SQLite's native library in its temporary folder.
        all.add("-Djava.io.tmpdir=" + world.dir);
        instances.add(JarProcess.java(world.dir, env, all, "run"));
    }

    private void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(100))
                .ignoreException(StoreException.class)
                .failFast(
                        "an instance exited",
                        () -> assertThat(instances)
                                .allSatisfy(instance -> assertThat(instance.isAlive())
                                        .as(instance.err())
                                        .isTrue()))
                .until(condition);
    }

    private static boolean leads(JarProcess instance) {
        return instance.out().lastIndexOf("\"following ") > instance.out().lastIndexOf("no longer leads");
    }

    private JarProcess awaitLeader() {
        AtomicReference<List<JarProcess>> leaders = new AtomicReference<>();
        until("one instance leads", () -> {
            leaders.set(instances.stream().filter(Simulation::leads).toList());
            return leaders.get().size() == 1;
        });
        return leaders.get().get(0);
    }

    /** The next page or message, or a few milliseconds after it. */
    private void awaitMoment(Semaphore moments) throws InterruptedException {
        moments.drainPermits();
        assertThat(moments.tryAcquire(1 + random.nextInt(2), PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("work goes on")
                .isTrue();
        LockSupport.parkNanos(random.nextInt(3) == 0 ? 0 : random.nextInt(150_000_000));
    }

    private String kill(JarProcess leader) throws IOException {
        leader.close();
        instances.remove(leader);
        launch();
        return "kill -9";
    }

    private String freeze(JarProcess leader) {
        untilTheStandbyIsUp();
        weather.calm = true;
        boolean midTransaction = random.nextBoolean();
        if (midTransaction) {
            whileAPageWaits(() -> leader.signal("STOP"));
        } else {
            leader.signal("STOP");
        }
        long frozenAt = System.nanoTime();
        untilALaterLedgerIsRead();
        takeovers.add(Duration.ofNanos(System.nanoTime() - frozenAt));
        leader.signal("CONT");
        weather.calm = false;
        return midTransaction ? "SIGSTOP in a transaction" : "SIGSTOP";
    }

    private void untilALaterLedgerIsRead() {
        long tip = world.chain.window().latest();
        until("a later ledger is read", () -> world.count("contracts where chain_ledger > " + tip) > 0);
    }

    private void untilLedgersPass(int count) {
        long tip = world.chain.window().latest();
        until("ledgers pass", () -> world.chain.window().latest() > tip + count);
    }

    private void whileAPageWaits(Runnable action) {
        world.database().transaction(sql -> {
            sql.write(Query.of("lock table contracts in exclusive mode"));
            until(
                    "a page waits in its transaction",
                    () -> world.count("pg_locks where not granted and relation = 'contracts'::regclass") > 0);
            action.run();
            return true;
        });
    }

    /** For twice the lease's term, with a standby that would gladly take over. */
    private String slowCommit() {
        untilTheStandbyIsUp();
        untilALaterLedgerIsRead();
        AtomicLong epoch = new AtomicLong();
        whileAPageWaits(() -> {
            epoch.set(audience.epoch());
            untilLedgersPass(17);
        });
        untilALaterLedgerIsRead();
        assertThat(audience.epoch()).as("the epoch after a slow commit").isEqualTo(epoch.get());
        return "slow commit";
    }

    private void untilTheStandbyIsUp() {
        until(
                "the standby is up",
                () -> instances.stream()
                        .allMatch(instance -> instance.out().matches("(?s).*(standing by|\"following ).*")));
    }

    /** The process that saw the step must itself go on reading and sending. */
    private String stepClock(JarProcess leader) throws IOException, InterruptedException {
        int hoursOff = random.nextInt(4) == 0 ? 1 : -1;
        clock.set(hoursOff);
        until("the leader sees the step", () -> {
            String now = World.json(
                            world.request("GET", leader.url() + "/livez").body())
                    .path("checkedAt")
                    .asText();
            return Duration.between(Instant.now(), Instant.parse(now)).abs().toMinutes() > 50;
        });
        untilLedgersPass(3);
        untilALaterLedgerIsRead();
        awaitMoment(weather.messageArrived);
        return hoursOff < 0 ? "clock set back" : "clock set forward";
    }

    private String upsetDatabase() {
        if (layout == Layout.SQLITE) {
            world.database().transaction(sql -> {
                untilLedgersPass(4);
                return true;
            });
            return "SQLite locked";
        }
        // An instance that cannot reach its database at start-up exits, by design.
        until(
                "every instance has started",
                () -> instances.stream().allMatch(instance -> instance.out().contains("listening on")));
        // When one backend is killed, the server drops every session and recovers from its log.
        ProcessHandle.of(world.rows("select pg_backend_pid() as pid").get(0).number("pid"))
                .orElseThrow()
                .destroyForcibly();
        until(
                "the server has restarted",
                () -> world.count(
                                "pg_stat_activity where backend_type = 'checkpointer' and backend_start > (select installed_on from flyway_schema_history where version = '1')")
                        == 1);
        return "PostgreSQL crash";
    }

    @Override
    public void close() {
        ledgers.shutdownNow();
        audience.onlooker().close();
        instances.forEach(JarProcess::close);
        receiver.close();
        world.close();
    }
}
