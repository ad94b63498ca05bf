package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What a computed field costs a backfill, and what a query that is refreshed at every ledger costs a message. */
record Formulas(World world, Figures figures, String database) {
    private static final String COMPUTED =
            "events: {transfer: {computed: {share: {formula: amount * 997 / (amount + 1e9), decimals: 7}}}}\n";
    private static final int ROWS = 10_000;
    private static final int LEDGERS = 20;

    /** Gives the seconds that it took. */
    double backfill(Transfers transfers, boolean computing) throws IOException, InterruptedException {
        transfers.setUp(world);
        Files.writeString(
                world.dir.resolve("data/contracts/usdc.yaml"), computing ? COMPUTED : "", StandardOpenOption.APPEND);
        transfers.pages().close(world, transfers.events());
        CompletableFuture<Long> firstRequest = transfers.pages().serve(world, Duration.ZERO);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            double seconds = new Backfill(
                            world,
                            transfers,
                            figures,
                            database + ", transfers with " + (computing ? "a" : "no") + " computed field")
                    .read(relay, firstRequest);
            transfers.check(world, relay.url());
            assertThat(world.count("usdc_transfer"
                            + (computing ? " where abs(share - amount * 997.0 / (amount + 1e9) * 1e7) < 0.51" : "")))
                    .isEqualTo(transfers.events());
            return seconds;
        }
    }

    /** Each ledger has a new rate, which changes every row of the result, and one of those rows sets off an alert. */
    void refreshing() throws Exception {
        String bank = Vals.contract("bank");
        world.set("BOT_TOKEN=" + World.TOKEN);
        world.write("contracts/bank.yaml", "id: " + bank + """

                events:
                  pay: {topics: {who: u32}, value: bare, fields: {amount: i128}}
                  rate: {value: bare, fields: {n: u32}}
                tables:
                  totals: {event: pay, key: {who: who}, add: {total: amount}}
                  rates: {event: rate, last: {n: n}}
                  health: {key: [who], sql: "select who, total * 1.0 / n as factor from bank_totals, bank_rates"}
                alerts:
                  rate: {events: rate, template: "claim #{{n}}", destinations: {chat: "@events"}}
                  risky: {table: health, when: {factor: {atMost: 1}}, template: "claim #{{who}}", destinations: {chat: "@rows"}}
                """);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            relay.awaitOut("following");
            world.chain.close(IntStream.rangeClosed(1, ROWS)
                    .mapToObj(who -> new AlertModel.Pay(0, who, who).event(bank))
                    .toList());
            TimeUnit.SECONDS.sleep(10);
            Map<String, List<Long>> millis = new TreeMap<>();
            Random random = new Random(1);
            for (int rate = 1; rate <= LEDGERS; rate++) {
                long closed = System.nanoTime();
                world.emit(MockEvent.of(bank, "rate", List.of(), Vals.u32(rate)));
                for (int told = 2 * rate - 1; told <= 2 * rate; told++) {
                    world.telegram.received(told).get(1, TimeUnit.MINUTES);
                    millis.computeIfAbsent(world.posts.get(told - 1).chat(), any -> new ArrayList<>())
                            .add((System.nanoTime() - closed) / 1_000_000);
                }
                TimeUnit.NANOSECONDS.sleep(closed + (4700 + random.nextLong(600)) * 1_000_000 - System.nanoTime());
            }
            assertThat(world.count("bank_health where abs(factor * " + LEDGERS + " - who) < 1e-6"))
                    .isEqualTo(ROWS);
            millis.forEach((chat, times) -> {
                assertThat(world.claims(chat)).isEqualTo(World.ids(1, LEDGERS));
                Collections.sort(times);
                Benchmark.report(
                        "%s, RPC to %s with a query of %d rows: median %d ms, slowest %d ms; peak %d MB",
                        database, chat, ROWS, times.get(LEDGERS / 2), times.get(LEDGERS - 1), peak(relay));
            });
        }
    }

    private static long peak(JarProcess relay) {
        try {
            return Benchmark.megabytes(relay, "VmHWM");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
