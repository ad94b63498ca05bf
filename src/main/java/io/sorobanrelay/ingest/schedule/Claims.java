package io.sorobanrelay.ingest.schedule;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The requests under way. A watch is in at most two: the one whose page is being committed, and the next, which is fetched
 * and decoded meanwhile. {@link Schedule}'s lock guards it.
 */
final class Claims {
    private final IdentityHashMap<Poll, Claim> running = new IdentityHashMap<>();

    /** The one whose next request is being read ahead. There is only one, since that holds a whole page, decoded. */
    private @Nullable Claim leading;

    private static final class Claim {
        final RequestKind kind;

        @Nullable
        Poll next;

        Claim(RequestKind kind) {
            this.kind = kind;
        }
    }

    boolean isEmpty() {
        return running.isEmpty();
    }

    boolean hasPlace(RequestKind kind) {
        return running.values().stream().filter(claim -> claim.kind == kind).count() < kind.atOnce;
    }

    Set<Long> watchIds() {
        return running.keySet().stream().flatMap(poll -> poll.ids().stream()).collect(Collectors.toSet());
    }

    void add(Poll poll, RequestKind kind) {
        running.put(poll, new Claim(kind));
    }

    boolean holds(Poll poll) {
        return running.containsKey(poll);
    }

    void offer(Poll poll, Poll next) {
        requireNonNull(running.get(poll)).next = next;
    }

    /** Takes up an offer, of a kind that has no request waiting for the place that it would inherit. */
    Optional<Poll> readAhead(Set<RequestKind> crowded) {
        for (Claim claim : running.values()) {
            if (leading == null && claim.next != null && !crowded.contains(claim.kind)) {
                leading = claim;
                return Optional.of(claim.next);
            }
        }
        return Optional.empty();
    }

    @SuppressWarnings("ReferenceEquality") // An abandoned request can equal a later one.
    boolean isAhead(Poll poll) {
        return leading != null && leading.next == poll;
    }

    void abandonReadAhead() {
        running.values().forEach(claim -> claim.next = null);
        leading = null;
    }

    /** Ends the poll's claim. The request that was read ahead takes over the claim if it is still wanted, and is otherwise abandoned. */
    void release(Poll poll, Predicate<Poll> wanted) {
        Claim claim = running.remove(poll);
        if (claim != null && claim == leading) {
            leading = null;
            Optional.ofNullable(claim.next).filter(wanted).ifPresent(next -> add(next, claim.kind));
        }
    }
}
