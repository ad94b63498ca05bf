package io.sorobanrelay.ops;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The faults that are going on now. Whoever raises one clears it at its next success. */
public final class Faults {
    private final Map<Fault, String> reasons = new EnumMap<>(Fault.class);

    public synchronized void raise(Fault trouble, String reason) {
        reasons.put(trouble, reason);
    }

    public synchronized void clear(Fault trouble) {
        reasons.remove(trouble);
    }

    public synchronized List<String> all() {
        return List.copyOf(reasons.values());
    }

    public synchronized @Nullable String storage() {
        return reasons.entrySet().stream()
                .filter(entry -> entry.getKey().isStorage())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
