package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A long list of wallets on a busy network. Every event is a transfer, so no filter of the RPC's spares the service any. */
final class Custodian {
    private static final int WALLETS = 100_000;
    private static final int EVENTS = 1000;
    private static final int ONE_WATCHED_IN = 20;
    /** The first half includes the JIT compiler's warm-up. */
    private static final int LEDGERS = 120;

    private static final long LEDGER_NANOS = 5_000_000_000L;

    private Custodian() {}

    static void measure(Path dir) throws Exception {
        Asset usdc = new Asset("USDC", Vals.account("issuer"));
        String token = usdc.contractId(Network.TESTNET);
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC());
                Receiver receiver = new Receiver()) {
            world.withoutMimir();
            world.set("POLL_INTERVAL_MS=", "WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET);
            world.write("contracts/custody.yaml", "wallets: ./wallets.txt");
            world.write(
                    "contracts/wallets.txt",
                    IntStream.range(0, WALLETS)
                            .mapToObj(n -> Vals.account("wallet" + n))
                            .collect(Collectors.joining("\n")));
            AtomicInteger calls = Timeliness.countPolls(world);
            Random random = new Random(1);
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                relay.awaitOut("following");
                TimeUnit.SECONDS.sleep(5);
                calls.set(0);
                Duration before = cpu(relay);
                Duration halfway = before;
                long start = System.nanoTime();
                for (int ledger = 1; ledger <= LEDGERS; ledger++) {
                    world.chain.close(IntStream.range(0, EVENTS)
                            .mapToObj(n -> MockEvent.of(
                                    token,
                                    "transfer",
                                    List.of(
                                            Vals.address(Vals.account("payer" + random.nextInt())),
                                            Vals.address(Vals.account((n % ONE_WATCHED_IN == 0 ? "wallet" : "payee")
                                                    + random.nextInt(WALLETS))),
                                            Vals.text(usdc.name())),
                                    Vals.i128(n + 1L)))
                            .toList());
                    TimeUnit.NANOSECONDS.sleep(start + ledger * LEDGER_NANOS - System.nanoTime());
                    halfway = ledger == LEDGERS / 2 ? cpu(relay) : halfway;
                }
                double half = (double) (System.nanoTime() - start) / 2;
                double cold = (double) halfway.minus(before).toNanos() / half;
                double warm = (double) cpu(relay).minus(halfway).toNanos() / half;
                int watched = LEDGERS * EVENTS / ONE_WATCHED_IN;
                await().until(() -> receiver.calls.size() == watched);
                assertThat(world.count("events")).isEqualTo(watched);
                Benchmark.report(
                        "%,d wallets, %d ledgers of %,d transfers, %,d stored and sent: %.3f of a core in the first half and %.3f in the second, peak %d MB, at the end %d MB, %.2f getEvents calls a ledger",
                        WALLETS,
                        LEDGERS,
                        EVENTS,
                        watched,
                        cold,
                        warm,
                        Benchmark.megabytes(relay, "VmHWM"),
                        Benchmark.megabytes(relay, "VmRSS"),
                        (double) calls.get() / LEDGERS);
            }
        }
    }

    private static Duration cpu(JarProcess process) {
        return ProcessHandle.of(process.pid())
                .orElseThrow()
                .info()
                .totalCpuDuration()
                .orElseThrow();
    }
}
