package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.definition.condition.Move;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The count and sums of a window or a period.
 *
 * @param asset null unless they are of amounts whose token depends on the event, which are kept for each token apart
 */
public record Total(@Nullable String asset, long count, List<Sum> sums, List<Moved> moves) {
    /** The scale of both values is the field's decimals. */
    public record Moved(Move move, BigDecimal from, BigDecimal to, String symbol) {
        /** With no sign for percent. */
        public String percent() {
            return Optional.ofNullable(move.percent(from, to))
                    .map(BigDecimal::toPlainString)
                    .orElse("∞");
        }
    }

    /** @param value its scale is the field's decimals */
    public record Sum(String field, BigDecimal value, String symbol) {}

    private BigDecimal measure(Trigger.Threshold threshold) {
        return threshold.sum() == null
                ? BigDecimal.valueOf(count)
                : sums.get(threshold.sum()).value();
    }

    public boolean meets(Trigger.Over over) {
        return over.thresholds().stream().allMatch(one -> one.test().holds(measure(one)))
                && moves.stream().allMatch(one -> one.move().holds(one.from(), one.to()));
    }

    /** How far it is from that, only to tell the nearest miss. */
    public double shortfall(Trigger.Over over) {
        return over.thresholds().stream()
                        .mapToDouble(one -> one.test().shortfall(measure(one)))
                        .sum()
                + moves.stream()
                        .mapToDouble(one -> one.move().shortfall(one.from(), one.to()))
                        .sum();
    }
}
