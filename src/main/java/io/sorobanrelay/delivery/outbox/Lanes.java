package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.delivery.Senders;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.ExchangeProperty;

/** A lane for each destination that has had mail. No lock spans two of them, so a stalled one delays no other. */
public final class Lanes {
    private final Map<String, Lane> lanes = new ConcurrentHashMap<>();
    private final Senders senders;
    private final Wakeup wakeup = new Wakeup();
    private final ServiceClock clock;
    private long claims;
    private volatile boolean open;

    public Lanes(Senders senders, ServiceClock clock) {
        this.senders = senders;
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

    /** By its destination's key. */
    Lane lane(String key) {
        return lanes.computeIfAbsent(key, any -> new Lane(senders.ofKey(key)));
    }

    public void wake(String key) {
        lane(key).wake();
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
        List<Lane> due = new ArrayList<>(lanes.values());
        due.removeIf(lane -> !(open || lane.hasUnrecorded())
                || !lane.isDue(now)
                || !lane.destination().isReached());
        due.sort(Comparator.comparing(Lane::lastClaim));
        due.removeIf(lane -> !lane.pace().admit(lane.destination().address()));
        due.forEach(lane -> lane.claim(++claims));
        return due;
    }

    public void release(@ExchangeProperty("lane") Lane lane) {
        lane.pace().released(lane.destination().address());
        lane.release();
        wakeup.signal();
    }

    public boolean isIdle() {
        return lanes.values().stream().noneMatch(lane -> lane.isHeld() || lane.hasUnrecorded());
    }
}
