package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * What the RPC's refusals say about the oldest ledger that it has. One address can balance over nodes that keep very
 * different histories, so a single refusal says little, and ledgers that are given up are gone for good.
 */
public final class FloorEvidence {
    /** Were two nodes in three short of history, this many refusals in a row would still come once in 3,000 times. */
    public static final int REFUSALS = 20;

    public static final Duration BETWEEN_TRIES = Duration.ofMillis(150);

    /** So that many contracts which are refused together count for no more than one that keeps asking. */
    private static final Duration LEAST_SPAN = BETWEEN_TRIES.multipliedBy(REFUSALS);

    private static final Duration KEPT = Duration.ofMinutes(2);

    /** A floor at most this far above another is that of the same node, which has dropped a few more ledgers since. */
    private static final int DRIFT = 12;

    private final List<Refusal> refusals = new ArrayList<>();

    private record Refusal(Moment at, long floor) {}

    /** Some node has served this ledger, so those that start later do not speak for the address. */
    public synchronized void served(long ledger) {
        refusals.removeIf(refusal -> refusal.floor() > ledger);
    }

    /** Takes in a refusal, and gives the address's floor once there is enough evidence for it. */
    public synchronized OptionalLong refused(long floor, Moment now) {
        refusals.removeIf(refusal -> now.since(refusal.at()).compareTo(KEPT) > 0);
        refusals.add(new Refusal(now, floor));
        while (refusals.size() > REFUSALS && isOld(refusals.get(1), now)) {
            refusals.remove(0);
        }
        return refusals.size() < REFUSALS || !isOld(refusals.get(0), now)
                ? OptionalLong.empty()
                : refusals.stream().mapToLong(Refusal::floor).reduce(FloorEvidence::lowest);
    }

    public static long lowest(long earlier, long later) {
        return later <= earlier + DRIFT ? later : earlier;
    }

    private static boolean isOld(Refusal refusal, Moment now) {
        return now.since(refusal.at()).compareTo(LEAST_SPAN) >= 0;
    }
}
