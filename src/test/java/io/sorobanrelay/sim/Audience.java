package io.sorobanrelay.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what was stored, mirrored and heard of the definitions that are never edited against what the chain really did. */
record Audience(Stage stage, Traffic traffic, Onlooker onlooker) {
    static final String STREAM_CHAT = "-1009876543210";

    private static final Pattern TX = Pattern.compile("/tx/(\\w{64})");

    /** Each message of a destination, as the transactions that it announces. */
    private Map<String, List<List<String>>> heard() {
        Map<String, List<List<String>>> heard = new TreeMap<>(Map.of(
                "webhook",
                stage
                        .taken(
                                Stage.HOOK,
                                name -> !name.equals(Payments.NAME)
                                        && !name.equals(Safe.NAME)
                                        && !name.equals(Customers.NAME)
                                        && !traffic.isEdited(name))
                        .stream()
                        .map(call -> List.of(call.event().path("txHash").asText()))
                        .toList()));
        for (String chat : List.of(World.CHAT, STREAM_CHAT)) {
            heard.put(
                    chat,
                    stage.world().posts.stream()
                            .filter(post -> post.chat().equals(chat))
                            .map(post -> TX.matcher(post.request().path("text").asText())
                                    .results()
                                    .map(tx -> tx.group(1))
                                    .toList())
                            .toList());
        }
        return heard;
    }

    long repeats() {
        return heard().values().stream().mapToLong(Checks::repeats).sum();
    }

    void check(Checks checks) throws IOException {
        Api api = stage.api();
        Set<String> ofTheEdited = traffic.edited.stream()
                .flatMap(definition -> definition.emitted.stream())
                .map(one -> one.id().toString())
                .collect(Collectors.toSet());
        traffic.emitted.forEach(one -> ofTheEdited.remove(one.id().toString()));
        checks.stored(
                "events",
                api.events("").stream()
                        .filter(event -> !ofTheEdited.contains(event.path("id").asText())
                                && !Set.of(Safe.NAME, Customers.NAME)
                                        .contains(event.path("contract").asText()))
                        .toList(),
                traffic.emitted);
        checks.that(
                StreamHistory.stored(api.all("/streams?limit=100", "streams"))
                        .equals(StreamHistory.stored(traffic.streams.expected(0))),
                "mirror: it differs");
        heard().forEach((destination, messages) -> checkAnnouncements(checks, destination, messages));
        // All definitions share the webhook's queue, which has one message in hand.
        checks.repeats(
                "webhook in all",
                stage.taken(Stage.HOOK, any -> true).stream()
                        .map(Audience::message)
                        .toList(),
                stage.repeatsAllowed(Stage.HOOK));
        traffic.payments.check(checks);
        traffic.safe.check(checks);
        traffic.customers.check(checks);
        onlooker.check(checks, traffic);
        checkOutput(checks);
    }

    /** A renamed definition differs only by the number that ends its name. */
    private static List<String> message(Receiver.Call call) {
        return List.of(Stream.of("id", "alert", "kind", "contract")
                .map(key -> call.event().path(key).asText())
                .collect(Collectors.joining(" "))
                .replaceFirst("\\d+$", ""));
    }

    private void checkAnnouncements(Checks checks, String destination, List<List<String>> messages) {
        Map<String, Placed> news = traffic.emitted.stream()
                .filter(one -> one.id().ledger() > Simulation.LIVE)
                .filter(one -> switch (destination) {
                    case World.CHAT -> one.event().contractId().equals(World.MARKET);
                    case STREAM_CHAT -> one.event().contractId().equals(StreamHistory.CONTRACT);
                    default -> !one.event().contractId().equals(Payments.CONTRACT);
                })
                .collect(Collectors.toMap(Placed::txHash, one -> one));
        List<String> once = messages.stream().flatMap(List::stream).distinct().toList();
        checks.same(destination, once, news.keySet());
        once.stream()
                .filter(news::containsKey)
                .map(news::get)
                .collect(Collectors.groupingBy(
                        one -> one.event().contractId(), Collectors.mapping(Placed::id, Collectors.toList())))
                .values()
                .forEach(ids -> checks.ascending(destination, ids));
        checks.repeats(destination, messages, stage.repeatsAllowed(destination));
    }

    private void checkOutput(Checks checks) throws IOException {
        StringBuilder output = new StringBuilder();
        for (Instances.Instance instance : stage.instances().all()) {
            Stream.of("/health", "/metrics", "/health/diag")
                    .forEach(path -> output.append(instance.api().text(path)));
        }
        try (Stream<Path> files = Files.walk(stage.world().dir)) {
            for (Path file : files.filter(file -> file.toString().matches(".*\\.(log|json|jsonl|db|db-wal)"))
                    .toList()) {
                output.append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        Stream.of(World.TOKEN, World.RPC_KEY, TestPostgres.PASSWORD, Receiver.KEY, Api.OPS_TOKEN)
                .forEach(secret -> checks.that(output.indexOf(secret) < 0, "output: it shows the secret " + secret));
        checks.that(output.indexOf("\\tat ") < 0 && output.indexOf("\tat ") < 0, "output: it has a stack trace");
    }
}
