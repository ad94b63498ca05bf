package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.stellar.sdk.xdr.SCVal;

/** A token's transfers, folded into a balance table. As on a real token, a few holders are in most of them. */
final class Transfers implements History {
    private static final String CONTRACT = Vals.contract("benchmark token");
    private static final int HOLDERS = 100_000;
    private static final String DEFINITION =
            "extends: sep41-token\nid: " + CONTRACT + "\nstartLedger: " + World.START + """

            tables:
              holders:
                - {event: transfer, key: {holder: to}, add: {balance: amount}, count: received}
                - {event: transfer, key: {holder: from}, subtract: {balance: amount}}
            """;

    private final List<String> holders = IntStream.range(0, HOLDERS)
            .mapToObj(n -> Vals.account("holder" + n))
            .toList();
    private final SCVal asset = Vals.text("USDC:" + Vals.account("issuer"));
    private final Map<String, Holder> model = new HashMap<>();
    private final Random random = new Random(1);
    private final int events;
    private final Pages pages;
    private final Baseline baseline;

    private static final class Holder {
        long balance;
        long received;
        long named;
    }

    Transfers(Path dir, int events) throws IOException {
        this.events = events;
        pages = new Pages(CONTRACT, events);
        baseline = Baseline.in(dir, Baseline.BALANCES);
        try (Writer rows = Files.newBufferedWriter(baseline.events());
                Writer state = Files.newBufferedWriter(baseline.state())) {
            pages.add(events, time -> transfer(), rows);
            for (var holder : model.entrySet()) {
                state.write(Baseline.line(holder.getKey(), holder.getValue().balance, holder.getValue().received));
            }
        }
    }

    private Pages.Made transfer() {
        String from = holder();
        String to = holder();
        long amount = 1 + random.nextLong(1L << 36);
        Holder payer = model.computeIfAbsent(from, any -> new Holder());
        Holder payee = model.computeIfAbsent(to, any -> new Holder());
        payer.balance -= amount;
        payer.named++;
        payee.balance += amount;
        payee.received++;
        payee.named += from.equals(to) ? 0 : 1;
        return new Pages.Made(
                MockEvent.of(
                        CONTRACT, "transfer", List.of(Vals.address(from), Vals.address(to), asset), Vals.i128(amount)),
                to);
    }

    /** The nth is chosen about 1/n as often as the first. */
    private String holder() {
        return holders.get((int) Math.pow(HOLDERS, random.nextDouble()) - 1);
    }

    @Override
    public String name() {
        return "transfers";
    }

    @Override
    public int events() {
        return events;
    }

    @Override
    public Pages pages() {
        return pages;
    }

    @Override
    public Baseline baseline() {
        return baseline;
    }

    @Override
    public void setUp(World world) {
        world.write("contracts/usdc.yaml", DEFINITION);
    }

    @Override
    public void check(World world, String url) {
        assertThat(world.count("usdc_transfer")).isEqualTo(events);
        List<Row> rows = world.rows("select holder, balance, received from usdc_holders");
        assertThat(rows).hasSize(model.size());
        for (Row row : rows) {
            Holder holder = model.get(row.text("holder"));
            assertThat(List.of(row.number("balance"), row.number("received")))
                    .containsExactly(holder.balance, holder.received);
        }
        model.entrySet().stream()
                .filter(holder -> holder.getValue().named < 50)
                .limit(100)
                .forEach(holder -> {
                    JsonNode found =
                            World.json(world.request("GET", url + "/events?limit=50&address=" + holder.getKey())
                                    .body());
                    assertThat(found.path("events")).hasSize((int) holder.getValue().named);
                });
    }
}
