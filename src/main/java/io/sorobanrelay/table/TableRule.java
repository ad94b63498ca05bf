package io.sorobanrelay.table;

import io.sorobanrelay.alert.when.Condition;
import io.sorobanrelay.alert.when.Tested;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.EventSchema;
import java.util.List;

/**
 * What one kind of event does to a table.
 *
 * @param uses every key among them
 */
record TableRule(String event, boolean takesUnverified, List<Condition> conditions, List<Use> uses) {
    record Use(String column, Source source, boolean subtracts) {}

    boolean takes(DecodedEvent decoded, Tested tested) {
        return event.equals(decoded.name())
                && (decoded.raw().inSuccessfulCall() || EventSchema.outlivesAFailedCall(event))
                && (takesUnverified || !tested.isUnverified())
                && conditions.stream().allMatch(condition -> condition.holds(tested));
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
