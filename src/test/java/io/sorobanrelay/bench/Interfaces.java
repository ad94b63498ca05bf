package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Times each other way of using the relay once, on an exchange with so many swaps. No other part has such events. */
record Interfaces(World world, int swaps, Figures figures, String name) {
    private static final String FACTORY = Vals.contract("exchange");
    private static final List<String> SWAP =
            List.of(ScEncoder.base64(Vals.text("SoroswapPair")), ScEncoder.base64(Scv.toSymbol("swap")));
    private static final int IN_A_LEDGER = 40;
    private static final int FEED_CLIENTS = 100;

    /** Each client of the feed reads at most so many of the newest swaps. */
    private static final int FED = 20_000;

    private static final String POOLS = """
            extends: soroswap-pair
            discover: {contract: factory, event: new_pair, field: pair}
            tables:
              traders: {event: swap, key: {trader: to}, add: {paid: amount_0_in}, count: swaps}
            """;

    void measure() throws Exception {
        long paid = trade();
        world.write(
                "contracts/factory.yaml",
                "extends: soroswap-factory\nid: " + FACTORY + "\nstartLedger: " + World.START);
        Path pools = world.write("contracts/pools.yaml", POOLS);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            String url = relay.url();
            time(
                    "a factory's history, from the first answer",
                    () -> until(() -> stored() == (long) swaps + pools() && isIdle()));
            assertThat(world.count("pools_swap")).isEqualTo(swaps);
            long traders = world.count("pools_traders");

            export("export of events as CSV", swaps + 1, "--contract=pools");
            export("export of events as JSON Lines", swaps, "--contract=pools", "--format=jsonl");
            export("export of a table in a column's order", traders + 1, "--table=pools/traders", "--order=-paid");
            download("/events.csv", url + "/events.csv?contract=pools", swaps + 1);
            download("a table's CSV", url + "/tables/pools/traders.csv", traders + 1);
            time("the feed to " + FEED_CLIENTS + " clients", () -> feed(url));

            String wider = POOLS.replace("count: swaps", "count: swaps, max: {most: amount_0_in}");
            edit("rebuilding a table", wider, "pools_traders where most > 0", traders);
            edit(
                    "decoding again",
                    wider + "events: {swap: {subject: amount_0_in}}",
                    "readers where kind = 'DECODING'",
                    2);
            String amount = World.json(world.request("GET", url + "/events?contract=pools&limit=1")
                            .body())
                    .at("/events/0/fields/amount_0_in")
                    .asText();
            assertThat(World.json(world.request("GET", url + "/events?contract=pools&subject=" + amount)
                                    .body())
                            .findValuesAsText("amount_0_in"))
                    .contains(amount)
                    .containsOnly(amount);
            assertThat(world.rows("select cast(sum(paid) as bigint) as paid from pools_traders")
                            .get(0)
                            .number("paid"))
                    .isEqualTo(paid);
            relay.terminate();
            assertThat(relay.exitCode()).isZero();
        }
        time("check of all the history", () -> command("check", pools.toString(), "--from=" + World.START));
        time("add of a pool", () -> command("add", pool(0), "--name=drafted"));
        time("start to first answer", () -> {
            try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
                return assertThat(World.json(world.request("GET", relay.url() + "/events")
                                        .body())
                                .path("events"))
                        .hasSize(50);
            }
        });
    }

    private int pools() {
        return 10 + swaps / 500;
    }

    private static String pool(int n) {
        return Vals.contract("pair" + n);
    }

    /** Gives the sum that was paid in. The pools are made one after another, all through the history. */
    private long trade() {
        Random random = new Random(swaps);
        int ledgers = swaps / IN_A_LEDGER;
        int made = 0;
        long paid = 0;
        for (int ledger = 1; ledger <= ledgers; ledger++) {
            List<MockEvent> events = new ArrayList<>();
            for (; made * ledgers < ledger * pools(); made++) {
                world.chain.storage().deployEmpty(pool(made));
                events.add(
                        TeamScenario.newPair(FACTORY, pool(made), Vals.contract("one"), Vals.contract("other" + made)));
            }
            for (int i = 0; i < IN_A_LEDGER; i++) {
                long amount = 1 + random.nextLong(1 << 30);
                paid += amount;
                Map<String, SCVal> swap = Map.of(
                        "to", Vals.address(Vals.account("trader" + random.nextInt(swaps / 5))),
                        "amount_0_in", Vals.i128(amount),
                        "amount_1_in", Vals.i128(0),
                        "amount_0_out", Vals.i128(0),
                        "amount_1_out", Vals.i128(amount / 3));
                events.add(new MockEvent(
                        pool(random.nextInt(made)), SWAP, ScEncoder.base64(Vals.struct(swap)), null, true));
            }
            world.chain.close(events);
        }
        // Enough empty ledgers that all of it is history.
        world.chain.close(world.chain.window().latest() + 1000, List.of());
        return paid;
    }

    private long stored() {
        return ControlTable.lastSeq(world.database());
    }

    private boolean isIdle() {
        return Readers.behind(world.database(), null).isEmpty() && Backfill.tablesAreBuilt(world);
    }

    /** From the moment at which the service has noticed the edit. */
    private void edit(String what, String definition, String rows, long expected) throws Exception {
        Callable<List<Row>> versions =
                () -> world.rows("select max(revision) as revision from watches where factory is not null");
        long before = versions.call().get(0).number("revision");
        world.write("contracts/pools.yaml", definition);
        until(() -> versions.call().get(0).number("revision") > before);
        time(what, () -> until(this::isIdle));
        await().ignoreException(StoreException.class).atMost(World.PATIENCE).until(() -> world.count(rows) == expected);
    }

    private void export(String what, long lines, String... flags) throws Exception {
        Path file = world.dir.resolve("exported");
        time(
                what,
                () -> command(Stream.concat(Stream.of("export", "--output=" + file), Stream.of(flags))
                        .toArray(String[]::new)));
        assertThat(Files.readAllLines(file)).hasSize((int) lines);
    }

    private void download(String what, String url, long lines) throws Exception {
        time(
                what,
                () -> assertThat(world.request("GET", url).body().lines().count())
                        .isEqualTo(lines));
    }

    private Object feed(String url) throws Exception {
        int wanted = Math.min(swaps, FED);
        URI feed = URI.create(
                url + "/events/stream?contract=pools&fromLedger=" + (World.START + 1 + (swaps - wanted) / IN_A_LEDGER));
        Callable<Long> client = () -> {
            try (BufferedReader in =
                    new BufferedReader(new InputStreamReader(feed.toURL().openStream(), UTF_8), 64 << 10)) {
                return in.lines()
                        .filter(line -> line.startsWith("data:"))
                        .limit(wanted)
                        .count();
            }
        };
        ExecutorService clients = Executors.newCachedThreadPool();
        for (Future<Long> read : clients.invokeAll(Collections.nCopies(FEED_CLIENTS, client))) {
            assertThat(read.get()).isEqualTo(wanted);
        }
        return clients.shutdownNow();
    }

    private Object command(String... words) throws IOException, InterruptedException {
        try (JarProcess command = JarProcess.launcher(world.dir, world.env, words)) {
            return assertThat(command.exitCode()).as(command.err()).isZero();
        }
    }

    private static boolean until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(20))
                .until(condition);
        return true;
    }

    private void time(String what, Callable<?> work) throws Exception {
        long start = System.nanoTime();
        work.call();
        figures.add(name + ", " + what + ", seconds", (double) (System.nanoTime() - start) / 1e9);
    }
}
