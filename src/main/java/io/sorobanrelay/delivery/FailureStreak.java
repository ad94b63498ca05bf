package io.sorobanrelay.delivery;

import io.sorobanrelay.common.Moment;
import org.jspecify.annotations.Nullable;

/** An unbroken run of failed sends to one destination, with the latest reason. */
public record FailureStreak(Moment since, int failures, String reason, boolean needsOperator) {
    /** @param before null if the last send went well */
    public static FailureStreak after(@Nullable FailureStreak before, Moment at, String reason, boolean needsOperator) {
        return before == null
                ? new FailureStreak(at, 1, reason, needsOperator)
                : new FailureStreak(before.since, before.failures + 1, reason, needsOperator);
    }
}
