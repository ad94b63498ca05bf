package io.sorobanrelay.sim;

import io.sorobanrelay.sim.Instances.Instance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/** Edits each definition in a thread of its own, so that edits meet each other and the blows. */
final class Editors implements AutoCloseable {
    /** Each definition has so many edits however short the run, and no more before a replica's files begin to differ. */
    private static final int LEAST_EDITS = 2;
    /** Twice the 15 s after which a replica must say that its files differ. */
    private static final int LEDGERS_TO_TELL = 45;

    private static final String DIFFER = "replica with other files";

    /** What went wrong that the end of the run can no longer show. */
    final List<String> faults = new CopyOnWriteArrayList<>();

    private final Stage stage;
    private final Instances instances;
    private final Predicate<String> kinds;
    private final int oddReplica;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> editing = new ArrayList<>();
    private final List<Runnable> mends = new CopyOnWriteArrayList<>();
    private volatile boolean ending;
    private boolean hasToldOfIt;
    private boolean oddReplicaHasLed;

    /** @param kinds which edits are dealt, by name */
    Editors(Stage stage, Predicate<String> kinds, long seed) {
        this.stage = stage;
        this.kinds = kinds;
        instances = stage.instances();
        oddReplica = (int) (seed % 2);
    }

    boolean deals(String kind) {
        return kinds.test(kind);
    }

    void begin(List<Edited> definitions) {
        definitions.stream()
                .filter(definition -> !definition.edits().isEmpty())
                .forEach(definition -> editing.add(threads.submit(() -> edit(definition))));
    }

    private void edit(Edited definition) {
        Map<String, Runnable> edits = definition.edits();
        List<String> plan =
                new ArrayList<>(edits.keySet().stream().filter(kinds).toList());
        Collections.shuffle(plan, definition.random);
        if (plan.remove(Purse.SWAP)) {
            plan.add(Math.min(plan.size(), definition.random.nextInt(LEAST_EDITS)), Purse.SWAP);
        }
        boolean differs = stage.folder().copies().size() > 1 && deals(DIFFER);
        for (int i = 0; i < plan.size() && (i < LEAST_EDITS || !(ending || differs)); i++) {
            stage.weather().count("edit: " + plan.get(i), definition.name);
            edits.get(plan.get(i)).run();
        }
        if (differs) {
            stage.weather().count("edit: " + DIFFER, definition.name);
            mends.add(definition.differ(stage.folder().of(oddReplica)));
        }
    }

    /** Between the blows, sees whether replicas that differ have already done what {@link #end} would wait for. */
    void look(Instance leader) {
        if (!mends.isEmpty() && mends.size() == editing.size()) {
            hasToldOfIt = hasToldOfIt || instances.ask("the replicas' health", this::anyDiffers);
            oddReplicaHasLed |= leader.replica == oddReplica;
        }
    }

    /** Returns when all files are whole and in force. A replica that had other files has said so by then, and has led. */
    void end() throws ExecutionException, InterruptedException {
        ending = true;
        for (Future<?> editor : editing) {
            editor.get();
        }
        if (mends.isEmpty()) {
            return;
        }
        instances.untilAllHaveStarted();
        if (!hasToldOfIt && !instances.within(LEDGERS_TO_TELL, "a replica says that it differs", this::anyDiffers)) {
            faults.add("replicas: neither says that its definitions differ");
        }
        if (!oddReplicaHasLed) {
            letTheOddReplicaLead();
        }
        for (Future<?> mending : mends.stream().map(threads::submit).toList()) {
            mending.get();
        }
        instances.untilAllHaveStarted();
        if (!instances.within(LEDGERS_TO_TELL, "the replicas agree", () -> !anyDiffers())) {
            faults.add("replicas: one says that its definitions differ, though they are the same again");
        }
    }

    private void letTheOddReplicaLead() throws InterruptedException {
        Instance leader = instances.awaitLeader();
        if (leader.replica != oddReplica) {
            instances.stop(leader);
            instances.awaitLeader();
            instances.launch(leader.replica);
        }
        instances.untilLedgersPass(3);
        instances.untilALaterLedgerIsRead();
    }

    private boolean anyDiffers() {
        return instances.all().stream()
                .anyMatch(instance -> instance.answers()
                        && instance.health().path("problems").toString().contains("differ"));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
