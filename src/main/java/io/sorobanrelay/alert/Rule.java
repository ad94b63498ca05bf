package io.sorobanrelay.alert;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how one kind of event is announced.
 *
 * @param hearsUnverified false for a wallet's movement, unless its conditions name {@code verified}
 * @param hearsZero false for a wallet's movement, unless its conditions name {@code amount}
 * @param template null for the generic form
 * @param lookups those that the template uses
 * @param isGeneric whether it is for events that the definition does not read
 * @param each of an alert that hears an event once for each of its items
 */
public record Rule(
        boolean announced,
        boolean silent,
        boolean hearsUnverified,
        boolean hearsZero,
        List<Condition> conditions,
        @Nullable MessageTemplate template,
        List<Lookup> lookups,
        boolean isGeneric,
        @Nullable Each each) {
    static final Rule GENERIC = new Rule(true, false, true, true, List.of(), null, List.of(), true, null);

    /** Why it passes over an event of its kind, or null. */
    public @Nullable String reasonToSkip(DecodedEvent event) {
        EventValues tested = EventValues.of(event);
        if (!hearsUnverified && tested.isUnverified()) {
            return "its token is not verified";
        }
        if (!hearsZero && tested.isOfZero()) {
            return "its amount is zero";
        }
        if (!announced) {
            return "not an announced event";
        }
        return conditions.stream().allMatch(condition -> condition.holds(tested))
                ? null
                : "it does not meet the conditions";
    }

    Rule and(Condition also) {
        return new Rule(
                announced,
                silent,
                hearsUnverified,
                hearsZero,
                Stream.concat(conditions.stream(), Stream.of(also)).toList(),
                template,
                lookups,
                isGeneric,
                each);
    }

    /** What follows an event's name, as in " where amount is at least 5". Empty if it takes them all. */
    public String description() {
        List<String> tests = Stream.concat(
                        conditions.stream().map(Condition::description),
                        Stream.of("its token is verified").filter(any -> announced && !hearsUnverified))
                .toList();
        return (each == null ? "" : ", once for every item of " + each.path().name())
                + (tests.isEmpty() ? "" : " where " + String.join(" and ", tests));
    }
}
