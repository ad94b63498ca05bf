package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.Senders;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.ExchangeProperty;

/** A lane for each destination that has had mail. No lock spans two of them, so a stalled one delays no other. */
public final class Lanes {
    /** By scheme and then by key, with the one that was claimed last at the end. */
    private final Map<String, Map<String, Lane>> lanes = new LinkedHashMap<>();

    private final Senders senders;
    private final Wakeup wakeup = new Wakeup();
    private final ServiceClock clock;

    private volatile boolean open;

    public Lanes(Senders senders, ServiceClock clock) {
        this.senders = senders;
        this.clock = clock;
        senders.all().forEach(sender -> lanes.put(sender.scheme(), new LinkedHashMap<>()));
    }

    boolean isOpen() {
        return open;
    }

    /** Closed lanes start no send, but still record the outcome of one. */
    public synchronized void setOpen(boolean open) {
        if (open) {
            all().forEach(lane -> lane.diagnosis.forget());
        }
        this.open = open;
    }

    /** By its destination's key. */
    synchronized Lane lane(String key) {
        return requireNonNull(lanes.get(key.substring(0, key.indexOf(':'))))
                .computeIfAbsent(key, any -> new Lane(senders.ofKey(key)));
    }

    private Stream<Lane> all() {
        return lanes.values().stream().flatMap(kind -> kind.values().stream());
    }

    public synchronized void wake(String key) {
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
        List<Lane> due = new ArrayList<>();
        for (Sender sender : senders.all()) {
            Map<String, Lane> ofKind = requireNonNull(lanes.get(sender.scheme()));
            int first = due.size();
            for (Iterator<Lane> each = ofKind.values().iterator();
                    each.hasNext() && !sender.pace().isSaturated(); ) {
                Lane lane = each.next();
                if (sender.isForFollowers() && lane.isIdle()) {
                    each.remove();
                } else if ((open || lane.hasUnrecorded())
                        && lane.isDue(now)
                        && lane.destination().isReached()
                        && sender.pace().admit(lane.destination().address())) {
                    lane.claim();
                    each.remove();
                    due.add(lane);
                }
            }
            due.subList(first, due.size())
                    .forEach(lane -> ofKind.put(lane.destination().key(), lane));
        }
        return due;
    }

    /** Whether the exchange that holds a lane sends now: once, and then on for a moment unless the lane has a pace to keep. */
    public boolean hasTurn(@ExchangeProperty("lane") Lane lane) {
        return lane.hasTurn(
                clock.moment(),
                open && lane.pace().isUnlimited() && lane.destination().isReached());
    }

    public void release(@ExchangeProperty("lane") Lane lane) {
        lane.pace().released(lane.destination().address());
        lane.release();
        wakeup.signal();
    }

    public synchronized boolean isIdle() {
        return all().noneMatch(lane -> lane.isHeld() || lane.hasUnrecorded());
    }
}
