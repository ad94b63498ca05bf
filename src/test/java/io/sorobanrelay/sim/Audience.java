package io.sorobanrelay.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what was stored, mirrored and heard against what the chain really did. */
record Audience(
        World world,
        Receiver receiver,
        StreamHistory history,
        List<MockChain.Placed> emitted,
        Payments payments,
        Onlooker onlooker,
        Weather weather) {
    static final String STREAM_CHAT = "-1009876543210";
    /** The migration takes one. */
    private static final long FIRST_EPOCH = 2;

    private static final Pattern TX = Pattern.compile("/tx/(\\w{64})");

    /** Each message of a destination, as the transactions that it announces. */
    private Map<String, List<List<String>>> heard() {
        Map<String, List<List<String>>> heard = new TreeMap<>(Map.of(
                "webhook",
                receiver.calls.stream()
                        .filter(call -> !Payments.isAbout(call))
                        .map(call -> List.of(call.event().path("txHash").asText()))
                        .toList()));
        for (String chat : List.of(World.CHAT, STREAM_CHAT)) {
            heard.put(
                    chat,
                    world.posts.stream()
                            .filter(post -> post.chat().equals(chat))
                            .map(post -> TX.matcher(post.request().path("text").asText())
                                    .results()
                                    .map(tx -> tx.group(1))
                                    .toList())
                            .toList());
        }
        return heard;
    }

    private static long repeats(List<List<String>> messages) {
        Set<String> seen = new HashSet<>();
        return messages.stream()
                .filter(message -> message.stream().filter(tx -> !seen.add(tx)).count() > 0)
                .count();
    }

    long repeats() {
        return heard().values().stream().mapToLong(Audience::repeats).sum();
    }

    long epoch() {
        return world.rows("select epoch from control").get(0).number("epoch");
    }

    long messages() {
        return heard().values().stream().mapToLong(List::size).sum();
    }

    /** Empty when the promise was kept. */
    List<String> faults(String url) throws IOException {
        List<String> faults = new ArrayList<>();
        List<String> stored = world.rows("select * from events order by event_id").stream()
                .map(row -> row.text("contract_id") + row.text("event_id") + row.text("value_xdr"))
                .toList();
        if (!stored.equals(emitted.stream()
                .map(event ->
                        event.event().contractId() + event.id() + event.event().value())
                .toList())) {
            faults.add("the events table differs: " + stored.size() + " rows for " + emitted.size());
        }
        if (!StreamHistory.stored(StreamHistory.listAll(world, url + "/streams?limit=100"))
                .equals(StreamHistory.stored(history.expected(0)))) {
            faults.add("the mirror differs");
        }
        if (!payments.isInTable(
                World.json(world.request("GET", url + "/tables/payments/paid").body()))) {
            faults.add("the table differs");
        }
        // Each change of leader may leave one send of each destination unrecorded.
        long handovers = epoch() - FIRST_EPOCH;
        Map<String, String> contractOf = new HashMap<>();
        Map<String, List<String>> news = new HashMap<>();
        emitted.stream()
                .filter(event -> event.id().ledger() > Simulation.LIVE
                        && !event.event().contractId().equals(Payments.CONTRACT))
                .forEach(event -> {
                    contractOf.put(event.txHash(), event.event().contractId());
                    news.computeIfAbsent(event.event().contractId(), id -> new ArrayList<>())
                            .add(event.txHash());
                });
        heard().forEach((destination, messages) -> {
            Map<String, List<String>> all = new HashMap<>(news);
            if (!destination.equals("webhook")) {
                all.keySet().retainAll(Set.of(destination.equals(World.CHAT) ? World.MARKET : StreamHistory.CONTRACT));
            }
            Map<String, List<String>> got = messages.stream()
                    .flatMap(List::stream)
                    .distinct()
                    .collect(Collectors.groupingBy(tx -> contractOf.getOrDefault(tx, "history")));
            if (!got.equals(all)) {
                faults.add(destination + " heard "
                        + got.values().stream().mapToInt(List::size).sum() + " of "
                        + all.values().stream().mapToInt(List::size).sum() + ", or not in order");
            }
            long allowed = handovers + weather.unknownOutcomes.getOrDefault(destination, 0);
            if (repeats(messages) > allowed) {
                faults.add(destination + " heard " + repeats(messages) + " repeats, and " + allowed + " are allowed");
            }
        });
        faults.addAll(payments.faults(receiver, handovers + weather.unknownOutcomes.getOrDefault("webhook", 0)));
        faults.addAll(onlooker.faults(url, emitted));
        StringBuilder output =
                new StringBuilder(world.request("GET", url + "/health").body()
                        + world.request("GET", url + "/metrics").body()
                        + world.request("GET", url + "/health/diag").body());
        try (Stream<Path> files = Files.walk(world.dir)) {
            for (Path file : files.filter(file -> file.toString().matches(".*\\.(log|json|jsonl|db|db-wal)"))
                    .toList()) {
                output.append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        Stream.of(World.TOKEN, World.RPC_KEY, TestPostgres.PASSWORD, Receiver.KEY)
                .filter(secret -> output.indexOf(secret) >= 0)
                .forEach(secret -> faults.add("a secret was shown: " + secret));
        if (output.indexOf("\\tat ") >= 0 || output.indexOf("\tat ") >= 0) {
            faults.add("a stack trace was logged");
        }
        return faults;
    }
}
