package io.sorobanrelay.ingest.schedule;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The requests under way. A watch is in at most two: the one whose page is being committed, and the next, which is fetched
 * and decoded meanwhile. {@link Schedule}'s lock guards it.
 */
final class Claims {
    private final IdentityHashMap<Poll, Claim> running = new IdentityHashMap<>();

    /** Only one request at a time is read ahead, since it holds a whole page, decoded. */
    private @Nullable Poll ahead;

    /** @param next the request that could be read ahead of this one's commit */
    private record Claim(RequestKind kind, @Nullable Poll next) {}

    boolean isEmpty() {
        return running.isEmpty();
    }

    boolean hasPlace(RequestKind kind) {
        return running.values().stream().filter(claim -> claim.kind() == kind).count() < kind.atOnce;
    }

    Set<String> watchIds() {
        return running.keySet().stream()
                .flatMap(poll -> poll.members().keySet().stream())
                .collect(Collectors.toSet());
    }

    void add(Poll poll, RequestKind kind) {
        running.put(poll, new Claim(kind, null));
    }

    void offer(Poll poll, Poll next) {
        running.computeIfPresent(poll, (same, claim) -> new Claim(claim.kind(), next));
    }

    /** Takes up an offer, if its kind has a place to spare. */
    Optional<Poll> readAhead() {
        for (var entry : running.entrySet()) {
            Claim claim = entry.getValue();
            if (ahead == null && claim.next() != null && hasPlace(claim.kind())) {
                entry.setValue(new Claim(claim.kind(), null));
                ahead = claim.next();
                add(ahead, claim.kind());
                return Optional.of(ahead);
            }
        }
        return Optional.empty();
    }

    boolean isAhead(Poll poll) {
        return poll.equals(ahead);
    }

    /** Whether the page before this one is still on its way. */
    boolean mustWait(Poll poll) {
        return isAhead(poll)
                && Collections.frequency(
                                running.keySet().stream().map(Poll::ids).toList(), poll.ids())
                        > 1;
    }

    /** The request that was read ahead is now its watches' first. */
    void caughtUp() {
        ahead = null;
    }

    void release(Poll poll) {
        running.remove(poll);
        ahead = isAhead(poll) ? null : ahead;
    }
}
