package io.sorobanrelay.ops;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The faults that are going on now. Whoever raises one clears it at its next success. */
public final class Troubles {
    private final Map<Trouble, String> reasons = new EnumMap<>(Trouble.class);

    public synchronized void raise(Trouble trouble, String reason) {
        reasons.put(trouble, reason);
    }

    public synchronized void clear(Trouble trouble) {
        reasons.remove(trouble);
    }

    synchronized List<String> all() {
        return List.copyOf(reasons.values());
    }

    synchronized @Nullable String storage() {
        return reasons.entrySet().stream()
                .filter(entry -> entry.getKey().isStorage())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }
}
