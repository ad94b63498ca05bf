package io.sorobanrelay.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.StoredEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes that some events make to tables. Working them out needs no database, so it happens before the transaction. */
public final class Changes {
    private final List<Table> tables;
    private final IdentityHashMap<Table, Map<String, Cells>> cells = new IdentityHashMap<>();
    private final IdentityHashMap<Table, List<Fields>> fields = new IdentityHashMap<>();
    /** By table, the events that may change the table further once their missing facts arrive. Each event is given by its index. */
    private final IdentityHashMap<Table, Map<Integer, Set<String>>> unsettled = new IdentityHashMap<>();

    /** By table and then by key, the facts that the rows of those events wait for. */
    private final IdentityHashMap<Table, Map<String, Set<String>>> unsettledRows = new IdentityHashMap<>();

    private final List<RawEvent> events = new ArrayList<>();
    private final List<String> directions = new ArrayList<>();

    /**
     * A row of an event's own table.
     *
     * @param event its number among the events
     */
    record Fields(int event, List<@Nullable JsonNode> values) {}

    public Changes(List<Table> tables) {
        this.tables = tables;
    }

    public void add(DecodedEvent event) {
        events.add(event.raw());
        directions.add(event.direction());
        if (!(event.reading() instanceof DecodedEvent.Matched matched)) {
            return;
        }
        String name = event.kind();
        for (Table table : tables) {
            if (table.isDeclared() && table.events().contains(name)) {
                merge(table, event, UnaryOperator.identity());
            } else if (table.events().contains(name) && event.counts()) {
                List<@Nullable JsonNode> values =
                        new ArrayList<>(table.layout().columns().size());
                table.layout()
                        .columns()
                        .forEach(column ->
                                values.add(column.cell(matched.fields().getOrDefault(column.name(), ScVoid.VOID))));
                fields.computeIfAbsent(table, any -> new ArrayList<>()).add(new Fields(events.size() - 1, values));
            }
            if (!matched.lacking().isEmpty() && table.events().contains(name) && table.isUnsettled(event)) {
                unsettled.computeIfAbsent(table, any -> new HashMap<>()).put(events.size() - 1, matched.lacking());
                hold(table, event);
            }
        }
    }

    /** Takes an event out of the declared tables' sums. */
    void retract(DecodedEvent event) {
        tables.forEach(table -> merge(table, event, Cells::retract));
    }

    /** Subtracts what the event added to sums while it lacked some facts. Its other effects are the same now, so they need no undoing. */
    void undo(DecodedEvent event) {
        tables.forEach(table -> merge(table, event, Cells::negate));
    }

    private void merge(Table table, DecodedEvent event, UnaryOperator<Cells> sign) {
        Map<String, Cells> changed = cells.computeIfAbsent(table, any -> new HashMap<>());
        for (int i = 0; i < table.rules().size(); i++) {
            TableRule rule = table.rules().get(i);
            for (DecodedEvent one : rule.occurrences(event)) {
                if (rule.takes(EventValues.of(one))) {
                    Cells.of(table.layout(), rule, i, one)
                            .map(sign)
                            .ifPresent(row -> changed.merge(row.key(), row, Cells::plus));
                }
            }
        }
    }

    private void hold(Table table, DecodedEvent event) {
        Map<String, Set<String>> rows = unsettledRows.computeIfAbsent(table, any -> new HashMap<>());
        for (TableRule rule : table.rules()) {
            rule.occurrences(event).stream()
                    .filter(one -> rule.waitsWith(EventValues.of(one)))
                    .flatMap(one -> Cells.of(table.layout(), rule, 0, one).stream())
                    .forEach(row -> rows.computeIfAbsent(row.key(), any -> new TreeSet<>())
                            .addAll(event.lacking()));
        }
    }

    Map<String, Set<String>> unsettledRows(Table table) {
        return unsettledRows.getOrDefault(table, Map.of());
    }

    Map<Integer, Set<String>> unsettled(Table table) {
        return unsettled.getOrDefault(table, Map.of());
    }

    /** The rows that these events alone make of a declared table, as {@link Cells#json} gives them. */
    public List<JsonNode> rows(Table table) {
        return cells(table).stream()
                .filter(row -> !row.isGone())
                .<JsonNode>map(Cells::json)
                .toList();
    }

    /** Of the rows that these events touch. */
    public Set<String> keys(Table table) {
        return cells.getOrDefault(table, Map.of()).keySet();
    }

    /** The rows of an event's own table. */
    public void eachEvent(Table table, BiConsumer<RawEvent, List<@Nullable JsonNode>> visitor) {
        fields(table).forEach(row -> visitor.accept(events.get(row.event()), row.values()));
    }

    /** Whether it was made for this table, of exactly these events. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(Table table, List<StoredEvent> stored) {
        return tables.contains(table)
                && events.size() == stored.size()
                && IntStream.range(0, events.size())
                        .allMatch(i -> events.get(i) == stored.get(i).raw()
                                && directions.get(i).equals(stored.get(i).direction()));
    }

    /** In key order, which is the index's. */
    List<Cells> cells(Table table) {
        return cells.getOrDefault(table, Map.of()).values().stream()
                .sorted(Comparator.comparing(Cells::key))
                .toList();
    }

    List<Fields> fields(Table table) {
        return fields.getOrDefault(table, List.of());
    }
}
