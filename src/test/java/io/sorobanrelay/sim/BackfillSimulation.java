package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One seed: a leader follows a market's tip, while {@code relay backfill} processes read its past from a lake that fails. They are
 * killed and frozen at their worst moments, and so is the leader.
 */
final class BackfillSimulation implements AutoCloseable {
    private static final int READERS = 2;
    /** A stretch for each lane of each reader, several times over. */
    private static final int PAST_LEDGERS = 40_000;

    final Map<String, Integer> dealt = new ConcurrentHashMap<>();
    final Market market;
    private final World world;
    private final Internals internals;
    private final Receiver sink = new Receiver();
    private final LakeServer lake;
    private final List<JarProcess> readers = new ArrayList<>();
    private final List<Long> news = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService ledgers = Executors.newSingleThreadScheduledExecutor();
    /** Each file takes one, so that the reading outlasts the blows however fast the machine is. */
    private final Semaphore files = new Semaphore(0);

    private final Random random;
    private final List<String> flags;
    private JarProcess leader;
    private final Api api = new Api(() -> List.of(leader.url()));

    BackfillSimulation(Path dir, long seed, EmbeddedPostgres postgres, List<String> flags) {
        this.flags = Stream.concat(flags.stream(), Stream.of("-Djava.io.tmpdir=" + dir))
                .toList();
        random = new Random(seed * 6151);
        world = new World(dir, Dialect.SQLITE, Clock.systemUTC());
        internals = new Internals(world);
        market = new Market(world.chain, seed);
        market.trade(PAST_LEDGERS / 10, 10);
        world.chain.close(world.chain.window().latest() + 1000, List.of());
        world.chain.retain(900);
        market.retirePools();
        Market.define(world, World.START);
        world.write("contracts/coin.yaml", Market.coin(World.START) + "\nsink: {webhook: '" + sink.url() + "'}");
        MockLake sound = new MockLake(world.chain, 100, 16);
        Random weather = new Random(seed);
        lake = new LakeServer(name -> sound.file(name)
                .map(file -> isFirstTry(name) && weather.nextInt(40) == 0
                        ? deal("lake file cut short", Arrays.copyOf(file, file.length / 2))
                        : file));
        lake.status = name -> {
            if (name.contains(".xdr.")) {
                files.acquireUninterruptibly();
            }
            return isFirstTry(name) && weather.nextInt(20) == 0 ? deal("lake 503", 503) : 200;
        };
        world.set(
                "DATABASE_URL=" + TestPostgres.newDatabase(postgres),
                "WEBHOOK_SECRET=" + Receiver.SECRET,
                "HISTORY_TIMEOUT_MS=180000",
                "HISTORY_URL=" + (random.nextBoolean() ? lake.url() : ""));
    }

    private boolean isFirstTry(String name) {
        return name.contains(".xdr.") && lake.asked.get(name) == 1;
    }

    private <T> T deal(String kind, T result) {
        dealt.merge(kind, 1, Integer::sum);
        return result;
    }

    private JarProcess launch(String command) throws IOException {
        Map<String, String> env = new HashMap<>(world.env);
        if (command.equals("backfill")) {
            env.putAll(Map.of("HISTORY_URL", lake.url(), "BOT_TOKEN", ""));
            env.merge("DATABASE_URL", "&application_name=" + command, String::concat);
        }
        return JarProcess.java(world.dir, env, flags, command);
    }

    void run() throws Exception {
        leader = launch("run");
        until("the leader lists what is missing", () -> missing() > 0 && api.hasSeenATipAfter(0));
        Future<?> closing =
                ledgers.scheduleWithFixedDelay(() -> news.addAll(market.trade(1, 1)), 0, 500, TimeUnit.MILLISECONDS);
        for (int i = 0; i < READERS; i++) {
            readers.add(launch("backfill"));
        }
        List<String> plan = new ArrayList<>(List.of(
                "kill -9 of a backfill",
                "kill -9 of a backfill in a commit",
                "SIGSTOP of a backfill",
                "SIGSTOP of a backfill in a commit",
                "kill -9 of its leader"));
        Collections.shuffle(plan, random);
        for (String blow : plan) {
            long left = missing();
            until("reading goes on", () -> {
                files.release(1);
                return missing() < left;
            });
            if (blow.contains("leader")) {
                leader.close();
                leader = launch("run");
            } else {
                strike(blow);
            }
            deal(blow, true);
        }
        assertThat(missing()).as("ledgers left after the last blow").isPositive();
        files.release(1_000_000);
        for (JarProcess reader : readers) {
            until("a backfill ends", () -> !reader.isAlive());
            assertThat(reader.exitCode()).as(reader.err()).isZero();
        }
        closing.cancel(false);
        ledgers.submit(() -> {}).get();
        String tip = EventId.endOf(world.chain.window().latest()).toString();
        until(
                "everything is delivered",
                () -> api.contracts().stream()
                                .allMatch(contract ->
                                        contract.path("cursor").asText().equals(tip))
                        && api.sinksHaveEverything()
                        && internals.hasNoMail()
                        && Stream.of("pools/sums", "coin/received")
                                .allMatch(table -> api.get("/tables/" + table)
                                        .path("state")
                                        .asText()
                                        .equals("live")));
    }

    private void strike(String blow) throws IOException {
        boolean kills = blow.startsWith("kill");
        Consumer<JarProcess> hit = reader -> reader.signal(kills ? "KILL" : "STOP");
        // Which of them holds the control row cannot be told from outside, so in a commit all are hit.
        List<JarProcess> struck =
                List.copyOf(blow.endsWith("commit") ? readers : List.of(readers.get(random.nextInt(READERS))));
        if (blow.endsWith("commit")) {
            internals.whileCommitsWait(() -> {
                until("a backfill waits in its transaction", () -> {
                    files.release(1);
                    return internals.waitsToCommit("backfill");
                });
                struck.forEach(hit);
            });
        } else {
            files.release(10);
            LockSupport.parkNanos(random.nextInt(200_000_000));
            struck.forEach(hit);
        }
        if (kills) {
            for (JarProcess reader : struck) {
                reader.close();
                readers.set(readers.indexOf(reader), launch("backfill"));
            }
            return;
        }
        long tip = world.chain.window().latest();
        until("its claims run out, while the tip is followed", () -> api.hasSeenATipAfter(tip + 22));
        struck.forEach(reader -> reader.signal("CONT"));
    }

    private long missing() {
        return api.contracts().stream()
                .flatMap(contract -> contract.path("missing").valueStream())
                .flatMapToLong(range -> LongStream.rangeClosed(
                        range.path("from").asLong(), range.path("to").asLong()))
                .distinct()
                .count();
    }

    private void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(200))
                .ignoreException(Api.Unavailable.class)
                .failFast("the leader exited", () -> !leader.isAlive())
                .until(condition);
    }

    /** After the run, closes a ledger that the relay cannot read. */
    void loseALedger() {
        world.rpc.intercept((method, params, exchange) -> {
            LoopbackServer.reply(exchange, 503, "");
            return true;
        });
        news.addAll(market.trade(1, 1));
    }

    /** Empty when nothing was lost, doubled or wrongly announced. */
    List<String> faults() {
        Checks checks = new Checks();
        checks.stored("events", api.events(""), market.emitted);
        checks.same("pools table", api.column("pools", "sums", "pool", "total"), market.sums);
        List<MockChain.Placed> transfers = market.emitted.stream()
                .filter(one -> one.event().contractId().equals(Market.TOKEN))
                .toList();
        String payee = ScEncoder.base64(Vals.address(Market.PAYEE));
        long paid = transfers.stream()
                .filter(one -> one.event().topics().contains(payee))
                .count();
        checks.that(
                world.count("coin_received where holder = '" + Market.PAYEE + "' and cast(times as bigint) = " + paid)
                                == 1
                        && world.count("purse_transfer") == paid,
                "views: the payee's transfers differ");
        checks.same("chat", world.claims().stream().distinct().toList(), news);
        List<String> sunk = sink.calls.stream()
                .map(call -> call.event().path("id").asText())
                .toList();
        checks.same(
                "sink",
                sunk.stream().distinct().toList(),
                transfers.stream().map(one -> one.id().toString()).toList());
        // One leader was killed, with one send in hand at most.
        checks.repeats("sink", sunk.stream().map(List::of).toList(), 1);
        return checks.faults;
    }

    @Override
    public void close() {
        ledgers.shutdownNow();
        files.release(1_000_000);
        Stream.concat(readers.stream(), Stream.ofNullable(leader)).forEach(JarProcess::close);
        lake.close();
        sink.close();
        world.close();
    }
}
