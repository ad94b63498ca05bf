package io.sorobanrelay.chain.lake;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.platform.common.Causes;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Fetches a lake's files ahead of their turn, since at one file a ledger the latency would set the speed. It keeps more requests
 * in flight while they succeed, and half as many after a failure. It is for one thread.
 */
final class Prefetcher {
    private static final int MOST_IN_FLIGHT = 64;
    /** What the files that wait for their turn usually take. */
    private static final int USUAL_BYTES =
            (int) Math.min(12 << 20, Runtime.getRuntime().maxMemory() / 32);
    /** They share this as their limit, and one that is over its share is fetched again alone. */
    private static final int MOST_BYTES = 4 * USUAL_BYTES;

    private static final int TRIES = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Lake lake;
    private final Map<Long, Request> requests = new HashMap<>();
    private int window = 1;
    private int averageBytes;
    /** Once a file has used up its tries, the next get one each. */
    private boolean failing;

    private volatile boolean longEnding;

    private record Request(CompletableFuture<LakeFiles.Fetched> file, boolean alone) {}

    Prefetcher(Lake lake) {
        this.lake = lake;
    }

    /**
     * The first of the batches.
     *
     * @throws LakeException which names it, unless the whole lake is at fault
     */
    LakeFiles.Fetched first(LakeLayout layout, List<Long> batches) {
        long batch = batches.get(0);
        long began = System.nanoTime();
        for (int tries = 1; ; tries++) {
            batches.stream()
                    .limit(window)
                    .forEach(one -> requests.computeIfAbsent(one, any -> request(layout.names(one))));
            Request request = requireNonNull(requests.remove(batch));
            try {
                LakeFiles.Fetched file = Lake.join(request.file());
                answered(file.held());
                return file;
            } catch (LakeException e) {
                boolean passing = e.kind() == LakeException.Kind.UNAVAILABLE;
                if (e.kind() == LakeException.Kind.TOO_LARGE && !request.alone()) {
                    window = 1;
                } else if (passing && !failing && tries < TRIES && System.nanoTime() - began < PATIENCE.toNanos()) {
                    slowDown(tries, e.retryAfter());
                } else {
                    if (passing) {
                        // This throws if the fault is not the file's own.
                        lake.layout();
                    }
                    answered(averageBytes);
                    failing = passing;
                    throw new LakeException(
                            e.kind(),
                            layout.names(batch).get(0) + " " + e.getMessage()
                                    + (e.kind() == LakeException.Kind.TOO_LARGE
                                            ? ". A heap of 400 MB allows 48 MiB, and a folder more"
                                            : ""));
                }
            }
        }
    }

    private void answered(int bytes) {
        failing = false;
        averageBytes = averageBytes == 0 ? bytes : averageBytes + (bytes - averageBytes) / 8;
        window = Math.max(1, Math.min(Math.min(window + 1, MOST_IN_FLIGHT), USUAL_BYTES / Math.max(1, averageBytes)));
    }

    private void slowDown(int tries, Duration asked) {
        window = Math.max(1, window / 2);
        Duration own = lake.clock.beat().dividedBy(10).multipliedBy(1L << (2 * (tries - 1)));
        LockSupport.parkNanos(Math.max(own.toNanos(), Math.min(asked.toNanos(), PATIENCE.toNanos())));
        // They failed together, and are asked for again together.
        requests.values().removeIf(request -> request.file().isCompletedExceptionally());
    }

    /** By each of its names in turn, beginning with the ending that was found last. */
    private Request request(List<String> names) {
        int share = MOST_BYTES / window;
        boolean longFirst = longEnding;
        List<String> inTurn = names.stream()
                .sorted(Comparator.comparing(name -> name.endsWith("d") != longFirst))
                .toList();
        CompletableFuture<LakeFiles.Fetched> file = lake.files.fetch(inTurn.get(0), share);
        for (String name : inTurn.subList(1, inTurn.size())) {
            file = file.exceptionallyCompose(failure ->
                    isAbsent(failure) ? lake.files.fetch(name, share) : CompletableFuture.failedFuture(failure));
        }
        return new Request(
                file.thenApply(found -> {
                    longEnding = found.name().endsWith("d");
                    return found;
                }),
                window == 1);
    }

    private static boolean isAbsent(Throwable failure) {
        return Causes.find(failure, LakeException.class)
                .filter(e -> e.kind() == LakeException.Kind.ABSENT)
                .isPresent();
    }

    /** Drops what has been fetched for any other batch. */
    void keepOnly(Collection<Long> batches) {
        requests.keySet().retainAll(new HashSet<>(batches));
    }
}
