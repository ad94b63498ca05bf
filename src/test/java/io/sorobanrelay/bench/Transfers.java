package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.events.EventCursor;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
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
    private final List<Transfer> made = new ArrayList<>();
    private final Random random = new Random(1);
    private final int events;
    private final Pages pages;
    private final Baseline baseline;

    private record Transfer(String from, String to, long amount) {}

    private static final class Holder {
        long balance;
        long received;
    }

    Transfers(Path dir, int events) throws IOException {
        this.events = events;
        pages = new Pages(CONTRACT, events);
        baseline = Baseline.in(dir, Baseline.TRANSFERS);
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

        payee.balance += amount;
        payee.received++;
        made.add(new Transfer(from, to, amount));
        return new Pages.Made(
                MockEvent.of(
                        CONTRACT, "transfer", List.of(Vals.address(from), Vals.address(to), asset), Vals.i128(amount)),
                (id, hash) -> Baseline.line(id, id.ledger(), hash, from, to, amount));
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
        checkReads(world, url);
    }

    @Override
    public boolean isServed(World world, String url) {
        Function<String, JsonNode> get =
                path -> World.json(world.request("GET", url + path).body());
        return get.apply("/events?limit=1")
                        .at("/events/0/id")
                        .asText()
                        .equals(Pages.id(events - 1).toString())
                && !get.apply("/events?limit=1&address=" + holders.get(0)).has("incomplete")
                && get.apply("/tables/usdc/holders?limit=1")
                        .path("state")
                        .asText()
                        .equals("live");
    }

    @Override
    public List<Reads.Kind> reads() {
        List<String> named = List.copyOf(model.keySet());
        Function<Random, String> anyone = chosen -> named.get(chosen.nextInt(named.size()));
        return List.of(
                new Reads.Kind("/events", chosen -> "/events?" + before(50 + chosen.nextInt(events - 50))),
                new Reads.Kind(
                        "/events with contract",
                        chosen -> "/events?contract=usdc&" + before(50 + chosen.nextInt(events - 50))),
                new Reads.Kind("one row of a table", chosen -> "/tables/usdc/holders?holder=" + anyone.apply(chosen)),
                new Reads.Kind("/events by address", chosen -> "/events?address=" + anyone.apply(chosen)),
                new Reads.Kind(
                        "/events by txHash",
                        chosen -> "/events?txHash=" + Pages.hash(Pages.id(chosen.nextInt(events)))),
                Reads.LIVE);
    }

    /** The cursor of the page that ends just before event number n. */
    private static String before(int n) {
        return "cursor="
                + EventCursor.write(new Place(Pages.id(n).ledger(), Pages.id(n).toString()));
    }

    @Override
    public void checkReads(World world, String url) {
        Random chosen = new Random(2);
        for (int tried = 0; tried < 20; tried++) {
            int n = chosen.nextInt(events);
            String holder = made.get(n).to();
            checkPage(world, url + "/events?" + before(n), other -> other < n);
            checkPage(world, url + "/events?contract=usdc&" + before(n), other -> other < n);
            checkPage(world, url + "/events?txHash=" + Pages.hash(Pages.id(n)), other -> other == n);
            checkPage(
                    world,
                    url + "/events?address=" + holder,
                    other -> made.get(other).from().equals(holder)
                            || made.get(other).to().equals(holder));
            assertThat(World.json(world.request("GET", url + "/tables/usdc/holders?holder=" + holder)
                                    .body())
                            .at("/rows/0/balance")
                            .asLong())
                    .isEqualTo(model.get(holder).balance);
        }
    }

    private void checkPage(World world, String url, IntPredicate wanted) {
        assertThat(World.json(world.request("GET", url).body())
                        .path("events")
                        .valueStream()
                        .map(event -> event.path("fields"))
                        .map(fields -> new Transfer(
                                fields.path("from").asText(),
                                fields.path("to").asText(),
                                fields.path("amount").asLong())))
                .as(url)
                .containsExactlyElementsOf(IntStream.iterate(events - 1, n -> n >= 0, n -> n - 1)
                        .filter(wanted)
                        .limit(50)
                        .mapToObj(made::get)
                        .toList());
    }
}
