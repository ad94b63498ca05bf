package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The relay's processes in one run, one for each copy of the {@link Folder}, and the waits that fail when one of them exits. */
final class Instances implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    final Api api = new Api(this::urls);
    final SteppedClock clock;

    private final World world;
    private final Folder folder;
    private final List<String> flags;
    private final Map<Integer, Instance> running = new ConcurrentSkipListMap<>();
    /** A mistake in a file stops a start, by design, so no process starts while a file is invalid on purpose. */
    private final Lock starts = new ReentrantLock(true);

    static final class Instance {
        final int replica;
        final JarProcess process;
        private volatile String url = "";
        private volatile boolean frozen;

        private Instance(int replica, JarProcess process) {
            this.replica = replica;
            this.process = process;
        }

        /** Empty while it cannot answer. */
        private List<String> urls() {
            if (url.isEmpty() && process.out().contains("listening on")) {
                url = process.url();
            }
            return url.isEmpty() || frozen ? List.of() : List.of(url);
        }

        Api api() {
            return new Api(this::urls);
        }

        JsonNode health() {
            return api().get("/health");
        }

        boolean answers() {
            return !urls().isEmpty();
        }

        private boolean leads() {
            return answers() && health().path("role").asText().equals("leader");
        }

        void freeze(boolean freeze) {
            frozen = freeze;
            process.signal(freeze ? "STOP" : "CONT");
        }
    }

    Instances(World world, Folder folder, List<String> flags) {
        this.world = world;
        this.folder = folder;
        this.flags = new ArrayList<>(flags);
        // A killed process leaves SQLite's native library in its temporary folder.
        this.flags.add("-Djava.io.tmpdir=" + world.dir);
        clock = new SteppedClock(world.dir.resolve("clock"));
    }

    void launch(int replica) {
        starts.lock();
        try {
            Map<String, String> env = new HashMap<>(world.env);
            env.putAll(clock.environment());
            env.put("CONTRACTS_DIR", folder.copies().get(replica).toString());
            if (folder.copies().size() > 1) {
                env.put("DATA_DIR", Files.createTempDirectory(world.dir, "data").toString());
            }
            running.put(replica, new Instance(replica, JarProcess.java(world.dir, env, flags, "run")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            starts.unlock();
        }
    }

    void kill(Instance instance) {
        running.remove(instance.replica);
        instance.process.close();
    }

    /** With SIGTERM, which gives up the lease at once. */
    void stop(Instance instance) throws InterruptedException {
        running.remove(instance.replica);
        try (JarProcess process = instance.process) {
            process.terminate();
            assertThat(process.exitCode()).as(process.err()).isZero();
        }
    }

    void whileNoneStarts(Runnable action) {
        starts.lock();
        try {
            untilAllHaveStarted();
            action.run();
        } finally {
            starts.unlock();
        }
    }

    List<Instance> all() {
        return List.copyOf(running.values());
    }

    private List<String> urls() {
        return all().stream().flatMap(instance -> instance.urls().stream()).toList();
    }

    Instance awaitLeader() {
        return ask("one instance leads", () -> {
            List<Instance> leaders = all().stream().filter(Instance::leads).toList();
            return leaders.size() == 1 ? leaders.get(0) : null;
        });
    }

    void untilAllHaveStarted() {
        until(
                "every instance has started",
                () -> all().stream().allMatch(instance -> instance.frozen || instance.answers()));
    }

    long tip() {
        return world.chain.window().latest();
    }

    void untilLedgersPass(int count) {
        long tip = tip();
        until("ledgers pass", () -> tip() > tip + count);
    }

    void untilALaterLedgerIsRead() {
        long tip = tip();
        until("a later ledger is read", () -> api.hasSeenATipAfter(tip));
    }

    /** Says whether the condition came to hold before so many more ledgers had closed. */
    boolean within(int ledgers, String what, Supplier<Boolean> condition) {
        long last = tip() + ledgers;
        return ask(what, () -> condition.get() ? Boolean.TRUE : tip() > last ? Boolean.FALSE : null);
    }

    /** Asks again while the answer is null, or no instance can give one. */
    <T> T ask(String what, Supplier<T> question) {
        AtomicReference<T> answer = new AtomicReference<>();
        until(what, () -> Objects.nonNull(answer.updateAndGet(none -> question.get())));
        return answer.get();
    }

    void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsMatching(e -> e instanceof StoreException || e instanceof Api.Unavailable)
                .failFast("an instance exited", this::assertAlive)
                .until(condition);
    }

    private void assertAlive() {
        for (Instance instance : all()) {
            // Another thread may have ended it on purpose since the list was taken.
            if (!instance.process.isAlive() && running.containsValue(instance)) {
                throw new AssertionError(instance.process.err());
            }
        }
    }

    @Override
    public void close() {
        all().forEach(this::kill);
    }
}
