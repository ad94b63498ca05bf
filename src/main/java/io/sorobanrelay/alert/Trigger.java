package io.sorobanrelay.alert;

import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.condition.NumberTest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** When the events that an alert hears make it fire. Every span is in ledger time. */
public sealed interface Trigger {
    /** As the API names it. */
    String kind();

    String description(List<FieldPath> sums);

    /** The same for as long as it fires at the same moments, however it is shown. */
    default String identity() {
        return description(List.of());
    }

    record Each() implements Trigger {
        @Override
        public String kind() {
            return "event";
        }

        @Override
        public String description(List<FieldPath> sums) {
            return "fires on each";
        }
    }

    /** @param thresholds which must all hold */
    record Over(Duration window, List<Threshold> thresholds) implements Trigger {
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
                            .toString();
        }

        @Override
        public String description(List<FieldPath> sums) {
            return thresholds.stream()
                    .map(one -> (one.sum() == null
                                    ? "their count "
                                    : "the sum of " + sums.get(one.sum()).name() + " ")
                            + one.test().words())
                    .collect(Collectors.joining(" and ", "fires on ", " within " + Spans.show(window)));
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
        public String description(List<FieldPath> sums) {
            return "fires when there is none for " + Spans.show(span) + ", and at the next one";
        }
    }

    record Digest(Duration period) implements Trigger {
        private static final long FIRST_MONDAY = Duration.ofDays(4).toMillis();

        @Override
        public String kind() {
            return "digest";
        }

        @Override
        public String description(List<FieldPath> sums) {
            return "gives their count"
                    + sums.stream().map(sum -> " and the sum of " + sum.name()).collect(Collectors.joining())
                    + " every " + Spans.show(period);
        }

        /** Periods are counted from 1970 in UTC, and whole weeks from its first Monday. */
        public long startOf(long millis) {
            long length = period.toMillis();
            long origin = length % Duration.ofDays(7).toMillis() == 0 ? FIRST_MONDAY : 0;
            return millis - Math.floorMod(millis - origin, length);
        }
    }
}
