package io.sorobanrelay.table;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.FieldType;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one kind of event does to a table.
 *
 * @param uses every key among them
 */
record TableRule(String event, boolean takesUnverified, List<Condition> conditions, List<Use> uses) {
    record Use(String column, CellSource source, boolean subtracts) {}

    boolean takes(DecodedEvent decoded, EventValues tested) {
        return event.equals(decoded.name())
                && (decoded.raw().inSuccessfulCall() || EventSchema.outlivesAFailedCall(event))
                && (takesUnverified || !tested.isUnverified())
                && conditions.stream().allMatch(condition -> condition.holds(tested));
    }

    boolean readsDirection() {
        return Stream.concat(
                        conditions.stream().flatMap(Condition::names),
                        uses.stream().map(use -> use.source().name()))
                .anyMatch(FieldType.DIRECTION::equals);
    }

    String description() {
        return event
                + conditions.stream().map(Condition::identity).sorted().toList()
                + uses.stream()
                        .map(use -> use.column()
                                + (use.subtracts() ? "-" : "+")
                                + use.source().name())
                        .sorted()
                        .toList();
    }
}
