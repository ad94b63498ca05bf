package io.sorobanrelay.table;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.FieldType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of event does to a table.
 *
 * @param uses every key among them
 * @param deletes whether it removes the row with that key
 */
record TableRule(
        String event,
        @Nullable Each each,
        boolean takesUnverified,
        List<Condition> conditions,
        List<Use> uses,
        boolean deletes) {
    record Use(String column, CellSource source, boolean subtracts) {}

    /** What it looks at: the event, each of the event's items, or nothing. */
    List<DecodedEvent> occurrences(DecodedEvent decoded) {
        if (!event.equals(decoded.kind())
                || !(decoded.raw().inSuccessfulCall() || EventSchema.outlivesAFailedCall(event))) {
            return List.of();
        }
        return each == null ? List.of(decoded) : each.of(decoded);
    }

    boolean takes(EventValues tested) {
        return (takesUnverified || !tested.isUnverified())
                && conditions.stream().allMatch(condition -> condition.holds(tested));
    }

    /** Whether it may do more with the event once the facts that the event lacks are known. */
    boolean isUnsettled(DecodedEvent decoded) {
        return (each != null && each.path().isUnsettled(EventValues.of(decoded)))
                || occurrences(decoded).stream().map(EventValues::of).anyMatch(this::waitsWith);
    }

    /** The same for one of its {@link #occurrences}. */
    boolean waitsWith(EventValues tested) {
        return Condition.ruleWaits(
                conditions, tested, uses.stream().anyMatch(use -> use.source().isUnsettled(tested)));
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
                                + use.source().identity())
                        .sorted()
                        .toList()
                + (each == null
                        ? ""
                        : " each " + each.path().identity() + each.item().constraints())
                + (deletes ? " deletes" : "");
    }
}
