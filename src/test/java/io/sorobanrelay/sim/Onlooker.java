package io.sorobanrelay.sim;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.ScEncoder;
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
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads as the dashboard does: a live feed that resumes on whichever instance is up, searches, and the units of the streams' tokens. */
final class Onlooker implements AutoCloseable {
    private static final int SEARCHES = 10;

    /** The ids that the feed of payments has brought. */
    private final List<String> fed = new CopyOnWriteArrayList<>();

    /** What each of the streams' tokens says of itself. */
    final Map<String, Integer> decimals = new HashMap<>();

    private final Api api;
    private final ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
    private Future<?> following;
    private int connections;
    private String position = "fromLedger=" + Simulation.LIVE;

    Onlooker(Stage stage) {
        api = stage.api();
        for (String token : StreamHistory.TOKENS) {
            decimals.put(token, 6 + decimals.size());
            stage.world()
                    .chain
                    .storage()
                    .deploy(
                            token,
                            MockWasm.withSpec(MockWasm.functions("decimals")),
                            Map.of(
                                    "name",
                                    Vals.text("A token"),
                                    "decimals",
                                    Vals.u32(decimals.get(token)),
                                    "symbol",
                                    Vals.text("TKN")));
        }
    }

    /** Takes the instances that listen in turn. */
    void follow() {
        following = reader.scheduleWithFixedDelay(
                () -> {
                    List<String> urls = api.urls().get();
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

    private static List<String> tokens(Traffic traffic) {
        return traffic.streams.expected(0).stream()
                .map(stream -> stream.path("token").asText())
                .distinct()
                .toList();
    }

    boolean isOver(Traffic traffic) throws ExecutionException, InterruptedException {
        if (following.isDone()) {
            // Throws what ended it.
            following.get();
        }
        List<String> payments = payments(traffic.emitted);
        return fed.contains(payments.get(payments.size() - 1))
                && tokens(traffic).stream()
                        .allMatch(token -> api.get("/tokens/" + token).hasNonNull("decimals"));
    }

    void check(Checks checks, Traffic traffic) {
        List<MockChain.Placed> emitted = traffic.emitted;
        checks.same("feed", fed, payments(emitted));
        checks.ascending("feed", fed);
        // The first, which a backfill stored, and some from all over the run, with the last.
        List<MockChain.Placed> live = emitted.stream()
                .filter(one -> one.id().ledger() > Simulation.LIVE)
                .toList();
        Stream.concat(
                        Stream.of(emitted.get(0)),
                        IntStream.rangeClosed(0, SEARCHES).mapToObj(i -> live.get(i * (live.size() - 1) / SEARCHES)))
                .filter(sought -> !api.eventIds("txHash=" + sought.txHash())
                        .equals(List.of(sought.id().toString())))
                .findFirst()
                .ifPresent(sought -> checks.faults.add("search by hash: it does not find " + sought.id() + " once"));
        String account = StreamHistory.ACCOUNTS.get(0);
        String sought = bytes(ScEncoder.base64(Vals.address(account)));
        checks.same(
                "search by address",
                api.eventIds("address=" + account),
                live.stream()
                        .filter(one -> Stream.concat(
                                        one.event().topics().stream(),
                                        Stream.of(one.event().value()))
                                .anyMatch(xdr -> bytes(xdr).contains(sought)))
                        .map(one -> one.id().toString())
                        .toList());
        tokens(traffic).stream()
                .filter(token -> api.get("/tokens/" + token).path("decimals").asInt() != decimals.get(token))
                .findFirst()
                .ifPresent(token -> checks.faults.add("units: they differ for " + token));
    }

    /** A character for each byte of the XDR. */
    private static String bytes(String xdr) {
        return new String(Base64.getDecoder().decode(xdr), ISO_8859_1);
    }

    @Override
    public void close() {
        reader.shutdownNow();
    }
}
