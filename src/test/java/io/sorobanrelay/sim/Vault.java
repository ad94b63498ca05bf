package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.World;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * One contract that goes from {@code id} to {@code ids} and back and is renamed, with a chat, a window, tables, an alert on rows and a sink. Its
 * events are numbered, and each belongs to a batch. The window fires once for a batch, at the third event that it hears of it. If
 * its state is lost, a frequent batch soon fires again, and a rare one fires late or never.
 */
final class Vault extends Edited {
    static final String CHAT = "-1005550001111";

    private static final String CONTRACT = Vals.contract("vault");

    /** The first and last ledgers of the events that may have been committed while the file had no alerts. */
    private final List<Stretch> withoutAlerts = new CopyOnWriteArrayList<>();

    private volatile boolean isGroup;
    private long count;

    private record Stretch(long from, long to) {}

    Vault(Stage stage, long seed) {
        super(stage, "vault", seed);
    }

    /** Every second event is of the batch 0, every fourth of the batch 1, and so on. */
    private static long batch(long number) {
        return Long.numberOfTrailingZeros(number);
    }

    @Override
    List<MockEvent> next(Random chain, boolean old) {
        count++;
        return List.of(MockEvent.of(CONTRACT, "claim", List.of(Vals.u32(batch(count))), Vals.u32(count)));
    }

    @Override
    String head() {
        return (isGroup ? "ids: [" + CONTRACT + "]" : "id: " + CONTRACT) + "\nstartLedger: " + World.START
                + """

                events: {claim: {topics: {batch: u32}, value: bare, fields: {n: u32}, template: 'claim #{{n}}'}}
                destinations: {chat: '<chat>'}
                """.replace("<chat>", CHAT);
    }

    @Override
    List<String> tail() {
        return List.of(
                "tables: {sums: {event: claim, key: {who: event.contractId}, add: {total: n}}, batches: {event: claim, key: {batch: batch}, count: n}}\n",
                sink(),
                """
                alerts:
                  each: {events: claim}
                  third: {over: {window: 1d, by: batch, count: {atLeast: 3}, sum: {n: {atLeast: 1}}}, template: 'a batch has three'}
                  middling: {table: batches, when: {n: {atLeast: 3, below: 12}}, destinations: []}
                """);
    }

    /** Its sink is stuck until the pass is over. */
    @Override
    boolean isPruned() {
        return false;
    }

    @Override
    Map<String, Runnable> edits() {
        Map<String, Runnable> edits = super.edits();
        edits.put(
                "id to ids, or back",
                () -> withABacklog(() -> {
                    isGroup = !isGroup;
                    write();
                    awaitStored(any -> true);
                }));
        edits.put(
                "rename",
                () -> withABacklog(() -> {
                    isGroup = random.nextBoolean();
                    rename();
                }));
        return edits;
    }

    /** A queue that is five seconds behind has its definitions take turns, which must not mix up one that was renamed. */
    private void withABacklog(Runnable edit) {
        stage.weather().stuck.add(CHAT);
        instances.untilLedgersPass(4);
        edit.run();
        stage.weather().stuck.remove(CHAT);
    }

    /** The other replica has {@code ids} for {@code id}, or the reverse, which makes no event late. */
    @Override
    Runnable differ(Folder replica) {
        isGroup = !isGroup;
        writeTo(replica);
        isGroup = !isGroup;
        return () -> writeTo(replica);
    }

    @Override
    void cutShort() {
        long from = firstUnread();
        super.cutShort();
        long fresh = instances.tip();
        instances.until(
                "the alerts are back",
                () -> stage.api()
                        .get("/alerts")
                        .path("alerts")
                        .valueStream()
                        .filter(alert -> alert.path("contract").asText().equals(name))
                        .anyMatch(alert -> alert.path("lastFiredLedger").asLong() >= fresh));
        withoutAlerts.add(new Stretch(from, freshLedger()));
    }

    private static boolean isHeard(JsonNode body) {
        return body.path("alert").asText().equals("each");
    }

    @Override
    void check(Checks checks, List<JsonNode> stored, List<JsonNode> heard) {
        List<Placed> news = emitted.stream()
                .filter(one -> one.id().ledger() > Simulation.LIVE)
                .toList();
        // In the order in which they were committed.
        Set<Long> byAlerts = heard.stream()
                .filter(Vault::isHeard)
                .map(body -> body.at("/fields/n").asLong())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        checks.same(
                name + " events that passed its alerts",
                news.stream()
                        .filter(one -> !byAlerts.contains(amount(one)) && !mayPassTheAlerts(one))
                        .map(Edited::amount)
                        .toList(),
                List.of());

        List<String> fired = heard.stream()
                .filter(body -> body.has("window"))
                .map(body -> body.at("/fields/batch") + " " + body.at("/window/count") + " "
                        + body.at("/window/sum/n").asText())
                .toList();
        checks.same(
                name + " window",
                fired.stream().distinct().toList(),
                byAlerts.stream().collect(Collectors.groupingBy(Vault::batch)).entrySet().stream()
                        .filter(batch -> batch.getValue().size() >= 3)
                        .map(batch -> batch.getKey() + " 3 "
                                + batch.getValue().stream()
                                        .limit(3)
                                        .mapToLong(n -> n)
                                        .sum())
                        .toList());
        checks.repeats(name + " window", fired.stream().map(List::of).toList(), stage.repeatsAllowed(Stage.HOOK));
        checkChat(checks, news, byAlerts);
        checkRows(checks, heard);
    }

    /** A batch that grew through the whole range between two looks was never seen in it. Any other is told once, and resolved once. */
    private void checkRows(Checks checks, List<JsonNode> heard) {
        Map<Long, List<String>> told = heard.stream()
                .filter(body -> body.has("row"))
                .distinct()
                .collect(Collectors.groupingBy(
                        body -> body.at("/row/batch").asLong(),
                        Collectors.mapping(body -> body.path("kind").asText(), Collectors.toList())));
        emitted.stream()
                .collect(Collectors.groupingBy(one -> batch(amount(one)), Collectors.counting()))
                .forEach((batch, size) -> {
                    List<String> kinds = told.getOrDefault(batch, List.of());
                    boolean right = size >= 12
                            ? kinds.isEmpty() || kinds.equals(List.of("row", "resolved"))
                            : kinds.equals(size >= 3 ? List.of("row") : List.of());
                    checks.that(
                            right,
                            name + " rows: the batch " + batch + " has " + size + " events, and was told as " + kinds);
                });
    }

    private boolean mayPassTheAlerts(Placed event) {
        long ledger = event.id().ledger();
        // An event that is read late may be committed at any later time.
        return withoutAlerts.stream()
                .anyMatch(stretch -> ledger <= stretch.to() && (ledger >= stretch.from() || mayBeLate(event)));
    }

    private void checkChat(Checks checks, List<Placed> news, Set<Long> byAlerts) {
        List<List<Long>> messages = stage.world().posts.stream()
                .filter(post -> post.chat().equals(CHAT))
                .map(post -> World.claimsIn(post.text()))
                .toList();
        List<Long> once = messages.stream().flatMap(List::stream).distinct().toList();
        checks.same(name + " chat", once, news.stream().map(Edited::amount).toList());
        checks.repeats(name + " chat", messages, stage.repeatsAllowed(CHAT));
        Set<Long> live =
                news.stream().filter(one -> !mayBeLate(one)).map(Edited::amount).collect(Collectors.toSet());
        // In a chat that has fallen behind, the order holds for each alert.
        once.stream()
                .filter(live::contains)
                .collect(Collectors.partitioningBy(byAlerts::contains))
                .values()
                .forEach(numbers -> checks.ascending(name + " chat", numbers));
    }
}
