package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Broker;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How fast messages leave, from the first to the last. Each must arrive once, and in order. */
record Deliveries(World world, Figures figures) {
    private static final String CONTRACT = Vals.contract("pays");
    private static final String HEAD = "id: " + CONTRACT + "\nstartLedger: " + World.START
            + "\nevents: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}, subject: who}}\n";
    private static final int POSTED = 30_000;
    private static final int SUNK = 200_000;

    private Pages pages(int events) throws IOException {
        Pages pages = new Pages(CONTRACT, events);
        AtomicInteger who = new AtomicInteger();
        pages.add(
                events,
                time -> new Pages.Made(new AlertModel.Pay(0, who.getAndIncrement(), 1).event(CONTRACT)),
                Writer.nullWriter());
        var unused = pages.serve(world, Duration.ZERO);
        return pages;
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(50))
                .until(condition);
    }

    private static void requireInOrder(Stream<String> bodies, int count) {
        assertThat(bodies.map(body -> World.json(body).at("/fields/who").asLong())
                        .toList())
                .isEqualTo(World.ids(0, count - 1));
    }

    /** Starts a service of some release. */
    interface Start {
        JarProcess in(World world) throws IOException;
    }

    /** Gives how many arrive in a second. They go through the outbox, so each is recorded as sent before the next leaves. */
    double webhooks(Start start) throws Exception {
        pages(POSTED).close(world, POSTED);
        try (PlainReceiver receiver = new PlainReceiver()) {
            world.set(
                    "START_LOOKBACK_LEDGERS=1000",
                    "WEBHOOK_URL=" + receiver.url(),
                    "WEBHOOK_SECRET=" + Receiver.SECRET);
            world.write("contracts/pays.yaml", HEAD);
            try (JarProcess relay = start.in(world)) {
                relay.awaitOut("following");
                until(() -> receiver.bodies.size() >= POSTED);
                relay.terminate();
                assertThat(relay.exitCode()).isZero();
                requireInOrder(receiver.bodies.stream(), POSTED);
                return POSTED / receiver.seconds();
            }
        }
    }

    /** What the disk allows, since each webhook takes one. */
    double commits() {
        int count = 3000;
        long start = System.nanoTime();
        IntStream.range(0, count).forEach(i -> world.database().write(ControlTable.countPruning()));
        return count * 1e9 / (double) (System.nanoTime() - start);
    }

    void kafka() throws Exception {
        pages(SUNK).close(world, SUNK);
        world.write("contracts/pays.yaml", HEAD);
        try (Broker broker = new Broker(world.dir.resolve("kafka"));
                JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            relay.awaitOut("caught up");
            world.write(
                    "contracts/pays.yaml", HEAD + "sink: {kafka: {brokers: '" + broker.address() + "', topic: all}}");
            until(() -> world.count("readers where kind = 'SINK'") == 1);
            long start = System.nanoTime();
            until(() -> world.count("readers where kind = 'SINK' and seq = " + SUNK) == 1);
            figures.add(
                    world.database().dialect() + ", events a second into a new Kafka sink",
                    SUNK * 1e9 / (double) (System.nanoTime() - start));
            requireInOrder(broker.records("all").stream().map(record -> record.value()), SUNK);
        }
    }
}
