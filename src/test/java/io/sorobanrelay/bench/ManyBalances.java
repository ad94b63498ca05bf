package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A long list of wallets with three balances each, of which a few move in each ledger. */
final class ManyBalances {
    private static final int WALLETS = 100_000;
    private static final int MOVING = 50;
    private static final int LEDGERS = 24;
    private static final List<Asset> ASSETS =
            List.of(Asset.NATIVE, new Asset("USDC", Vals.account("issuer")), new Asset("EURC", Vals.account("issuer")));

    private ManyBalances() {}

    static void measure(Path dir) throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.withoutMimir();
            world.set("POLL_INTERVAL_MS=");
            List<String> wallets = IntStream.range(0, WALLETS)
                    .mapToObj(n -> Vals.account("wallet" + n))
                    .toList();
            MockEntries chain = world.chain.storage().entries();
            wallets.forEach(wallet -> ASSETS.forEach(asset -> chain.hold(wallet, asset, Network.TESTNET, 1)));
            world.write("contracts/wallets.txt", String.join("\n", wallets));
            world.write(
                    "contracts/custody.yaml",
                    "wallets: ./wallets.txt\nbalances: "
                            + ASSETS.stream()
                                    .map(asset -> "'" + asset.name() + "'")
                                    .toList());
            Map<String, Integer> asked = Calls.counted(world);
            long start = System.nanoTime();
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                String table = relay.url() + "/tables/custody/balances?limit=1";
                await().atMost(Duration.ofMinutes(20))
                        .pollInterval(Duration.ofSeconds(5))
                        .until(() -> {
                            world.emit();
                            return world.request("GET", table).body().contains("\"state\":\"live\"");
                        });
                Benchmark.report(
                        "the first reading of %,d balances: %.0f s, %,d requests",
                        WALLETS * ASSETS.size(),
                        (double) (System.nanoTime() - start) / 1e9,
                        asked.get("getLedgerEntries"));
                asked.clear();
                Duration before = relay.processorTime();
                Random random = new Random(1);
                List<Long> millis = new ArrayList<>();
                for (int ledger = 1; ledger <= LEDGERS; ledger++) {
                    long balance = ledger + 1L;
                    List<String> paid = random.ints(0, WALLETS)
                            .distinct()
                            .limit(MOVING)
                            .mapToObj(wallets::get)
                            .toList();
                    long closed = System.nanoTime();
                    world.chain.run(time -> paid.stream()
                            .flatMap(wallet -> ASSETS.stream().map(asset -> {
                                chain.hold(wallet, asset, Network.TESTNET, balance);
                                return MockEvent.of(
                                        asset.contractId(Network.TESTNET),
                                        "transfer",
                                        List.of(
                                                Vals.address(Calls.SENDER),
                                                Vals.address(wallet),
                                                Vals.text(asset.name())),
                                        Vals.i128(1));
                            }))
                            .toList());
                    await().atMost(Duration.ofMinutes(1))
                            .pollInterval(Duration.ofMillis(50))
                            .until(() -> World.json(world.request("GET", table + "&asset=native&wallet=" + paid.get(0))
                                                    .body())
                                            .at("/rows/0/balance")
                                            .asLong()
                                    == balance);
                    millis.add((System.nanoTime() - closed) / 1_000_000);
                    TimeUnit.NANOSECONDS.sleep(closed + 5_000_000_000L - System.nanoTime());
                }
                assertThat(world.count("custody_balances where balance = " + (LEDGERS + 1)))
                        .isEqualTo((long) MOVING * ASSETS.size());
                assertThat(world.count("custody_balances")).isEqualTo((long) WALLETS * ASSETS.size());
                Collections.sort(millis);
                Benchmark.report(
                        "%d ledgers in which %d wallets move all three: requests %s; median %d ms to the table, slowest %d ms; %.3f of a core; peak %d MB",
                        LEDGERS,
                        MOVING,
                        new TreeMap<>(asked),
                        millis.get(LEDGERS / 2),
                        millis.get(LEDGERS - 1),
                        (double) relay.processorTime().minus(before).toMillis() / (5000.0 * LEDGERS),
                        Benchmark.megabytes(relay, "VmHWM"));
            }
        }
    }
}
