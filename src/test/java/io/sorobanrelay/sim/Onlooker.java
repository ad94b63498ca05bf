package io.sorobanrelay.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads as the dashboard does: a live feed that resumes on whichever instance is up, searches, and the units of the streams' tokens. */
final class Onlooker implements AutoCloseable {
    private static final int SEARCHES = 10;

    /** The ids that the feed of payments has brought. */
    final List<String> fed = new CopyOnWriteArrayList<>();

    private final World world;
    private final ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
    private String position = "fromLedger=" + Simulation.LIVE;

    Onlooker(World world) {
        this.world = world;
        for (String token : StreamHistory.TOKENS) {
            world.chain
                    .storage()
                    .deploy(
                            token,
                            MockWasm.withSpec(MockWasm.functions("decimals")),
                            Map.of(
                                    "name",
                                    Vals.text("A token"),
                                    "decimals",
                                    Vals.u32(decimals(token)),
                                    "symbol",
                                    Vals.text("TKN")));
        }
    }

    private static int decimals(String token) {
        return 6 + StreamHistory.TOKENS.indexOf(token);
    }

    /** @param instance the address of one that listens, if any does */
    void follow(Supplier<Optional<String>> instance) {
        var unused = reader.scheduleWithFixedDelay(
                () -> instance.get().ifPresent(this::read), 0, 300, TimeUnit.MILLISECONDS);
    }

    private void read(String url) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(
                URI.create(url + "/events/stream?contract=payments&" + position)
                        .toURL()
                        .openStream(),
                UTF_8))) {
            List<String> message = new ArrayList<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.isEmpty()) {
                    message.forEach(this::take);
                    message.clear();
                } else {
                    message.add(line);
                }
            }
        } catch (IOException e) {
            // The instance was killed, or its database is down. The next turn resumes.
        }
    }

    private void take(String line) {
        if (line.startsWith("id: ")) {
            position = "after=" + line.substring(4);
        } else if (line.startsWith("data: ")) {
            fed.add(World.json(line.substring(6)).path("id").asText());
        }
    }

    private static List<String> payments(List<MockChain.Placed> emitted) {
        return emitted.stream()
                .filter(one -> one.event().contractId().equals(Payments.CONTRACT))
                .map(one -> one.id().toString())
                .toList();
    }

    boolean isOver(List<MockChain.Placed> emitted) {
        List<String> payments = payments(emitted);
        return fed.contains(payments.get(payments.size() - 1))
                && world.count("streams where token not in (select contract_id from tokens)") == 0;
    }

    List<String> faults(String url, List<MockChain.Placed> emitted) {
        List<String> faults = new ArrayList<>();
        if (!fed.equals(payments(emitted))) {
            faults.add("the feed differs: " + fed + " for " + payments(emitted));
        }
        // The first, which a backfill stored, and some from all over the run.
        List<MockChain.Placed> live = emitted.stream()
                .filter(one -> one.id().ledger() > Simulation.LIVE)
                .toList();
        Stream.concat(
                        Stream.of(emitted.get(0)),
                        IntStream.range(0, SEARCHES).mapToObj(i -> live.get(i * live.size() / SEARCHES)))
                .filter(sought -> !get(url + "/events?txHash=" + sought.txHash())
                        .path("events")
                        .valueStream()
                        .map(event -> event.path("id").asText())
                        .toList()
                        .equals(List.of(sought.id().toString())))
                .findFirst()
                .ifPresent(sought -> faults.add("a search does not find " + sought.id()));
        world.rows("select distinct token from streams").stream()
                .map(row -> row.text("token"))
                .filter(token -> get(url + "/tokens/" + token).path("decimals").asInt() != decimals(token))
                .findFirst()
                .ifPresent(token -> faults.add("the units differ: " + token));
        return faults;
    }

    private JsonNode get(String url) {
        return World.json(world.request("GET", url).body());
    }

    @Override
    public void close() {
        reader.shutdownNow();
    }
}
