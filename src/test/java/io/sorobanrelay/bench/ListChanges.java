package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Ten changes a second to a managed list: while it is short and nothing is stored, and again when it is long and a million events are. */
final class ListChanges {
    private static final int CHANGES = 300;
    private static final int IN_A_SECOND = 10;
    private static final int ADDRESSES = 99_000;
    private static final int EVENTS = 1_000_000;
    private static final int IN_A_LEDGER = 5000;
    private static final String TOKEN = Vals.contract("token");
    private static final String[] AS_OPERATOR = {"Authorization", "Bearer the-operators-token"};

    private final World world;
    private final Receiver receiver;
    private final JarProcess relay;
    private final Map<Long, Long> heardAt = new ConcurrentHashMap<>();
    private long made;

    private ListChanges(World world, Receiver receiver, JarProcess relay) {
        this.world = world;
        this.receiver = receiver;
        this.relay = relay;
        receiver.status = call -> {
            heardAt.putIfAbsent(call.event().at("/fields/amount").asLong(), System.nanoTime());
            return 204;
        };
    }

    static void measure(World world, String label) throws Exception {
        try (Receiver receiver = new Receiver()) {
            world.withoutMimir();
            world.set(
                    "BOT_TOKEN=",
                    "OPS_TOKEN=the-operators-token",
                    "WEBHOOK_URL=" + receiver.url(),
                    "WEBHOOK_SECRET=" + Receiver.SECRET);
            world.write("contracts/customers.yaml", """
                    lists: {customers: managed}
                    wallets: customers
                    tokens: {%s: {decimals: 0, symbol: OWN}}
                    tables: {sums: {event: transfer, when: {direction: in}, key: {who: to, asset: asset}, add: {total: amount}}}
                    alerts: {deposit: {when: {amount: {above: 1}}}}
                    """.formatted(TOKEN));
            try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
                relay.awaitOut("following");
                ListChanges changes = new ListChanges(world, receiver, relay);
                changes.play(label + ", a short list and no events");
                changes.store();
                changes.play(label + ", a short list and a million events");
                changes.lengthen();
                changes.play(label + ", 99,000 addresses and a million events");
            }
        }
    }

    private static MockEvent deposit(long customer, long amount) {
        return MockEvent.of(
                TOKEN,
                "transfer",
                List.of(Vals.address(Calls.SENDER), Vals.address(Vals.account("customer" + customer))),
                Vals.i128(amount));
    }

    private void store() {
        List<MockEvent> ledger = IntStream.range(0, IN_A_LEDGER)
                .mapToObj(n -> deposit(2 + n % CHANGES, 1))
                .toList();
        IntStream.range(0, EVENTS / IN_A_LEDGER).forEach(n -> world.chain.close(ledger));
        await().atMost(Duration.ofMinutes(10))
                .until(() -> world.count("readers where kind = 'SEARCH' and seq >= " + EVENTS * 0.99) == 1
                        && world.count("control where last_seq >= " + (EVENTS + CHANGES)) == 1);
    }

    private void lengthen() {
        for (int first = 0; first < ADDRESSES; first += 1000) {
            List<String> some = IntStream.range(first, first + 1000)
                    .mapToObj(n -> Vals.account("idle" + n))
                    .toList();
            String body = Json.MAPPER.valueToTree(Map.of("add", some)).toString();
            assertThat(world.send("POST", relay.url() + "/lists/customers", body, AS_OPERATOR)
                            .statusCode())
                    .isEqualTo(200);
        }
        await().atMost(Duration.ofMinutes(2)).until(() -> world.count("list_promises") == 0);
    }

    /** A ledger closes each second, with a deposit for each customer that was added in it. */
    private void play(String label) throws InterruptedException, IOException {
        String url = relay.url();
        long[] answers = new long[CHANGES];
        Map<Long, Long> paidAt = new HashMap<>();
        Set<String> states = new TreeSet<>();
        Duration before = relay.processorTime();
        long start = System.nanoTime();
        for (int n = 0; n < CHANGES; n++) {
            TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(n) / IN_A_SECOND - System.nanoTime());
            long asked = System.nanoTime();
            String reply = world.request(
                            "PUT", url + "/lists/customers/" + Vals.account("customer" + (++made + 1)), AS_OPERATOR)
                    .body();
            answers[n] = System.nanoTime() - asked;
            assertThat(World.json(reply).path("fromLedger").asLong(Long.MAX_VALUE))
                    .isLessThanOrEqualTo(world.chain.window().latest() + 1);
            if ((n + 1) % IN_A_SECOND == 0) {
                List<Long> paid = LongStream.rangeClosed(made + 2 - IN_A_SECOND, made + 1)
                        .boxed()
                        .toList();
                world.chain.close(paid.stream()
                        .map(customer -> deposit(customer, customer))
                        .toList());
                paid.forEach(customer -> paidAt.put(customer, System.nanoTime()));
                states.add(World.json(world.request("GET", url + "/tables/customers/sums?limit=1", AS_OPERATOR)
                                .body())
                        .path("state")
                        .asText());
            }
        }
        double cores = (double) relay.processorTime().minus(before).toNanos() / (double) (System.nanoTime() - start);
        await().atMost(Duration.ofMinutes(1)).until(() -> heardAt.keySet().containsAll(paidAt.keySet()));
        assertThat(receiver.calls).hasSize((int) made);
        long[] delays = paidAt.keySet().stream()
                .mapToLong(amount -> heardAt.get(amount) - paidAt.get(amount))
                .sorted()
                .toArray();
        Arrays.sort(answers);
        Benchmark.report(
                "%s: a write takes %.1f ms (p99 %.0f); all %d deposits announced, in %.2f s (slowest %.2f); the table was %s; %.2f of a core; peak %d MB",
                label,
                answers[CHANGES / 2] / 1e6,
                answers[CHANGES * 99 / 100] / 1e6,
                CHANGES,
                delays[CHANGES / 2] / 1e9,
                delays[CHANGES - 1] / 1e9,
                states,
                cores,
                Benchmark.megabytes(relay, "VmHWM"));
    }
}
