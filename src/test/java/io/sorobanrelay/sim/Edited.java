package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.support.Receiver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A definition that is edited while the relay runs, and whose oldest events are pruned, with the model of what it must have done
 * in the end. No edit may cost it an event. An edit that takes an address away only allows that address's events to be late.
 */
abstract class Edited {
    /** An instance may go on with the files that it last read for this many ledgers. */
    private static final int STALE_LEDGERS = 3;

    final Stage stage;
    final Instances instances;
    final Random random;
    /** Its events on the chain, whether or not it is to have them. */
    final List<Placed> emitted = new CopyOnWriteArrayList<>();

    volatile String name;

    private final String firstName;
    private final List<Absence> absences = new CopyOnWriteArrayList<>();
    private String file;
    private int renames;

    /** The ledgers, both included, in which events of these addresses may be read late. */
    private record Absence(Predicate<String> addresses, long from, long to) {}

    Edited(Stage stage, String name, long seed) {
        this.stage = stage;
        this.name = name;
        instances = stage.instances();
        random = new Random(seed * 613 + name.hashCode());
        firstName = name;
        file = name + ".yaml";
    }

    /** The events of its next ledger. Retention must delete those of an old ledger. */
    abstract List<MockEvent> next(Random chain, boolean old);

    /** The lines that make it follow and announce its events. */
    abstract String head();

    /** The further keys of its file, which a file that is cut short lacks. A table is named {@code sums}. */
    abstract List<String> tail();

    /** The addresses through which it wants the event. */
    Set<String> addresses(Placed event) {
        return Set.of(event.event().contractId());
    }

    /** What its table must hold in {@code total}, by the column {@code who}. */
    Map<String, Long> sums(List<Placed> events) {
        return events.stream()
                .collect(
                        Collectors.groupingBy(one -> one.event().contractId(), Collectors.summingLong(Edited::amount)));
    }

    /** The events that it must have taken, given the ids of those that it has stored. */
    List<Placed> due(Set<String> stored) {
        return emitted;
    }

    /** Whether the promise leaves it open if this live event is announced. */
    boolean maySkip(Placed event) {
        return false;
    }

    /** Whether the retention pass that the run waits for must delete its old events. */
    boolean isPruned() {
        return true;
    }

    /** Any further checks, given its stored events and what the webhook took of it. */
    void check(Checks checks, List<JsonNode> stored, List<JsonNode> heard) {}

    /** Each leaves the files valid and whole, and returns when the relay has been seen to follow them. */
    Map<String, Runnable> edits() {
        Map<String, Runnable> edits = new LinkedHashMap<>();
        edits.put("file away", () -> without(any -> true, () -> awayFor(this::hold)));
        edits.put("rename", this::rename);
        edits.put(
                "rename in two edits",
                () -> without(
                        any -> true,
                        () -> awayFor(() -> {
                            hold();
                            file = nextName() + ".yaml";
                        })));
        edits.put("definition cut short", this::cutShort);
        edits.put(
                "definition cut in mid-line",
                () -> instances.whileNoneStarts(() -> {
                    stage.folder().write(file, text(0) + "tables: {sums: {ev");
                    instances.untilLedgersPass(2);
                    write();
                }));
        return edits;
    }

    /** Gives one replica other files, and returns what makes them the same again. */
    Runnable differ(Folder replica) {
        long from = firstUnread();
        replica.delete(file);
        return () -> {
            write();
            returned(any -> true, from);
        };
    }

    static long amount(Placed event) {
        return Checks.number(event).orElseThrow();
    }

    final String sinkPath() {
        return Stage.HOOK + "/" + firstName;
    }

    final String sink() {
        return "sink: {webhook: '" + stage.receiver().url() + "/" + firstName + "'}\n";
    }

    final boolean has(String key) {
        return tail().stream().anyMatch(lines -> lines.startsWith(key + ":"));
    }

    /** What its sink has acknowledged, with any repeats. */
    final List<String> sunk() {
        return stage.taken(sinkPath(), any -> true).stream()
                .map(Receiver.Call::event)
                .map(event -> event.path("id").asText())
                .toList();
    }

    /** Whether it has had that name. */
    final boolean answersTo(String other) {
        return other.startsWith(firstName);
    }

    private String text(int keys) {
        return "name: " + name + "\n" + head() + String.join("", tail().subList(0, keys));
    }

    void write() {
        writeTo(stage.folder());
    }

    final void writeTo(Folder folder) {
        folder.write(file, text(tail().size()));
    }

    private String nextName() {
        name = firstName + ++renames;
        return name;
    }

    final void awayFor(Runnable action) {
        stage.folder().delete(file);
        action.run();
        write();
    }

    /** Long enough for a leader to see an edit, and to commit a page by it. */
    final void hold() {
        instances.untilLedgersPass(1 + random.nextInt(4));
        instances.untilALaterLedgerIsRead();
    }

    void rename() {
        nextName();
        write();
        awaitStored(any -> true);
    }

    void cutShort() {
        stage.folder().write(file, text(random.nextInt(tail().size())));
        hold();
        write();
        awaitStored(any -> true);
    }

    /** Deals an edit that takes these addresses away and then brings them back. */
    final void without(Predicate<String> addresses, Runnable edit) {
        long from = firstUnread();
        edit.run();
        returned(addresses, from);
    }

    final long firstUnread() {
        return instances.ask("the position of " + name, () -> {
            JsonNode ledger = stage.api().contract(name).path("ledger");
            return ledger.isNumber() ? ledger.asLong() : null;
        });
    }

    /** Waits until the addresses, which the files have just brought, are followed. Their events from that ledger on may be late. */
    final void returned(Predicate<String> addresses, long from) {
        awaitStored(addresses);
        absences.add(new Absence(addresses, from, instances.tip() + STALE_LEDGERS));
    }

    /** Waits for a new event that only these addresses can have brought, which shows that the latest files are in force. */
    final void awaitStored(Predicate<String> addresses) {
        long from = freshLedger();
        instances.until(name + " stores an event after an edit", () -> {
            List<String> proofs = emitted.stream()
                    .filter(one ->
                            one.id().ledger() >= from && addresses(one).stream().allMatch(addresses))
                    .map(one -> one.id().toString())
                    .toList();
            return !proofs.isEmpty()
                    && stage.api().eventIds("contract=" + name + "&fromLedger=" + from).stream()
                            .anyMatch(proofs::contains);
        });
    }

    /** The first ledger that will be read by the files as they are now. */
    final long freshLedger() {
        return instances.tip() + STALE_LEDGERS;
    }

    /** An event is live if any one of its addresses was followed throughout. */
    final boolean mayBeLate(Placed event) {
        long ledger = event.id().ledger();
        return ledger <= Simulation.LIVE
                || addresses(event).stream()
                        .allMatch(address -> absences.stream()
                                .anyMatch(absence -> absence.addresses().test(address)
                                        && absence.from() <= ledger
                                        && ledger <= absence.to()));
    }
}
