package io.sorobanrelay.table;

import io.sorobanrelay.alert.when.Tested;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.stellar.RawEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What some events make of some tables. It needs no database, so it can be worked out before the transaction that stores them. */
public final class Changes {
    private final IdentityHashMap<Table, Map<String, Cells>> rows = new IdentityHashMap<>();
    private final List<RawEvent> events = new ArrayList<>();

    public Changes(List<Table> tables) {
        tables.forEach(table -> rows.put(table, new HashMap<>()));
    }

    public void add(DecodedEvent event) {
        events.add(event.raw());
        if (event.reading() instanceof DecodedEvent.Matched) {
            Tested tested = Tested.of(event);
            rows.forEach((table, changed) -> {
                for (int i = 0; i < table.rules().size(); i++) {
                    if (table.rules().get(i).takes(event, tested)) {
                        Cells.of(table.layout(), table.rules().get(i), i, event.raw(), tested)
                                .ifPresent(cells -> changed.merge(cells.key(), cells, Cells::plus));
                    }
                }
            });
        }
    }

    List<RawEvent> events() {
        return events;
    }

    /** In key order, which is the index's. Empty for a table that it was not made for. */
    Optional<List<Cells>> of(Table table) {
        return Optional.ofNullable(rows.get(table))
                .map(changed -> changed.values().stream()
                        .sorted(Comparator.comparing(Cells::key))
                        .toList());
    }
}
