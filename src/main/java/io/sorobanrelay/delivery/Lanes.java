package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Wakeup;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** A lane for each destination that has had mail. No lock spans two of them, so a stalled one delays no other. */
public final class Lanes {
    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
    private final Map<Destination.Kind, Channel> channels;
    private final Wakeup wakeup = new Wakeup();
    private final Clock clock;
    private volatile boolean open;

    /** @param channels the kinds that can be sent now; mail of any other kind waits */
    public Lanes(Map<Destination.Kind, Channel> channels, Clock clock) {
        this.channels = channels;
        this.clock = clock;
    }

    boolean isOpen() {
        return open;
    }

    /** Closed lanes start no send, but still record the outcome of one. */
    public void setOpen(boolean open) {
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
        Instant now = clock.instant();
        return lanes.values().stream()
                .filter(lane -> (open || lane.hasUnrecorded())
                        && channels.containsKey(lane.destination().kind())
                        && channel(lane).reaches(lane.destination())
                        && lane.claim(now))
                .toList();
    }

    public void release(@ExchangeProperty("lane") Lane lane) {
        lane.release();
        wakeup.signal();
    }

    public boolean isIdle() {
        return lanes.values().stream().noneMatch(lane -> lane.isHeld() || lane.hasUnrecorded());
    }

    Channel channel(Lane lane) {
        return requireNonNull(channels.get(lane.destination().kind()));
    }

    Lane.@Nullable Trouble trouble(String destination) {
        Lane lane = lanes.get(destination);
        return lane == null ? null : lane.trouble();
    }
}
