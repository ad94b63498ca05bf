package io.sorobanrelay.alert.incident;

import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The silences in force at one moment. It counts the firings that they hold back in one transaction. */
public final class Silences {
    private final List<Silence> inForce;
    private final Map<Silence, Long> held = new HashMap<>();

    private Silences(List<Silence> inForce) {
        this.inForce = inForce;
    }

    public static Silences inForce(Sql sql, Instant now) {
        return new Silences(
                Silence.all(sql).stream().filter(one -> !one.isOver(now)).toList());
    }

    public List<Silence> all() {
        return inForce;
    }

    /** If both the alert and its whole definition are silenced, this gives the silence that ends later. */
    public Optional<Silence> covering(long watchId, String alert) {
        return inForce.stream().filter(one -> one.covers(watchId, alert)).max(Comparator.comparing(Silence::endsAt));
    }

    /** Says whether a message is to be held back, and if so counts it. */
    public boolean hold(long watchId, String alert) {
        Optional<Silence> silence = covering(watchId, alert);
        silence.ifPresent(one -> held.merge(one, 1L, Long::sum));
        return silence.isPresent();
    }

    public void write(Locked sql) {
        held.forEach((silence, count) -> sql.write(silence.holdMore(count)));
    }
}
