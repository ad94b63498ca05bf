package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Sender;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** A lane for each destination that has had mail. No lock spans two of them, so a stalled one delays no other. */
public final class Lanes {
    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
    private final Map<Destination.Kind, Sender> channels;
    private final Wakeup wakeup = new Wakeup();
    private final ServiceClock clock;
    private long claims;
    private volatile boolean open;

    /** @param channels the kinds that can be sent now; mail of any other kind waits */
    public Lanes(Map<Destination.Kind, Sender> channels, ServiceClock clock) {
        this.channels = channels;
        this.clock = clock;
    }

    boolean isOpen() {
        return open;
    }

    /** Closed lanes start no send, but still record the outcome of one. */
    public void setOpen(boolean open) {
        if (open) {
            lanes.values().forEach(lane -> lane.blockage.forget());
        }
        this.open = open;
    }

    public void wake(String destination) {
        lanes.computeIfAbsent(destination, key -> new Lane(Destination.ofKey(key)))
                .wake();
        wakeup.signal();
    }

    /** Waits briefly for a change, and gives the lanes whose turn it is. The caller must release each. */
    public List<Lane> awaitDue() throws InterruptedException {
        wakeup.awaitBriefly();
        return claimDue();
    }

    /** Lanes can share a limit, so the one that has waited longest asks first. */
    synchronized List<Lane> claimDue() {
        Moment now = clock.moment();
        List<Lane> due = new ArrayList<>(lanes.values().stream()
                .filter(lane -> (open || lane.hasUnrecorded()) && reaches(lane.destination()) && lane.isDue(now))
                .sorted(Comparator.comparing(Lane::lastClaim))
                .toList());
        due.removeIf(lane -> !channel(lane).admit(lane.destination()));
        due.forEach(lane -> lane.claim(++claims));
        return due;
    }

    /** False for a destination that is not configured now. */
    boolean reaches(Destination destination) {
        Sender channel = channels.get(destination.kind());
        return channel != null && channel.reaches(destination);
    }

    /** Whether its messages that are past their age can be given up without a try. */
    boolean mayExpire(Destination destination) {
        Lane lane = lanes.get(destination.key());
        return !reaches(destination) || (lane != null && lane.blockage.mayExpire(clock.moment()));
    }

    public void release(@ExchangeProperty("lane") Lane lane) {
        channel(lane).released(lane.destination());
        lane.release();
        wakeup.signal();
    }

    public boolean isIdle() {
        return lanes.values().stream().noneMatch(lane -> lane.isHeld() || lane.hasUnrecorded());
    }

    Sender channel(Lane lane) {
        return requireNonNull(channels.get(lane.destination().kind()));
    }

    Lane.@Nullable Trouble trouble(String destination) {
        Lane lane = lanes.get(destination);
        return lane == null ? null : lane.trouble();
    }
}
