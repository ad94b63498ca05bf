package io.sorobanrelay.alert;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.condition.Move;
import io.sorobanrelay.definition.condition.NumberTest;
import io.sorobanrelay.platform.common.Spans;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When the events that an alert hears make it fire. Every span is in ledger time. */
public sealed interface Trigger {
    /** As the API names it. */
    String kind();

    /** @param events those that its alert counts, as in "transfer where amount is above 5" */
    String description(String events, List<FieldPath> sums);

    /** The same for as long as it fires at the same moments. Stored states are found by it, so its wording must never change. */
    String identity();

    record Each() implements Trigger {
        @Override
        public String kind() {
            return "event";
        }

        @Override
        public String identity() {
            return "fires on each";
        }

        @Override
        public String description(String events, List<FieldPath> sums) {
            return "Fires on each " + events + ".";
        }
    }

    /** Its thresholds and its moves must all hold. */
    record Over(Duration window, List<Threshold> thresholds, List<Move> moves) implements Trigger {
        @Override
        public String kind() {
            return "over";
        }

        @Override
        public String identity() {
            return window
                    + thresholds.stream()
                            .map(one -> one.sum() + one.test().identity())
                            .toList()
                            .toString()
                    + moves.stream().map(Move::identity).collect(Collectors.joining());
        }

        @Override
        public String description(String events, List<FieldPath> sums) {
            return Stream.concat(
                            moves.stream().map(move -> "there is " + move.description()),
                            thresholds.stream()
                                    .map(one -> (one.sum() == null
                                                    ? "the number of events"
                                                    : "the total "
                                                            + sums.get(one.sum())
                                                                    .name())
                                            + " " + one.test().words()))
                    .collect(Collectors.joining(
                            " and ",
                            "Fires when ",
                            " within " + Spans.inWords(window) + ". It looks at each " + events + "."));
        }
    }

    /** @param sum the place of a field among its alert's sums; null to test the count */
    record Threshold(@Nullable Integer sum, NumberTest test) {}

    record Absent(Duration span) implements Trigger {
        @Override
        public String kind() {
            return "absent";
        }

        @Override
        public String identity() {
            return "fires when there is none for " + Spans.show(span) + ", and at the next one";
        }

        @Override
        public String description(String events, List<FieldPath> sums) {
            return "Fires after " + Spans.inWords(span) + " with no " + events + ", and says when the next one comes.";
        }
    }

    record Digest(Duration period) implements Trigger {

        @Override
        public String kind() {
            return "digest";
        }

        @Override
        public String identity() {
            return "gives their count every " + Spans.show(period);
        }

        @Override
        public String description(String events, List<FieldPath> sums) {
            return "Reports the number of events"
                    + sums.stream().map(sum -> " and the total " + sum.name()).collect(Collectors.joining()) + " every "
                    + Spans.inWords(period).replaceFirst("^1 (\\w+)$", "$1") + ". It looks at each " + events + ".";
        }
    }

    /**
     * It hears no event, and watches a table.
     *
     * @param named the columns that its conditions and its template name, where only a query's result can show whether they exist
     * @param compared those of them that must hold numbers
     */
    record Rows(String table, List<String> keys, List<Condition> conditions, Set<String> named, Set<String> compared)
            implements Trigger {
        @Override
        public String kind() {
            return "row";
        }

        @Override
        public String identity() {
            return table.toLowerCase(Locale.ROOT)
                    + keys
                    + new Condition.Joined(Condition.Join.ALL, conditions).identity();
        }

        @Override
        public String description(String events, List<FieldPath> sums) {
            return "Fires for each row of " + table
                    + (conditions.isEmpty()
                            ? ""
                            : conditions.stream()
                                    .map(Condition::description)
                                    .collect(Collectors.joining(" and ", " where ", "")))
                    + ", and says when that ends.";
        }
    }
}
