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
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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
    private Future<?> following;
    private int connections;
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

    /** @param instances the addresses of those that listen, which it takes in turn */
    void follow(Supplier<List<String>> instances) {
        following = reader.scheduleWithFixedDelay(
                () -> {
                    List<String> urls = instances.get();
                    if (!urls.isEmpty()) {
                        read(urls.get(connections++ % urls.size()));
                    }
                },
                0,
                300,
                TimeUnit.MILLISECONDS);
    }

    private static InputStream open(String url) throws IOException {
        URLConnection connection = URI.create(url).toURL().openConnection();
        // So that it leaves a frozen instance for the other.
        connection.setReadTimeout(3000);
        return connection.getInputStream();
    }

    private void read(String url) {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(open(url + "/events/stream?contract=payments&" + position), UTF_8))) {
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
            // The instance was killed or frozen, or its database is down. The next turn resumes.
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

    boolean isOver(List<MockChain.Placed> emitted) throws ExecutionException, InterruptedException {
        if (following.isDone()) {
            // Throws what ended it.
            following.get();
        }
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
                .filter(sought -> !found(url, "txHash=" + sought.txHash())
                        .equals(List.of(sought.id().toString())))
                .findFirst()
                .ifPresent(sought -> faults.add("a search does not find " + sought.id()));
        String account = StreamHistory.ACCOUNTS.get(0);
        List<String> naming = world
                .rows("select event_id from events where topics_json || value_json like '%" + account
                        + "%' order by event_id")
                .stream()
                .map(row -> row.text("event_id"))
                .toList();
        if (!found(url, "address=" + account).equals(naming)) {
            faults.add("a search by address differs");
        }
        world.rows("select distinct token from streams").stream()
                .map(row -> row.text("token"))
                .filter(token -> get(url + "/tokens/" + token).path("decimals").asInt() != decimals(token))
                .findFirst()
                .ifPresent(token -> faults.add("the units differ: " + token));
        return faults;
    }

    private List<String> found(String url, String filter) {
        return get(url + "/events?order=asc&limit=1000&" + filter)
                .path("events")
                .valueStream()
                .map(event -> event.path("id").asText())
                .toList();
    }

    private JsonNode get(String url) {
        return World.json(world.request("GET", url).body());
    }

    @Override
    public void close() {
        reader.shutdownNow();
    }
}
