package io.sorobanrelay.platform.ops;

import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The faults that are going on now. Whoever raises one clears it at its next success. */
public final class Faults {
    private final Map<Fault, String> reasons = new EnumMap<>(Fault.class);

    public synchronized void raise(Fault fault, String reason) {
        reasons.put(fault, reason);
    }

    /** Raises it with these reasons, or clears it if there are none. */
    public void set(Fault fault, Collection<String> causes) {
        if (causes.isEmpty()) {
            clear(fault);
        } else {
            raise(fault, String.join("; ", causes));
        }
    }

    public synchronized void clear(Fault fault) {
        reasons.remove(fault);
    }

    /** All that degrade the service. */
    public Map<Fault, String> all() {
        return reasons(false);
    }

    public Collection<String> warnings() {
        return reasons(true).values();
    }

    private synchronized Map<Fault, String> reasons(boolean warnings) {
        Map<Fault, String> some = new EnumMap<>(reasons);
        some.keySet().removeIf(fault -> fault.isWarning() != warnings);
        return some;
    }

    public synchronized @Nullable String storage() {
        return reasons.keySet().stream()
                .filter(Fault::isStorage)
                .findFirst()
                .map(reasons::get)
                .orElse(null);
    }
}
