package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.Lane;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.camel.ExchangeProperty;

/** A lane for each destination that has had mail in the outbox. No lock spans two of them, so a stalled one delays no other. */
public final class Lanes {
    /** By scheme and then by key, with the one that was claimed last at the end. */
    private final Map<String, Map<String, OutboxLane>> lanes = new LinkedHashMap<>();

    private final Senders senders;
    private final Function<String, OutboxLane> newLane;
    private final Wakeup wakeup = new Wakeup();
    private final Ops ops;

    private volatile boolean open;

    public Lanes(Config config, Senders senders, Sql sql, LongSupplier epoch, Ops ops) {
        this.senders = senders;
        this.ops = ops;
        this.newLane = key -> new OutboxLane(senders.ofKey(key), config, sql, () -> open, epoch, ops);
        senders.all().forEach(sender -> lanes.put(sender.scheme(), new LinkedHashMap<>()));
    }

    public boolean isOpen() {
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
    synchronized OutboxLane lane(String key) {
        return requireNonNull(lanes.get(key.substring(0, key.indexOf(':')))).computeIfAbsent(key, newLane);
    }

    private Stream<OutboxLane> all() {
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
        Moment now = ops.moment();
        List<OutboxLane> due = new ArrayList<>();
        for (Sender sender : senders.all()) {
            Map<String, OutboxLane> ofKind = requireNonNull(lanes.get(sender.scheme()));
            int first = due.size();
            for (Iterator<OutboxLane> each = ofKind.values().iterator();
                    each.hasNext() && !sender.pace().isSaturated(); ) {
                OutboxLane lane = each.next();
                if (sender.isForFollowers() && lane.isIdle()) {
                    each.remove();
                } else if ((open || lane.hasUnrecorded()) && lane.claim(now)) {
                    each.remove();
                    due.add(lane);
                }
            }
            due.subList(first, due.size()).forEach(lane -> ofKind.put(lane.destination.key(), lane));
        }
        return List.copyOf(due);
    }

    public void release(@ExchangeProperty("lane") Lane lane) {
        lane.release();
        wakeup.signal();
    }

    public synchronized boolean isIdle() {
        return all().noneMatch(lane -> lane.isHeld() || lane.hasUnrecorded());
    }
}
